"""A correction in the Timeline can teach a word."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "taught_words",
        sa.Column("observation_id", sa.Integer(), nullable=False),
        sa.Column("heard", sa.String(), nullable=False),
        sa.Column("meant", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["observation_id"], ["observations.id"], name="fk_taught_words_observation_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("observation_id", "heard", name="pk_taught_words"),
    )
