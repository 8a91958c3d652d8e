"""What an action tells the command line and Dot about itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.rights import Origin


class OptionalArgument:
    """In an `Annotated` parameter with a default, after its `Field`: a command takes it with no flag before it."""


class HelpSection(StrEnum):
    """The parts of `autoclawd --help`, in their order."""

    EVERYDAY = "Everyday"
    MEMORY = "Memory"
    AUTOMATION = "Automation"
    SENSES = "Hearing and the screen"
    CONNECTIONS = "Assistant and connections"
    SETUP = "Setting up"


@dataclass(frozen=True)
class CommandGroup:
    """The first word of several commands, as `tasks` is of `tasks apply`. Their actions' names begin with it."""

    name: str
    section: HelpSection
    help: str
    # For a card, the lines on the thing that an argument names: a function of services and `value`.
    about: Mapping[str, Callable[..., Iterable[str]]] = field(default_factory=dict)


class ToolGroup(StrEnum):
    """Dot's tools by subject. A small model is shown the first, and the others only as they are needed."""

    BASIC = "basic"
    MEMORY = "memory"
    TASKS = "tasks"
    AUTOMATIONS = "automations"
    WEB_APPS = "web_apps"
    SCREEN = "screen"
    FILES = "files"
    STATS = "stats"


@dataclass(frozen=True)
class ChatOffer:
    """Makes an action one of Dot's tools, and says how far its result can be trusted.

    With `fields`, the model gets only those, and they are the owner's unless their record has another origin.
    Without, the result is outside text, unless it `is_ours`: figures, or what the model itself just wrote.
    """

    group: ToolGroup
    label: str
    fields: str = ""
    # Arguments that the model may not give.
    without: str = ""
    # A run or a replay, which the owner's own request confirms while the thread has no outside text.
    starts: bool = False
    is_ours: bool = False
    works_a_page: bool = False
    # It needs no card. If it has an argument `url`, that must have come from the owner or from such a tool.
    reads_the_web: bool = False

    def shown(self, result: Any) -> Any:
        if isinstance(result, list):
            return list(map(self.shown, result))
        if not (self.fields and isinstance(result, dict)):
            return result
        return {name: result[name] for name in self.fields.split() if result.get(name) not in (None, "", [], {})}

    def is_outside(self, result: Any) -> bool:
        if self.is_ours or result is None:
            return False
        if isinstance(result, list):
            return any(map(self.is_outside, result))
        # The reason for a failure may quote a page or a run, and outputs are a page's own words.
        return (
            not self.fields
            or bool({"reason", "outputs"} & self.shown(result).keys())
            or result.get("origin", "owner") != Origin.OWNER
        )
