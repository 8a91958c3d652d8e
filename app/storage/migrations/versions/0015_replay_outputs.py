"""A replay has outputs."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("replays", sa.Column("outputs", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "replay_tables",
        sa.Column("replay_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["replay_id"], ["replays.id"], name="fk_replay_tables_replay_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("replay_id", "name", name="pk_replay_tables"),
    )
