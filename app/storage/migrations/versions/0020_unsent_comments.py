"""Comments on a diff are kept until they are sent."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "unsent_comments",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("task_id", sa.String(), nullable=False),
        sa.Column("comment", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name="fk_unsent_comments_task_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_unsent_comments"),
    )
    op.create_index("ix_unsent_comments_task_id", "unsent_comments", ["task_id"])
