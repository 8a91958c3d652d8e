"""Tells the self-chat of results, questions and reminders, each once, and sends the digest."""

import queue
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from autoclawd.app.actions.digest import digest_show
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Event, ReminderFired, TaskChanged
from autoclawd.app.features.whatsapp.owner.notices import line, notice, reminder
from autoclawd.app.features.whatsapp.owner.run_orders import RunOrders
from autoclawd.app.features.whatsapp.owner.self_chat import is_from_whatsapp
from autoclawd.app.features.whatsapp.settings import Notify, WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import OutgoingMessage
from autoclawd.app.registry import Registry
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

MOST_IN_DIGEST = 10
_NEWS = (
    TaskStatus.WAITING,
    TaskStatus.REVIEW,
    TaskStatus.APPLIED,
    TaskStatus.DONE,
    TaskStatus.FAILED,
    TaskStatus.INTERRUPTED,
)


class OwnerNotifier:
    """Puts a notice in the outbox when a task needs the owner or has ended."""

    def __init__(
        self,
        accounts: AccountStore,
        outbox: Outbox,
        tasks: TaskStore,
        settings: SettingsFile,
        registry: Registry,
        run_orders: RunOrders,
    ) -> None:
        self._accounts = accounts
        self._outbox = outbox
        self._tasks = tasks
        self._settings = settings
        self._registry = registry
        self._run_orders = run_orders
        self._changed: queue.SimpleQueue[str] = queue.SimpleQueue()

    def hear(self, event: Event) -> bool:
        """Whether `tell` now has work."""
        match event:
            case ReminderFired(task):
                pass
            case TaskChanged(task) if task.status in _NEWS:
                pass
            case _:
                return self._run_orders.is_news(event)
        self._changed.put(task.id)
        return True

    def catch_up(self) -> None:
        """What happened as the app ended or started, before anyone was listening."""
        for task in (*self._tasks.newest(*_NEWS, limit=20), *self._tasks.timed(before=now())):
            if task.remind_at or now() - task.updated_at < timedelta(hours=1):
                self._changed.put(task.id)

    def tell(self) -> None:
        root = self._accounts.root()
        for each in self._run_orders.news() if root.address else ():
            self._outbox.add(root.id, root.address or "", [each], is_for_owner=True)
        while not self._changed.empty():
            with suppress(NotFound):
                task = self._tasks.get(self._changed.get())
                for each in self._due(task, root.address) if root.address else ():
                    self._outbox.add(root.id, root.address or "", [each], is_for_owner=True)

    def _due(self, task: Task, chat: str) -> Iterator[OutgoingMessage]:
        notify = self._settings.of(WhatsAppSettings).notify
        is_ours = is_from_whatsapp(task) or self._outbox.mentions(chat, task.id)
        if notify is Notify.NONE or (notify is Notify.OWN and not is_ours):
            return
        # A todo that was ticked off is no news to whoever did that.
        news = [notice(task)] if task.status in _NEWS and (task.runs or task.status is not TaskStatus.DONE) else []
        if (
            task.remind_at
            and task.remind_at <= now()
            and task.status.is_open
            and task.status is not TaskStatus.POSSIBLE
        ):
            news.append(reminder(task))
        yield from (each for each in news if not self._outbox.has_told(chat, task.id, each.stamp or ""))

    def digest(self) -> str:
        found = self._registry.perform(Origin.OWNER, digest_show)
        sections = {
            "Decided": [fact.text for fact in found.decisions],
            "Finished": list(map(line, found.results)),
            "Waiting for you": list(map(line, self._tasks.newest(TaskStatus.WAITING))),
            "Perhaps tasks (answer run or dismiss, with the id)": list(map(line, found.best)),
        }
        parts = [
            "\n".join([f"*{title}*", *lines[:MOST_IN_DIGEST], *(["…"] if len(lines) > MOST_IN_DIGEST else [])])
            for title, lines in sections.items()
            if lines
        ]
        return "\n\n".join(["today's digest", *parts]) if parts else "today's digest is empty."
