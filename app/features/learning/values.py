"""Learning a chore by watching it: the recording, what is built from it, and habits that might be worth one."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from urllib.parse import urlsplit

from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.user_actions import UserAction
from autoclawd.app.features.webapps.values.routines import RoutineStep

LONGEST_RECORDING = timedelta(minutes=30)
STORY_CHARACTERS = 40_000


class RecordingPhase(StrEnum):
    """How far a recording has come on its way to being a capability."""

    RECORDING = "recording"
    RECORDED = "recorded"
    TELLING = "telling"
    TOLD = "told"  # the story waits to be read; nothing has been sent
    BUILDING = "building"
    BUILT = "built"  # the draft waits to be reviewed; nothing has been added
    LEARNED = "learned"


def site_or_app(url: str | None, app: str | None) -> str:
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        host = None
    return (host or "").removeprefix("www.") or app or ""


@dataclass(frozen=True, kw_only=True)
class RecordedStep:
    """A step of a recording. `text` is what appeared on the screen, and `said` what was spoken before `until`."""

    id: str = ""
    at: datetime
    until: datetime
    app: str | None = None
    title: str | None = None
    urls: tuple[str, ...] = ()
    text: str = ""
    said: str = ""
    actions: tuple[UserAction, ...] = ()

    @property
    def place(self) -> str:
        return site_or_app(self.urls[-1] if self.urls else None, self.app)

    def clock(self, started_at: datetime) -> str:
        minutes, seconds = divmod(max(0, round((self.at - started_at).total_seconds())), 60)
        return f"{minutes}:{seconds:02}"


@dataclass(frozen=True, kw_only=True)
class RoutinePart:
    """The gestures of one recorded step in a web app, from `url` on. Those of one `take` make a routine.

    `first` is the place in that take of the first of them.
    """

    take: str
    webapp_id: str
    url: str
    first: int
    steps: tuple[RoutineStep, ...]


@dataclass(frozen=True, kw_only=True)
class RoutineChoice:
    """A routine that a build may use as a step. One that `is_new` is in the recording, and is not saved yet."""

    id: str
    name: str
    webapp_id: str
    url: str
    steps: tuple[RoutineStep, ...] = ()
    is_new: bool = False


@dataclass(frozen=True, kw_only=True)
class CapabilityDraft:
    """What Claude Code wrote. `grants` include those of its skills, and `skills` are the new ones' texts, by slug.

    `cannot` is what it says is left for the owner to do, and `summary` its closing words.
    """

    capability: Capability
    grants: tuple[AccessRequest, ...]
    skills: dict[str, str]
    routines: tuple[RoutineChoice, ...] = ()
    cannot: tuple[str, ...] = ()
    summary: str = ""


@dataclass(frozen=True, kw_only=True)
class ChoreRecording:
    """`problem` says why the last build failed or is doubtful, and `capability` is the slug of what was learned."""

    id: str
    name: str
    phase: RecordingPhase
    started_at: datetime
    steps: tuple[RecordedStep, ...]
    story: str
    told_by: str | None
    task_ids: tuple[str, ...]
    was_sent_back: bool
    problem: str
    capability: str | None


@dataclass(frozen=True, kw_only=True)
class Habit:
    """Apps and sites that were visited in this order on several days."""

    id: str
    places: tuple[str, ...]
    days: int
