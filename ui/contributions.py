"""The values that a feature's hooks give to the windows. The core's own pages and toasts are made of them too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.domain.schedules import Schedulable, Schedule
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.events import Event
from autoclawd.ui.glass.wording import facts, shorten

T = TypeVar("T")

Click = Callable[[], object]
# Opens a page of the dashboard, or something on it, as in "Settings/Budget" or "Timeline/42".
TurnTo = Callable[[str], object]


class PageGroup(StrEnum):
    """The parts of the sidebar from top to bottom. The first and the last have no heading."""

    EVERYDAY = "Everyday"
    KNOWLEDGE = "Knowledge"
    AUTOMATION = "Automation"
    APP = "App"


@dataclass(frozen=True, kw_only=True)
class Page:
    """A page of the dashboard, which is built when it is first opened. `count` gives the number on its badge.

    If the widget has a method `reveal`, that is given the "REST" of a place such as "NAME/REST".
    """

    name: str
    icon: str
    group: PageGroup
    build: Callable[[TurnTo], QWidget]
    count: Callable[[], int] = lambda: 0


class SettingsTopic(StrEnum):
    """The entries down the side of Settings."""

    GENERAL = "General"
    HEARING = "Hearing"
    SCREEN = "Screen"
    PRIVACY = "Privacy"
    TASKS = "Tasks"
    MODELS = "Models and keys"
    ADVANCED = "Advanced"


@dataclass(frozen=True)
class SettingsPanel:
    """A part of Settings that is no setting, with the `words` by which a search finds it."""

    words: str
    build: Callable[[], QWidget]


@dataclass(frozen=True, kw_only=True)
class SettingsSection:
    """Where and how one section of the settings file is shown. Each setting gets a row with no further help.

    `topic` is a `SettingsTopic` or the name of a new one, and the settings named in `advanced` go under Advanced.
    `panel` stands above the rows, and `editors` replace the rows of the settings that they name.
    """

    name: str
    topic: str = SettingsTopic.ADVANCED
    advanced: tuple[str, ...] = ()
    panel: SettingsPanel | None = None
    editors: Mapping[str, Callable[[], QWidget]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Mode:
    """Something that is switched on in the menu's Mode, and has a button on the pill that stops it.

    The menu has its `entries` only while it is on.
    """

    name: str
    icon: str
    tip: str
    is_on: bool
    start: Click
    stop: Click
    entries: Mapping[str, Click]


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """A toast that nobody asked for: one click takes it up, and it soon goes by itself."""

    emoji: str
    title: str
    question: str
    accept: Click
    ignore: Click = lambda: None
    never: Click | None = None


class UncertainOutcome(str):
    """A toast's message about something that may or may not have worked."""


@dataclass(frozen=True, kw_only=True)
class ReviewRequest:
    """A toast that stays until it is closed or its button is clicked. Either calls `dismiss`."""

    heading: str
    message: str
    review: Click
    dismiss: Click
    label: str = "Review"


@dataclass(frozen=True)
class Startable:
    """One thing that can be scheduled or be a step. If it `has_only_inputs`, it takes no context and no project."""

    kind: Schedulable
    id: str
    name: str
    inputs: tuple[SkillSlot, ...] = ()
    context: str = ""
    project: str | None = None
    has_only_inputs: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def label(self) -> str:
        return facts(shorten(self.name, 50), self.kind)


# Lists them all by their keys, and calls back unless the widget has been deleted.
LoadStartables = Callable[[QWidget, Callable[[dict[str, Startable]], object]], None]


@dataclass(frozen=True, kw_only=True)
class StartableKind(Generic[T]):
    """A kind of thing that can be scheduled: what lists them, where a schedule of one leads, and its runs' events."""

    kind: Schedulable
    listing: Action[..., list[T]]
    describe: Callable[[T], Startable]
    place_of: Callable[[Schedule], str]
    events: tuple[type[Event], ...] = ()


class AgentDetail(QWidget):
    """The page of one thing in the Agents tab."""

    def load(self) -> None:
        """Called once it is on show, and whenever the thing may have changed."""


@dataclass(frozen=True, kw_only=True)
class AgentsSection:
    """A list in the Agents tab, at "Agents/NAME". One of its things is at "Agents/KIND/SLUG", built by `details[KIND]`.

    `load` shows whatever matches the search, `adding` stands beside the search box, and `problems` lists what is
    wrong with its files.
    """

    name: str
    widget: QWidget
    load: Callable[[str], object]
    adding: QWidget
    problems: Action[..., Any]
    details: Mapping[str, Callable[[str], AgentDetail]] = field(default_factory=dict)


@dataclass(frozen=True)
class PageLink:
    """A button that leads to a place in the dashboard."""

    label: str
    place: str


@dataclass(frozen=True)
class Advice:
    """What an empty view says to do next."""

    text: str
    link: PageLink


@dataclass(frozen=True, kw_only=True)
class PrivacyFacts:
    """What set-up tells a new user of a feature: a `source` with a switch, a sentence on what is `stored`, and what
    is `sent` if they choose it.
    """

    source: str = ""
    stored: str = ""
    sent: str = ""
