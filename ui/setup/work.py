"""The last steps: a project, a spoken task, and what to leave on."""

from collections.abc import Callable
from pathlib import Path

from autoclawd.app.actions.hearing import hearing_resume
from autoclawd.app.actions.projects import projects_add
from autoclawd.app.domain.hearing import HearingMode, HearingState
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.dashboard.settings.field import setting_field
from autoclawd.ui.glass.controls import TextField, button
from autoclawd.ui.glass.dialogs import choose_folder
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.task_strip import TaskStrip
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.glass.wording import HEARING_TONES, shorten
from autoclawd.ui.pill.header import Waveform
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState


class ProjectStep(SetupStep):
    """Adds the first project's folder."""

    name = "First project"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._path = TextField("The path of a folder", "folder-outline")
        self._main = button("Add project", self._add, "primary")
        self._rows = column()
        self._path.returnPressed.connect(self._add)
        self._lay_out(
            "A first project",
            "A project is a folder that you name when you speak. A clear task runs by itself, in a copy, and ends in "
            "a diff. Your own files change only when you click Apply.",
            row(self._path, button("Browse…", self._browse), self._main),
            self._rows,
        )
        state.projects_changed.connect(self.refresh)

    def refresh(self) -> None:
        fields = [FormRow(each.name, note=str(each.path)) for each in self._state.projects]
        refill(self._rows, [card(*fields)] if fields else [])
        self._mark(bool(fields))

    def _add(self) -> None:
        if typed := self._path.text().strip():
            self._take(Path(typed))
        else:
            self._browse()

    def _browse(self) -> None:
        choose_folder(self, "Choose a project's folder", self._take)

    def _take(self, path: Path) -> None:
        self._problem.say("")
        self._bridge.call(projects_add, path=path).then(lambda _: self._path.clear()).catch(self._problem.say)


class TaskStep(SetupStep):
    """Has the user say a first task, and shows what became of it."""

    name = "First task"

    def __init__(self, state: AppState, bridge: Bridge, open_task: Callable[[str], object]) -> None:
        super().__init__(state, bridge)
        self._task_id = ""
        self._sentence = Label(size=HEADING)
        self._hearing = ElidedLabel()
        self._level = Waveform(bars=32)
        self._listen = button("Turn the microphone on", self._turn_on, "primary")
        self._heard = Label(tone=Tone.SECONDARY)
        self._reason = Notice(Tone.WAITING)
        self._strip = TaskStrip(bridge, open_task)
        self._strip.setProperty("look", "card")
        self._strip.hide()
        lines = (Label("Say something like:", Tone.FAINT, SMALL), self._sentence, 6)
        controls = row(self._listen, self._level, self._hearing, None, spacing=12)
        self._lay_out(
            "Say your first task",
            "This is the real thing. The microphone stays on until you pause it on the pill, what it hears is stored, "
            "and a run is paid for with your key.",
            frame(column(*lines, controls, spacing=4, margins=(16, 14, 16, 14)), "card"),
            self._strip,
            self._reason,
            self._heard,
        )
        for signal in (state.hearing_changed, state.transcript.changed, state.tasks.steps_changed, state.tasks.changed):
            signal.connect(self._refresh_if_shown)
        state.tasks.task_changed.connect(self._notice)
        state.level_changed.connect(self._level.push)

    def refresh(self) -> None:
        state, hearing = self._state, self._state.hearing
        example = f"We need to add a health check to the {state.projects[-1].name} project." if state.projects else ""
        self._sentence.setText(f"“{example or 'Remind me to water the plants tomorrow at nine.'}”")
        is_closed = hearing.state in (HearingState.OFF, HearingState.PAUSED)
        self._listen.setVisible(is_closed)
        self._level.setVisible(hearing.state.is_open)
        self._hearing.say(hearing.summary, HEARING_TONES[hearing.state])
        words = state.transcript.partial or next((line.text for line in reversed(state.transcript.lines.values())), "")
        self._heard.say(f"It heard: “{shorten(words, 200)}”" if words and not state.is_presenting else "")
        is_ambient = state.setting("hearing.mode") is HearingMode.AMBIENT
        self._problem.say(
            hearing.detail or ("" if is_ambient else "Only the Ambient mode finds tasks. See the pill's menu.")
        )
        if task := state.tasks.by_id.get(self._task_id):
            self._strip.present(task, state.tasks.steps.get(task.id, ""))
        self._strip.setVisible(task is not None)
        self._reason.say((task and task.reason) or "")
        self._mark(any(each.origin in (Origin.OVERHEARD, Origin.ADDRESSED) for each in state.tasks.by_id.values()))

    def _notice(self, before: Task | None, task: Task) -> None:
        if before is None and self.isVisible():
            self._task_id = task.id

    def _turn_on(self) -> None:
        self._bridge.call(hearing_resume).catch(self._problem.say)


class LeavingStep(SetupStep):
    """Chooses what stays on once set-up is over, such as starting at login."""

    name = "Leave it on"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        keys = ("startup.at_login", "hearing.enabled", "screen.enabled")
        self._lay_out(
            "Leave it on",
            "AutoClawd lives in the pill, at the top right. Click the pill for the dashboard, and right-click it for "
            "the menu, which also brings back this window.",
            card(*(setting_field(key, state, bridge) for key in keys)),
        )
        state.settings_changed.connect(self.refresh)

    def refresh(self) -> None:
        self._mark(self._state.setting("startup.at_login"))
