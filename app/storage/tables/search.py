"""The search index."""

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class SearchNoteRow(Row, table=True):
    """Numbers a fact or a task for the index. Triggers fill this, `search_pending` and the FTS5 table `search_words`.

    Alembic alters a table by copying it, which drops its triggers. Such a migration has to create them again.
    """

    __tablename__ = "search_notes"
    __table_args__ = (UniqueConstraint("kind", "source_id"), {"sqlite_autoincrement": True})

    id: int | None = Field(default=None, primary_key=True)
    kind: str
    source_id: str


class SearchPendingRow(Row, table=True):
    """An entry that has no vector yet. An entry is an observation's id, or minus a note's."""

    __tablename__ = "search_pending"

    entry: int = Field(primary_key=True)


class SearchVectorRow(Row, table=True):
    """The embedding of one passage of an index entry."""

    __tablename__ = "search_vectors"
    # The index lets the signs be loaded without reading the vectors, which are eight times their size.
    __table_args__ = (Index("ix_search_vectors_signs", "id", "entry", "signs"), {"sqlite_autoincrement": True})

    id: int | None = Field(default=None, primary_key=True)
    entry: int = Field(unique=True)
    signs: bytes
    vector: bytes
