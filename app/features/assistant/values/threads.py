"""Chats with Dot, as they are kept."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from autoclawd.app.domain.cards import Card


class ToolStepStatus(StrEnum):
    """How one of Dot's tool calls went, where `asked` means that a card went to the owner."""

    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    ASKED = "asked"


@dataclass(frozen=True, kw_only=True)
class ToolStep:
    """One use of a tool. `result` is what the model was told, and `file` what was handed to the owner."""

    id: str
    tool: str
    label: str
    arguments: dict[str, Any]
    status: ToolStepStatus = ToolStepStatus.RUNNING
    result: str = ""
    file: str | None = None
    card_id: str | None = None


@dataclass(frozen=True)
class ChatRound:
    """What the model wrote at one go, and the tools that it then used."""

    text: str = ""
    steps: tuple[ToolStep, ...] = ()


@dataclass(frozen=True)
class AttachedFile:
    """A picture, or a file that is neither text nor PDF, has no `text`."""

    name: str
    text: str


class ExchangeEnding(StrEnum):
    """Why Dot's answer to a message ended."""

    ANSWERED = "answered"
    STOPPED = "stopped"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """A message and all that followed it. With `card_id`, the text is not the owner's: it reports on that card."""

    id: str
    thread_id: str
    at: datetime
    text: str
    attachments: tuple[AttachedFile, ...] = ()
    card_id: str | None = None
    rounds: tuple[ChatRound, ...] = ()
    ending: ExchangeEnding | None = None
    reason: str = ""

    @property
    def answer(self) -> str:
        return "\n\n".join(each.text for each in self.rounds if each.text)

    @property
    def steps(self) -> list[ToolStep]:
        return [step for each in self.rounds for step in each.steps]


@dataclass(frozen=True, kw_only=True)
class ChatThread:
    """Once `has_outside_text`, the owner's request no longer stands for a confirmation. That is never undone."""

    id: str
    title: str
    updated_at: datetime
    has_outside_text: bool


@dataclass(frozen=True, kw_only=True)
class ChatTranscript:
    """`folder` holds the files that were handed over."""

    thread: ChatThread
    exchanges: tuple[Exchange, ...]
    cards: tuple[Card, ...]
    folder: Path


@dataclass(frozen=True, kw_only=True)
class ChatModel:
    """Who would answer, unless there is a `problem`. With no `sent_to`, the words stay on this machine."""

    provider: str = ""
    model: str = ""
    sent_to: str | None = None
    problem: str = ""
    with_keys: tuple[str, ...]
