"""A task may be a question about its project, and an answer says what kind of words it answers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("is_question", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column("answers", sa.Column("intent", sa.String(), nullable=False, server_default="memory_question"))
