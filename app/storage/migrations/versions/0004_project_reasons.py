"""A task says why its project was chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("project_reason", sa.String(), nullable=False, server_default=""))
