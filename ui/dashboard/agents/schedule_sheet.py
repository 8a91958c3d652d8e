"""Putting something on a schedule, and changing its times."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.schedules import schedules_add, schedules_change, schedules_preview
from autoclawd.app.domain.schedules import Schedule
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import LoadStartables, Startable
from autoclawd.ui.dashboard.agents.editors import WIDE, Sheet
from autoclawd.ui.dashboard.agents.run_form import RunForm
from autoclawd.ui.dashboard.form import FormRow, line_edit, section
from autoclawd.ui.glass.controls import ChipButton, Choice, Switch
from autoclawd.ui.glass.layout import column, frame, refill, row, scrolling
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.state import AppState


class _Times:
    """Words for the times, with the first that they give."""

    def __init__(self, bridge: Bridge, words: str, skips_missed: bool) -> None:
        self._bridge = bridge
        self.words = line_edit("When")
        self.is_late_wanted = Switch("Make up for a missed time")
        self.words.setFixedWidth(WIDE)
        self.is_late_wanted.setChecked(not skips_missed)
        examples = {
            "Daily": "daily at 9:00",
            "Weekdays": "weekdays at 9:00",
            "Weekly": "mondays at 9:00",
            "Hourly": "every hour",
            "Once": f"{now() + timedelta(days=1):%Y-%m-%d} 9:00",
        }
        chips = (
            ChipButton(name, "clock-outline", partial(self.words.setText, text)) for name, text in examples.items()
        )
        self._when = FormRow("When", self.words, wide=frame(row(None, *chips)))
        late = "One late run, once the computer is awake and AutoClawd is open."
        self.fields = [self._when, FormRow("Make up for a missed time", self.is_late_wanted, note=late)]
        self.words.textChanged.connect(self._preview)
        self.words.setText(words)

    def _preview(self, words: str) -> None:
        def say(text: str, tone: Tone = Tone.WAITING) -> None:
            if words == self.words.text():
                self._when.note.say(text, tone)

        def show(times: list[datetime]) -> None:
            say("Next: " + ", ".join(f"{at:%a} {at.day} {at:%b %H:%M}" for at in times), Tone.FAINT)

        self._bridge.call(schedules_preview, when=words).unless_deleted(self.words).then(show).catch(say)


class TimesSheet(Sheet):
    """Changes when an existing schedule fires."""

    def __init__(self, parent: QWidget, bridge: Bridge, schedule: Schedule) -> None:
        times = _Times(bridge, schedule.when, schedule.skips_missed)

        def save() -> None:
            self.close_after(
                bridge.call(
                    schedules_change,
                    id=schedule.id,
                    when=times.words.text(),
                    skip_missed=not times.is_late_wanted.isChecked(),
                )
            )

        super().__init__(
            parent, f"Times for {schedule.job.name}", frame(column(section("Times", times.fields), None)), "Save", save
        )
        self.resize(self.width(), 340)


class ScheduleSheet(Sheet):
    """Asks what to start, with which inputs and when, and makes the schedule."""

    def __init__(
        self,
        parent: QWidget,
        state: AppState,
        bridge: Bridge,
        startables: Mapping[str, Startable],
        key: str,
        typed: RunForm | None,
    ) -> None:
        self._state, self._bridge, self._startables = state, bridge, startables
        self._form: RunForm | None = None
        self._choice = Choice("Choose what to start")
        self._forms = column()
        self._times = _Times(bridge, "daily at 9:00", False)
        self._choice.setFixedWidth(WIDE)
        self._choice.offer({each.key: each.label for each in startables.values()}, key)
        self._choice.activated.connect(self._ask_for_inputs)
        what = FormRow("Start", self._choice, note="It runs as if you had started it.")
        body = scrolling(
            column(section("Schedule", [what, *self._times.fields]), self._forms, None, margins=(0, 0, 8, 0))
        )
        super().__init__(parent, "New schedule", body, "Schedule it", self._save)
        self._ask_for_inputs()
        if key:
            self._times.words.setFocus()
            self._times.words.selectAll()
        if typed and self._form:
            self._form.copy(typed)

    def _ask_for_inputs(self) -> None:
        chosen = self._startables.get(self._choice.currentData())
        self.go.setEnabled(bool(chosen))
        if chosen:
            self._form = RunForm.of(self._state, chosen)
            refill(self._forms, [self._form] if chosen.inputs or not chosen.has_only_inputs else [])

    def _save(self) -> None:
        assert self._form
        chosen = self._startables[self._choice.currentData()]
        given = self._form.changes_to(chosen)
        words = self._times.words.text()
        skips = not self._times.is_late_wanted.isChecked()
        self.close_after(
            self._bridge.call(schedules_add, kind=chosen.kind, target=chosen.id, when=words, **given, skip_missed=skips)
        )


def open_schedule_sheet(
    parent: QWidget,
    state: AppState,
    bridge: Bridge,
    turn_to: Callable[[str], object],
    load_startables: LoadStartables,
    key: str = "",
    typed: RunForm | None = None,
) -> None:
    """`key` is as in "skill/SLUG". What has been `typed` for a run is taken over."""

    def show(startables: Mapping[str, Startable]) -> None:
        sheet = ScheduleSheet(parent, state, bridge, startables, key, typed)
        sheet.accepted.connect(lambda: turn_to("Agents/schedules"))
        sheet.open()

    load_startables(parent, show)
