"""Observations, and what is remembered from them."""

from datetime import datetime

from sqlalchemy import JSON, Index, text
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class ConversationRow(Row, table=True):
    """A stretch of talk on the timeline, with its title and summary."""

    __tablename__ = "conversations"
    __table_args__ = (
        Index("ix_conversations_thread", "thread", "ended_at"),
        Index("ix_conversations_untouched", "started_at", sqlite_where=text("read_by = 'nothing'")),
    )

    id: str = Field(primary_key=True)
    # Only words of the same thread can join it: "live", "typed", or the session of an imported file.
    thread: str
    source: str
    source_name: str | None = None
    started_at: datetime = Field(index=True)
    ended_at: datetime
    lines: int = 0
    title: str = ""
    # Its title was given, as by an imported file, and is not to be replaced with one drawn from its words.
    is_named: bool = False
    summary: str = ""
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="SET NULL")
    read_by: str


class ImportRow(Row, table=True):
    """A file, known by the SHA-256 of its bytes."""

    __tablename__ = "imports"

    digest: str = Field(primary_key=True)
    session: str
    is_complete: bool


class ObservationRow(Row, table=True):
    """One piece of evidence: an utterance, screen text, a clipboard item or an episode."""

    __tablename__ = "observations"
    __table_args__ = (
        Index("ix_observations_pending", "id", sqlite_where=text("stage != 'analysed'")),
        Index("ix_observations_audio", "at", sqlite_where=text("has_audio")),
        Index("ix_observations_spoken_by", "id", sqlite_where=text("speaker IS NOT NULL")),
        Index("ix_observations_speaker_id", "speaker_id", sqlite_where=text("speaker_id IS NOT NULL")),
        Index("ix_observations_episodes", "at", sqlite_where=text("kind != 'utterance'")),
        # An id is never given twice, so an old citation cannot point at new words.
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    kind: str
    origin: str
    source: str
    source_name: str | None = None
    session: str = Field(index=True)
    purpose: str
    at: datetime = Field(index=True)
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    speaker_id: str | None = None
    voice: str | None = None
    language: str | None = None
    raw: str
    text: str
    stage: str
    analysed_by: str | None = None
    has_audio: bool = False
    conversation_id: str | None = Field(default=None, foreign_key="conversations.id", ondelete="CASCADE", index=True)


class GapRow(Row, table=True):
    """A stretch of talk that was lost, and why."""

    __tablename__ = "gaps"

    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(index=True)
    seconds: float
    cause: str


class FactRow(Row, table=True):
    """A removed fact stays with no text, so that the same words do not give it again."""

    __tablename__ = "facts"

    id: str = Field(primary_key=True)
    kind: str = Field(index=True)
    text: str
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="SET NULL", index=True)
    origin: str
    at: datetime = Field(index=True)
    aliases: list[str] = Field(default_factory=list, sa_type=JSON)
    superseded_by: str | None = Field(default=None, foreign_key="facts.id", ondelete="SET NULL", index=True)
    is_edited: bool = False
    # Its text as it was last written to Markdown, by which the user's edits there are told from ours.
    written: str | None = None


class FactEvidenceRow(Row, table=True):
    """Ties a fact to an observation that says it."""

    __tablename__ = "fact_evidence"

    fact_id: str = Field(foreign_key="facts.id", ondelete="CASCADE", primary_key=True)
    observation_id: int = Field(foreign_key="observations.id", ondelete="CASCADE", primary_key=True, index=True)
    quote: str


class AnswerRow(Row, table=True):
    """A question to memory, its answer and the sources that it cites."""

    __tablename__ = "answers"

    id: str = Field(primary_key=True)
    at: datetime = Field(index=True)
    question: str
    answer: str
    intent: str = Field(default="memory_question", sa_column_kwargs={"server_default": "memory_question"})
    model: str | None = None
    note: str = ""
    # The ids of the observations, facts and tasks that it cites, and of all that its model was shown.
    sources: list[str] = Field(default_factory=list, sa_type=JSON)
    shown: list[str] = Field(default_factory=list, sa_type=JSON)


class TaughtWordRow(Row, table=True):
    """A word that Whisper wrote wrongly in an utterance, and the user's correction. It goes when the utterance does."""

    __tablename__ = "taught_words"

    observation_id: int = Field(foreign_key="observations.id", ondelete="CASCADE", primary_key=True)
    heard: str = Field(primary_key=True)
    meant: str
    at: datetime
