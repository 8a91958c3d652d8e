"""The schedules, each with its next and last run."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app.actions.schedules import schedules_pause, schedules_remove, schedules_resume
from autoclawd.app.domain.schedules import Schedule
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import StartableKind, TurnTo
from autoclawd.ui.dashboard.agents.schedule_sheet import TimesSheet
from autoclawd.ui.dashboard.agents.sections import link, noted
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.glass.controls import ConfirmButton, Switch
from autoclawd.ui.glass.layout import column, frame, refill, scrolling
from autoclawd.ui.glass.wording import clock, counted, facts, listed, shorten

OUTCOMES = {"review": "ready to review", "succeeded": "done", "waiting": "waits for you"}


def _account(schedule: Schedule) -> str:
    last, missed = schedule.last, schedule.missed_at
    upcoming = f"Next {clock(schedule.next_at, now())}" if schedule.next_at else "No time is to come"
    outcome = last and (last.status or ("could not start" if last.problem else "started"))
    lines = (
        facts(
            schedule.summary, *(f"{n}: {shorten(v, 40)}" for n, v in schedule.job.arguments.get("inputs", {}).items())
        ),
        facts(
            "Paused" if schedule.is_paused else upcoming,
            f"Last {clock(last.at, now())}, {OUTCOMES.get(outcome, outcome)}"
            if last and outcome
            else "It has not run yet",
        ),
        f"Missed {counted(schedule.missed, 'time')}, most recently {clock(missed, now())}" if missed else "",
    )
    return "\n".join(filter(None, lines))


class ScheduleList(QStackedWidget):
    """Lists the schedules with their next and last runs, to pause, change or delete them."""

    def __init__(self, bridge: Bridge, turn_to: TurnTo, kinds: Sequence[StartableKind[Any]]) -> None:
        super().__init__()
        self._bridge, self._turn_to = bridge, turn_to
        self._kinds = {each.kind: each for each in kinds}
        self._shown: object = None
        self._cards = column(spacing=6)
        self._empty_state = EmptyState()
        self._list = scrolling(column(self._cards, None, margins=(24, 0, 24, 24)))
        self.addWidget(self._list)
        self.addWidget(self._empty_state)

    def present(self, schedules: Sequence[Schedule], query: str) -> None:
        words = query.casefold().split()
        wanted = [
            each for each in schedules if all(word in f"{each.job.name} {each.summary}".casefold() for word in words)
        ]
        shown = (wanted, now().date())
        if self._shown != shown:
            self._shown = shown
            refill(self._cards, list(map(self._card, wanted)))
        if schedules:
            self._empty_state.say("Nothing matches", "Try fewer words.")
        else:
            kinds = listed([f"a {kind}" for kind in self._kinds], "or")
            self._empty_state.say("Nothing is scheduled", f"A schedule starts {kinds} at set times.")
        self.setCurrentWidget(self._list if wanted else self._empty_state)

    def _card(self, schedule: Schedule) -> QWidget:
        job = schedule.job
        last = schedule.last
        switch = Switch(f"Keep to the schedule of {schedule.job.name}")
        switch.setChecked(not schedule.is_paused)
        switch.clicked.connect(
            lambda is_on: self._bridge.call(schedules_resume if is_on else schedules_pause, id=schedule.id)
        )
        kind = self._kinds.get(job.kind)
        opening = [link("Open", job.name, partial(self._turn_to, kind.place_of(schedule)))] if kind else []
        field = noted(
            facts(job.name, job.kind),
            ConfirmButton("Delete", "Delete it?", partial(self._bridge.call, schedules_remove, id=schedule.id)),
            link("Times", f"of {job.name}", lambda: TimesSheet(self, self._bridge, schedule).open()),
            *opening,
            switch,
            note=_account(schedule),
        )
        field.error.say(shorten(last.problem or "", 400) if last else "")
        return frame(column(field), "card")
