"""A run names the secret files that it was not given."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("runs", sa.Column("held_back", sa.JSON(), nullable=False, server_default="[]"))
