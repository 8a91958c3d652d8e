"""An utterance says whose voice it was in."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("observations", sa.Column("speaker_id", sa.String(), nullable=True))
    op.add_column("observations", sa.Column("voice", sa.String(), nullable=True))
    op.create_index(
        "ix_observations_speaker_id", "observations", ["speaker_id"], sqlite_where=sa.text("speaker_id IS NOT NULL")
    )
