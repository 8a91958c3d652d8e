"""Voices can be kept. Whoever has used AutoClawd already is due one offer to enrol theirs."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "voiceprints",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("speaker_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("microphone", sa.String(), nullable=True),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("threshold", sa.Float(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_voiceprints"),
    )
    op.execute(
        """INSERT INTO flags (name, value) SELECT 'hearing.voice_offer', 'due'
        WHERE EXISTS (SELECT 1 FROM observations) OR EXISTS (SELECT 1 FROM projects)"""
    )
