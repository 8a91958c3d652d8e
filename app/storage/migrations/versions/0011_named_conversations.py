"""A conversation says whether its title was given to it."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("is_named", sa.Boolean(), nullable=False, server_default="0"))
