"""Conversations, and the world model that is drawn from them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Quote, Task

CONVERSATION_GAP = timedelta(minutes=5)


class ReadBy(StrEnum):
    """What has read a conversation since its words last changed."""

    NOTHING = "nothing"
    RULES = "rules"
    MODEL = "model"


@dataclass(frozen=True, kw_only=True)
class Conversation:
    """Talk with no gap of five minutes. `source` is that of its first words."""

    id: str
    started_at: datetime
    ended_at: datetime
    source: Source
    source_name: str | None
    title: str
    summary: str
    lines: int
    project_id: str | None
    read_by: ReadBy


class FactKind(StrEnum):
    """What a fact in the world model tells of."""

    FACT = "fact"
    DECISION = "decision"
    QUESTION = "question"
    PERSON = "person"
    PROFILE = "profile"


@dataclass(frozen=True, kw_only=True)
class FactFinding:
    """A fact before it is stored. `quotes` pairs observation ids with the words that support it."""

    kind: FactKind
    text: str
    project_id: str | None
    origin: Origin
    at: datetime
    quotes: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Fact:
    """A person's `text` is their name. One that `is_edited` is the user's own wording, which nothing else changes."""

    id: str
    kind: FactKind
    text: str
    project: str | None
    project_id: str | None
    origin: Origin
    at: datetime
    aliases: tuple[str, ...]
    superseded_by: str | None
    is_edited: bool
    quotes: tuple[Quote, ...]


@dataclass(frozen=True, kw_only=True)
class WorldGraph:
    """A link pairs a fact's id with that of another fact or of a project."""

    facts: tuple[Fact, ...]
    links: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Encounter:
    """The people who spoke or were named in one conversation, by their facts' ids. `at` is when the first did."""

    conversation_id: str
    at: datetime
    names: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Day:
    """`earlier` and `later` are the nearest days on which anything was stored."""

    day: date
    conversations: tuple[Conversation, ...]
    episodes: tuple[Observation, ...]
    people: tuple[Encounter, ...]
    gaps: tuple[Gap, ...]
    earlier: date | None
    later: date | None


@dataclass(frozen=True, kw_only=True)
class ConversationDetail:
    """A conversation with its words, and the tasks and facts that came of it."""

    conversation: Conversation
    utterances: tuple[Observation, ...]
    tasks: tuple[Task, ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True, kw_only=True)
class TimelinePosition:
    """Where on the timeline an observation is. A conversation is on the day that it began."""

    id: str
    day: date
    conversation_id: str | None
    # The entry that holds it, if it is not talk.
    episode_id: str
