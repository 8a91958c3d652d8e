"""A routine may be the one that signs in to its web app."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("routines", sa.Column("is_sign_in", sa.Boolean(), nullable=False, server_default=sa.false()))
