"""A recorded step has what was done in it, and its part of a routine."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("moments", sa.Column("actions", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("moments", sa.Column("routine_part", sa.JSON(), nullable=False, server_default="{}"))
