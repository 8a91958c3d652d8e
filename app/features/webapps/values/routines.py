"""A routine is a taught sequence of steps in a web app, and a replay is one attempt at it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.values.expectations import Expectation
from autoclawd.app.features.webapps.values.outputs import DOWNLOAD, OutputKind, OutputTarget, ReplayOutput, unused_name
from autoclawd.app.features.webapps.values.webapps import Exposure

MOST_STEPS = 1000
STEP_CHARACTERS = 4096
# The role of the page itself, where it has neither a control nor text.
BLANK = "blank"
# The roles whose names may be a record's own data. That of a button or a box says what it does.
DATA_ROLES = ("option", "link", "text", "treeitem", "image")


@dataclass(frozen=True, kw_only=True)
class FollowedInput:
    """An input that picks a target out. If it `may_be_unrelated`, the target is first looked for as it was taught."""

    taught: str
    value: str
    may_be_unrelated: bool = False


@dataclass(frozen=True, kw_only=True)
class StepTarget:
    """An element, by what it means to a person.

    `mark` stands in for a name that it lacks, such as its icon's file. `within` is the words of its row, section or
    dialog. `place` is as (2, 3) for the second of three that nothing else tells apart. `spot` is where in it the
    pointer was, in fractions of its size, and is kept only where that matters, as on a canvas. `box` is its x, y,
    width and height in its frame, and plays no part in finding it.

    `column` is the heading over a link or a text that fills its cell. It `has_namesakes` if another row mentioned the
    typed text in the same words. `beside` is the nearest words that mentioned it, where there was no row and no twin.
    `follows` is filled in for each replay, and is not stored.
    """

    role: str
    name: str = ""
    text: str = ""
    mark: str = ""
    within: tuple[str, ...] = ()
    place: tuple[int, int] | None = None
    site: str = ""
    is_in_pop_up: bool = False
    spot: tuple[float, float] | None = None
    box: tuple[int, ...] = field(default=(), compare=False)
    column: str = ""
    has_namesakes: bool = False
    beside: tuple[str, ...] = ()
    follows: tuple[FollowedInput, ...] = ()

    def __str__(self) -> str:
        if self.role == BLANK:
            return "the page"
        words = f"the {self.role} “{self.name}”" if self.name else f"the unnamed {self.role}"
        if followed := [each for each in self.follows if not each.may_be_unrelated]:
            is_label = self.role not in DATA_ROLES and followed[0].taught.casefold() not in self.name.casefold()
            return f"{words if is_label else f'the {self.role}'} for “{_short(followed[0].value)}”"
        words += f" by “{self.within[0]}”" if self.within else ""
        return words + (f" ({self.place[0]} of {self.place[1]})" if self.place else "")


class StepAction(StrEnum):
    """What a step of a routine does to the page."""

    CLICK = "click"
    KEY = "key"
    TYPE = "type"
    CHOOSE = "choose"
    DRAG = "drag"
    SCROLL = "scroll"
    UPLOAD = "upload"
    ACCEPT = "accept"
    DISMISS = "dismiss"
    GO = "go"
    BACK = "back"
    CLOSE = "close"
    EXPECT = "expect"


class Caret(StrEnum):
    """Where typed text goes: in place of all that the field holds, after it, or wherever the caret is."""

    OVER = "over"
    END = "end"
    HERE = "here"


@dataclass(frozen=True, kw_only=True)
class RoutineStep:
    """One event of an action log. With no `target`, it is replayed as recorded.

    `key` is the key that is pressed, or those that are held during a click. `input` names the value that takes the
    place of `text`, and `secret` is the keyring's name for a password. `by` is the pixels of a scroll or a drag.
    A replay checks what was seen in teaching: how a click left a box (`checked`), that typed text `stays` in its
    field, that a step `downloads` a file, that the last one `leaves` for another page, and all that it `expects`.
    `output` names its download, and `reads` are the outputs that are read from the page once it is done.
    """

    type: StepAction
    ts: int | float = 0
    x: int | float | None = None
    y: int | float | None = None
    button: int = 1
    count: int = 1
    key: str = ""
    text: str = ""
    target: StepTarget | None = None
    onto: StepTarget | None = None
    caret: Caret = Caret.HERE
    input: str = ""
    secret: str = ""
    checked: bool | None = None
    by: tuple[float, float] = (0, 0)
    answer: str = ""
    files: tuple[str, ...] = ()
    stays: bool = False
    leaves: bool = False
    downloads: bool = False
    expects: Expectation | None = None
    output: str = ""
    reads: tuple[OutputTarget, ...] = ()

    def __str__(self) -> str:
        value = f"{{{self.input}}}" if self.input else f"“{_short(self.text)}”"
        if self.secret:
            value = "the password"
        vertical = "up" if self.by[1] < 0 else "down"
        inside = f" in {self.target}" if self.target and self.target.role != BLANK else ""
        click = {None: "Click", True: "Tick", False: "Untick"}[self.checked]
        click = {2: "Middle-click", 3: "Right-click"}.get(self.button, "Double-click" if self.count == 2 else click)
        return {
            StepAction.CLICK: f"{click} {self.target or f'at {self.x or 0:.0f}, {self.y or 0:.0f}'}",
            StepAction.KEY: f"Press {self.key.replace('ControlOrMeta', 'Ctrl').replace(' ', 'Space')}{inside}",
            StepAction.TYPE: f"Type {value}{inside}",
            StepAction.CHOOSE: f"Choose {value}{inside}",
            StepAction.DRAG: f"Drag {self.target}" + (f" to {self.onto}" if self.onto else ""),
            StepAction.SCROLL: f"Scroll {vertical}" if self.by[1] else "Scroll sideways",
            StepAction.UPLOAD: f"Upload {value if self.input else _short(', '.join(self.files))}",
            StepAction.ACCEPT: f"Agree to {value}",
            StepAction.DISMISS: f"Decline {value}",
            StepAction.GO: f"Go to {_short(self.text)}",
            StepAction.BACK: "Go back",
            StepAction.CLOSE: "Close the pop-up",
            StepAction.EXPECT: f"Check that the page says {value}",
        }[self.type]


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 80 else f"{line[:79]}…"


def inputs_of(steps: tuple[RoutineStep, ...]) -> dict[str, str]:
    """Each named input, with the value that was typed when it was taught. Files are paths, one to a line."""
    inputs: dict[str, str] = {}
    for step in steps:
        if step.input:
            inputs.setdefault(step.input, "\n".join(step.files) or step.text)
    return inputs


def file_inputs_of(steps: tuple[RoutineStep, ...]) -> set[str]:
    return {step.input for step in steps if step.input and step.type is StepAction.UPLOAD}


def download_names(steps: tuple[RoutineStep, ...]) -> list[str]:
    """One for each step that downloads a file."""
    taken = {*(step.output for step in steps), *(each.name for step in steps for each in step.reads)}
    names: list[str] = []
    for step in steps:
        if step.downloads:
            names.append(step.output or unused_name(DOWNLOAD, {*taken, *names}))
    return names


def outputs_of(steps: tuple[RoutineStep, ...]) -> dict[str, OutputKind]:
    read = {each.name: each.kind for step in steps for each in step.reads}
    return read | dict.fromkeys(download_names(steps), OutputKind.FILE)


class ReplayOutcome(StrEnum):
    """A replay is `UNCONFIRMED` if all its steps were done, and nothing shows whether the site took them."""

    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNCONFIRMED = "unconfirmed"
    STOPPED = "stopped"

    @property
    def is_trouble(self) -> bool:
        return self in (ReplayOutcome.FAILED, ReplayOutcome.UNCONFIRMED)


@dataclass(frozen=True, kw_only=True)
class Replay:
    """`step` counts from 1, and is 0 while the page opens. `can_be_mended` when that step's target was not found.

    `reason` and `outputs` may quote pages, and `exposure` is the strictest of theirs.
    """

    id: str
    routine_id: str
    routine: str
    webapp_id: str
    origin: Origin
    at: datetime
    ended_at: datetime | None = None
    status: ReplayOutcome = ReplayOutcome.RUNNING
    step: int = 0
    steps: int
    reason: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, ReplayOutput] = field(default_factory=dict)
    can_be_mended: bool = False
    exposure: Exposure = Exposure.PUBLIC


@dataclass(frozen=True, kw_only=True)
class Routine:
    """It starts at `url`. `is_granted` lets agents, and any voice that says the wake phrase, replay it unasked.

    The one that `is_sign_in` is run when another replay in its web app meets the page for signing in.
    """

    id: str
    webapp_id: str
    name: str
    url: str
    created_at: datetime
    steps: tuple[RoutineStep, ...]
    inputs: dict[str, str]
    outputs: dict[str, OutputKind] = field(default_factory=dict)
    is_granted: bool = False
    is_sign_in: bool = False
    last_replay: Replay | None = None


@dataclass(frozen=True, kw_only=True)
class RoutineDraft:
    """Steps that were recorded from `url` on, and are not saved yet."""

    webapp_id: str
    url: str
    steps: tuple[RoutineStep, ...]


@dataclass(frozen=True, kw_only=True)
class RepairSuggestion:
    """What a model takes a lost target to be now. `box` is x, y, width and height on the page."""

    target: StepTarget
    box: tuple[float, float, float, float]
