"""The owner may let agents see a web app, and a replay says what its reason would give away."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("webapps", sa.Column("is_granted", sa.Boolean(), nullable=False, server_default=sa.false()))
    # Nobody noted whether an earlier replay's page held a sign-in.
    op.add_column("replays", sa.Column("exposure", sa.String(), nullable=False, server_default="signed_in"))
