"""The schedules, each with its next and last run."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.schedules import schedules_pause, schedules_remove, schedules_resume
from autoclawd.app.domain.schedules import Schedule
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import StartableKind, TurnTo
from autoclawd.ui.dashboard.agents.card_list import CardList
from autoclawd.ui.dashboard.agents.schedule_sheet import TimesSheet
from autoclawd.ui.dashboard.agents.sections import link, noted
from autoclawd.ui.glass.controls import ConfirmButton, Switch
from autoclawd.ui.glass.layout import column, frame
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


class ScheduleList(CardList[Schedule]):
    """Lists the schedules with their next and last runs, to pause, change or delete them."""

    def __init__(self, bridge: Bridge, turn_to: TurnTo, kinds: Sequence[StartableKind[Any]]) -> None:
        startable = listed([f"a {each.kind}" for each in kinds], "or")
        none_yet = ("Nothing is scheduled", f"A schedule starts {startable} at set times.")
        super().__init__(self._card, lambda each: f"{each.job.name} {each.summary}", none_yet)
        self._bridge, self._turn_to = bridge, turn_to
        self._kinds = {each.kind: each for each in kinds}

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
