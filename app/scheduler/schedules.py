"""The owner's schedules: keeping them, and starting what is due."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime

from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound, UserError, explain
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Firing, Schedulable, Schedule, ScheduledJob
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.text import plain
from autoclawd.app.events import Bus, Forgotten, Publish, SchedulesChanged
from autoclawd.app.loops import turns
from autoclawd.app.registry import Registry
from autoclawd.app.scheduler.recurring import seconds_until
from autoclawd.app.scheduler.times import in_words, reckon, times_after, to_come
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.schedules import ScheduleRow
from autoclawd.app.storage.tasks import TaskStore

log = logging.getLogger(__name__)


_UNDER_WAY = ("queued", "running", "waiting")


class Schedules:
    """Only `loop` starts anything, and only the app runs it."""

    def __init__(self, database: Database, bus: Bus, registry: Registry, tasks: TaskStore) -> None:
        self._database = database
        self._bus = bus
        self._registry = registry
        self._tasks = tasks

    def all(self) -> list[Schedule]:
        return list(map(self._with_outcome, self._stored()))

    def problems(self) -> list[str]:
        failed = ((each.job.name, each.last.problem) for each in self.all() if each.last and not each.is_paused)
        return [f"The scheduled run of {name} failed. {problem}" for name, problem in failed if problem]

    def add(self, job: ScheduledJob, when: str, *, skips_missed: bool) -> Schedule:
        row = ScheduleRow(
            id=new_id(),
            **asdict(job),
            words=plain(when),
            times=to_come(when),
            skips_missed=skips_missed,
            created_at=now(),
            through=now(),
        )
        with self._database.write() as session:
            session.add(row)
            self._database.announce(SchedulesChanged())
            return _schedule(row)

    def change(
        self, id: str, *, when: str | None = None, skips_missed: bool | None = None, is_paused: bool | None = None
    ) -> Schedule:
        """Times that passed while it was paused, or before its time was changed, are not owed."""
        with self._changing(id) as row:
            # Read again, "tomorrow at 3" would be another day.
            when = (
                None if when is not None and plain(when) == row.words and any(times_after(row.times, now())) else when
            )
            if when is not None or (row.is_paused and is_paused is False):
                row.through = max(row.through, now())
            if when is not None:
                row.times = to_come(when)
                row.words = plain(when)
            row.skips_missed = row.skips_missed if skips_missed is None else skips_missed
            row.is_paused = row.is_paused if is_paused is None else is_paused
            return _schedule(row)

    def remove(self, id: str) -> Schedule:
        with self._database.write() as session, self._changing(id) as row:
            session.delete(row)
            return _schedule(row)

    def remove_all(self, kind: Schedulable, target: str) -> None:
        """Or they would start whatever is next given that name."""
        with self._database.write():
            for each in self._stored():
                if (each.job.kind, each.job.target) == (kind, target):
                    self.remove(each.id)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        self._own_up()
        with self._bus.alarm(SchedulesChanged, Forgotten) as alarm:
            for turn in turns(alarm, stop):
                self.tick(now())
                turn.next_in = seconds_until(each.next_at for each in self._stored())

    def tick(self, moment: datetime) -> None:
        for schedule in self._stored():
            last = self._with_outcome(schedule).last if schedule.next_at and schedule.next_at <= moment else None
            if self._claim(schedule.id, moment, is_busy=bool(last and last.status in _UNDER_WAY)):
                self._start(schedule)

    def _own_up(self) -> None:
        """To a time that was claimed just before a crash."""
        for each in self._stored():
            if each.last and not (each.last.started or each.last.problem):
                with self._changing(each.id) as row:
                    row.problem = "AutoClawd ended just as it was starting. If the Inbox lacks it, run it yourself."

    def _stored(self) -> list[Schedule]:
        with self._database.read() as session:
            return list(map(_schedule, session.exec(select(ScheduleRow).order_by(col(ScheduleRow.created_at)))))

    def _with_outcome(self, schedule: Schedule) -> Schedule:
        if not (schedule.last and schedule.last.started):
            return schedule
        action = self._registry.actions.get(schedule.job.action)
        id = schedule.last.started
        follow = action and action.follow
        try:
            run = self._registry.perform(Origin.OWNER, follow.show, id=id) if follow else self._tasks.get(id)
        except NotFound:
            return schedule
        problem = run.reason if run.status in ("failed", "unconfirmed", "interrupted") else None
        return replace(schedule, last=replace(schedule.last, status=str(run.status), problem=problem))

    def _claim(self, id: str, moment: datetime, *, is_busy: bool) -> bool:
        """Stored before anything starts, so that a crash can lose a run but never repeat one."""
        with self._database.write() as session:
            row = session.get(ScheduleRow, id)
            if row is None or row.is_paused:
                return False
            if not (found := reckon(row.times, row.through, moment, skips_missed=row.skips_missed, is_busy=is_busy)):
                return False
            row.through = found.through
            if found.missed:
                log.warning("Schedule %s missed %d of its times", id, len(found.missed))
                row.missed = row.missed + len(found.missed)
                row.missed_at = found.missed[-1]
            elif found.should_run and not found.is_late:
                row.missed = 0
                row.missed_at = None
            if found.should_run:
                row.fired_at = moment
                row.started = None
                row.problem = None
            self._database.announce(SchedulesChanged())
            return found.should_run

    def _start(self, schedule: Schedule) -> None:
        started = problem = None
        try:
            started = self._registry.call(Origin.OWNER, schedule.job.action, schedule.job.arguments).id
        except Exception as error:
            # One that cannot start must not hold up the others.
            log.warning("Schedule %s could not start", schedule.id, exc_info=not isinstance(error, UserError))
            problem = explain(error)
        with self._database.write() as session:
            if row := session.get(ScheduleRow, schedule.id):
                row.started = started
                row.problem = problem
                self._database.announce(SchedulesChanged())

    @contextmanager
    def _changing(self, id: str) -> Iterator[ScheduleRow]:
        with self._database.write() as session:
            if not (row := session.get(ScheduleRow, id)):
                raise NotFound(f"There is no schedule {id!r}. `autoclawd schedules list` shows them.")
            yield row
            self._database.announce(SchedulesChanged())


def _schedule(row: ScheduleRow) -> Schedule:
    return Schedule(
        id=row.id,
        job=ScheduledJob(
            kind=Schedulable(row.kind), target=row.target, name=row.name, action=row.action, arguments=row.arguments
        ),
        when=row.words,
        summary=in_words(row.times),
        skips_missed=row.skips_missed,
        is_paused=row.is_paused,
        next_at=None if row.is_paused else next(times_after(row.times, row.through), None),
        last=Firing(at=row.fired_at.astimezone(), started=row.started, problem=row.problem) if row.fired_at else None,
        missed=row.missed,
        missed_at=row.missed_at.astimezone() if row.missed_at else None,
    )
