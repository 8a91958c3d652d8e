"""A run knows the branch that it started from, and the commit that its diff went into."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", sa.Column("started_from", sa.JSON(), nullable=True))
    op.add_column("runs", sa.Column("committed", sa.JSON(), nullable=True))
