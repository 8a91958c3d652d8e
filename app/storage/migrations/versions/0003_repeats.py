"""A due time may repeat, be a deadline, or not have been understood."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("is_deadline", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("tasks", sa.Column("repeat_rule", sa.String(), nullable=True))
    op.add_column("tasks", sa.Column("repeat_zone", sa.String(), nullable=True))
    op.add_column("tasks", sa.Column("unclear_time", sa.String(), nullable=True))
    # Until now, a due time never held work back.
    op.execute("UPDATE tasks SET is_deadline = 1 WHERE due IS NOT NULL AND mode != 'user'")
