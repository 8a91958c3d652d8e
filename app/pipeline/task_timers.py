"""What happens to tasks as time passes: spoken ones start, reminders fire, and doubtful ones lapse."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.proposals import choose_mode
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.events import Bus, Publish, ReminderFired, TaskChanged
from autoclawd.app.loops import turns
from autoclawd.app.pipeline.follow_ups import FollowUps
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.storage.clock import TrustedClock
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

# In a room that is never quiet, a task starts this much later all the same.
LONGEST_EXTRA_WAIT = timedelta(seconds=12)
POSSIBLE_LASTS = timedelta(days=7)
# The wall clock jumps when the machine wakes or its zone changes, and no timer follows that.
LONGEST_SLEEP_SECONDS = 15
SHORTEST_SLEEP_SECONDS = 0.25


class TaskTimers:
    """`is_talk_pending` says whether there are words not yet understood, and `is_held` whether the model has a task."""

    def __init__(
        self,
        tasks: TaskStore,
        intake: TaskIntake,
        follow_ups: FollowUps,
        settings: SettingsFile,
        clock: TrustedClock,
        bus: Bus,
        is_talk_pending: Callable[[], bool],
        is_held: Callable[[str], bool],
    ) -> None:
        self._tasks = tasks
        self._intake = intake
        self._follow_ups = follow_ups
        self._settings = settings
        self._clock = clock
        self._bus = bus
        self._is_talk_pending = is_talk_pending
        self._is_held = is_held
        self._fired: set[tuple[str, datetime]] = set()

    def start_soon(self, task: Task) -> None:
        """Once there has been time to take it back."""
        if task.mode is TaskMode.AUTO and task.status is TaskStatus.PROPOSED:
            wait = timedelta(seconds=self._settings.current.analysis.wait_seconds)
            self._tasks.amend(task.id, starts_at=now() + wait)

    def start(self, id: str) -> Task:
        with self._tasks.transaction():
            task = self._tasks.get(id)
            if task.mode is not TaskMode.AUTO or task.status is not TaskStatus.PROPOSED:
                return self._tasks.amend(id, starts_at=None) if task.starts_at else task
            # Its project may have been removed meanwhile, or set to ask.
            proposal = self._intake.as_proposal(task)
            if choose_mode(proposal).mode is not TaskMode.AUTO:
                return self._intake.revise(task, proposal)
            return self._tasks.move(id, TaskStatus.QUEUED)

    def send_follow_ups(self) -> None:
        self._follow_ups.send()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        lapsed = None
        with self._bus.alarm(TaskChanged) as alarm:
            for turn in turns(alarm, stop):
                if lapsed != (lapsed := now().date()):
                    self.lapse(self._clock.believed(now()))
                turn.next_in = self.tick(now()) - SHORTEST_SLEEP_SECONDS
                stop.wait(SHORTEST_SLEEP_SECONDS)

    def tick(self, moment: datetime) -> float:
        """Returns the seconds until it next has something to do."""
        self.send_follow_ups()
        later = [moment + timedelta(seconds=LONGEST_SLEEP_SECONDS)]
        for task in self._tasks.timed(before=later[0]):
            task = self._with_latest_time(task, moment)
            if task.starts_at and self._may_start(task.id, task.starts_at, moment):
                self.start(task.id)
            elif task.starts_at:
                later.append(task.starts_at)
            if task.remind_at and task.remind_at > moment:
                later.append(task.remind_at)
            elif (
                task.remind_at
                and task.status is not TaskStatus.POSSIBLE
                and (task.id, task.remind_at) not in self._fired
            ):
                self._fired.add((task.id, task.remind_at))
                self._bus.publish(ReminderFired(task))
        return max(0, (min(later) - moment).total_seconds())

    def lapse(self, moment: datetime) -> None:
        with self._tasks.transaction():
            for task in self._tasks.newest(TaskStatus.POSSIBLE):
                if moment - task.updated_at > POSSIBLE_LASTS:
                    self._tasks.move(
                        task.id, TaskStatus.WITHDRAWN, "It was not picked up from the digest within a week."
                    )

    def _with_latest_time(self, task: Task, moment: datetime) -> Task:
        """A repeating reminder fires again even if the last was never ticked off, and once for all that were missed."""
        due = task.as_due
        # The times that had passed when an old recording was heard are not owed.
        following = due and due.following(task.created_at)
        if not (due and following and following.at <= moment):
            return task
        with self._tasks.transaction():
            if self._tasks.get(task.id).as_due != due:
                return task
            at = following.latest_by(moment).at
            return self._tasks.amend(task.id, due=at, remind_at=at)

    def _may_start(self, id: str, starts_at: datetime, moment: datetime) -> bool:
        if moment < starts_at or self._is_held(id):
            return False
        return moment > starts_at + LONGEST_EXTRA_WAIT or not self._is_talk_pending()
