"""A project may have a check of the owner's choice, and a run has its verdict."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("projects", sa.Column("chosen_check", sa.String(), nullable=True))
    op.add_column("projects", sa.Column("was_offered_apply", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("verdict", sa.JSON(), nullable=True))
    op.add_column("runs", sa.Column("was_edited", sa.Boolean(), nullable=False, server_default="0"))
