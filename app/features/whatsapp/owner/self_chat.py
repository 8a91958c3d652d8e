"""What the owner writes, says or shares in the self-chat goes through the pipeline, or is answered from memory."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from autoclawd.app.actions.todos import todos_add
from autoclawd.app.domain.answers import CITATION, Answer
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import ATTACHMENTS, checked_text
from autoclawd.app.domain.observations import Observation, Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spoken_secrets import without_secrets
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import plain
from autoclawd.app.features.whatsapp.owner.notice_answers import NoticeAnswers
from autoclawd.app.features.whatsapp.owner.notices import line, moment, notice
from autoclawd.app.features.whatsapp.owner.run_orders import RunOrders
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import IncomingMessage, MessageForm, OutgoingMessage
from autoclawd.app.hearing.importer import FileImporter
from autoclawd.app.pipeline.replies.replier import NOTED, ONLY_WRITING, Replier
from autoclawd.app.pipeline.rewording import RewordedTasks, Rewording
from autoclawd.app.pipeline.stages import Pipeline
from autoclawd.app.pipeline.task_timers import TaskTimers
from autoclawd.app.registry import Registry
from autoclawd.app.services import Lazy
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.attachments import Attachments

SOURCE = "WhatsApp"
# A file belongs with the words that were sent this near to it.
TOGETHER = timedelta(minutes=2)
# Marks the todo that holds files until words say what they are for.
_HOLDING = "holding"


@dataclass(frozen=True, kw_only=True)
class SelfChat:
    """Turns the owner's messages to themselves into tasks, notes and answers."""

    outbox: Outbox
    tasks: TaskStore
    attachments: Attachments
    importer: FileImporter
    replier: Lazy[Replier]
    timers: Lazy[TaskTimers]
    pipeline: Lazy[Pipeline]
    rewording: Lazy[Rewording]
    notice_answers: NoticeAnswers
    run_orders: RunOrders
    registry: Registry

    def take(self, message: IncomingMessage) -> list[OutgoingMessage]:
        if message.problem:
            raise UserError(message.problem)
        # A shared recording may be anybody's voice.
        origin = Origin.OBSERVED if message.is_forwarded or message.form is MessageForm.AUDIO else Origin.OWNER
        if message.form in (MessageForm.VOICE, MessageForm.AUDIO):
            message = replace(message, text=self._transcribed(message), file=None)
        may_answer_a_notice = origin is Origin.OWNER and not message.file
        if may_answer_a_notice and (answered := self.notice_answers.take(message)) is not None:
            return answered
        if origin is Origin.OWNER and (order := self.run_orders.order_in(message.text)):
            with self._named(message) if message.file else nullcontext() as file:
                return [self.run_orders.start(order, message, [file] if file else [])]
        return self.heed(message, origin)

    def heed(self, message: IncomingMessage, origin: Origin) -> list[OutgoingMessage]:
        """Nothing starts until it has its files."""
        session = _session_of(message)
        if message.edits and (reworded := self.rewording().reword(session, checked_text(message.text, "The message"))):
            return self._told_of_edit(reworded)
        with self.replier().collected(session) as replies:
            heard = self._through_the_pipeline(message, origin, session) if message.text.strip() else []
        # A task has a notice of its own.
        answers = [
            _told(each.answer)
            for each in replies
            if not each.task_id and each.answer.answer not in (NOTED, ONLY_WRITING)
        ]
        tasks = self.tasks.citing([each.id for each in heard])[::-1]
        if message.file and not tasks:
            return [self._keep_file(message), *answers]
        if tasks and message.file:
            self._attach(tasks[0].id, message)
        if tasks and origin is Origin.OWNER:
            self._take_held_files(tasks[0], message)
            return [*(notice(self.timers().start(task.id)) for task in tasks), *answers]
        if answers:
            return answers
        heard_as = f": “{message.text[:300]}”" if message.form is MessageForm.VOICE else "."
        return [notice(self.tasks.get(task.id)) for task in tasks] or [OutgoingMessage(text=f"noted{heard_as}")]

    def _told_of_edit(self, reworded: RewordedTasks) -> list[OutgoingMessage]:
        changed = [
            notice(self.timers().start(task.id))
            if task.status.is_open
            else OutgoingMessage(text=f"off your list: {task.title}")
            for task in reworded.changed
        ]
        late = [OutgoingMessage(text=f"too late for your edit to change: {line(task)}") for task in reworded.too_late]
        return changed + late

    def _through_the_pipeline(self, message: IncomingMessage, origin: Origin, session: str) -> list[Observation]:
        is_spoken = message.form in (MessageForm.VOICE, MessageForm.AUDIO)
        kind = "voice note" if is_spoken else "message"
        provenance = Provenance(
            origin=origin,
            source=Source.FILE if is_spoken else Source.TYPED,
            source_name=f"a {'forwarded ' * (origin is Origin.OBSERVED)}{SOURCE} {kind}",
            session=session,
            purpose=UtterancePurpose.PROPOSE,
            at=min(message.at, now()),
        )
        words = Words(raw=message.text if is_spoken else checked_text(message.text, "The message"))
        return self.pipeline().take([[words]], provenance)[-1:]

    def _transcribed(self, message: IncomingMessage) -> str:
        path = self.outbox.files / (message.file or "")
        try:
            text = " ".join(words.raw for batch in self.importer.open(path).batches for words in batch)
        except UserError as error:
            if str(path) not in str(error):
                raise
            raise UserError("That voice note is damaged or has no sound. Record it again.") from None
        if not text:
            raise UserError("I heard no words in that voice note. Record it again, or type it.")
        return without_secrets(text)

    def _keep_file(self, message: IncomingMessage) -> OutgoingMessage:
        """With the task that it replies to or that was just spoken of, or else with a new todo."""
        told = self.outbox.notice(message.chat, sent_as=message.quotes)
        task = self._held(message)
        if not task and told and not message.is_forwarded and (message.quotes or self._was_just_asked(told.task_id)):
            task = self.tasks.get(told.task_id)
        if task is None or not task.status.is_open or len(task.attachments) >= ATTACHMENTS:
            origin = Origin.OBSERVED if message.is_forwarded else Origin.OWNER
            task = self.registry.perform(origin, todos_add, content=f"Look at {message.file_name} from {SOURCE}")
            self.tasks.amend(task.id, tags=[SOURCE.lower(), _HOLDING])
        task = self._attach(task.id, message)
        ask = "\nTell me what to do with it, or it stays on your list." if _HOLDING in task.tags else ""
        return replace(notice(task), text=f"attached {task.attachments[-1].name} to: {task.title}{ask}")

    def _was_just_asked(self, task_id: str) -> bool:
        task = self.tasks.get(task_id)
        return task.origin is Origin.OWNER and is_from_whatsapp(task) and now() - task.created_at < TOGETHER

    def _held(self, message: IncomingMessage) -> Task | None:
        held = (task for task in self.tasks.newest(TaskStatus.PROPOSED, limit=20) if _HOLDING in task.tags)
        return None if message.quotes else next((task for task in held if now() - task.updated_at < TOGETHER), None)

    def _take_held_files(self, task: Task, message: IncomingMessage) -> None:
        holder = self._held(message)
        if holder and 0 < len(holder.attachments) <= ATTACHMENTS - len(self.tasks.get(task.id).attachments):
            self.attachments.attach(
                task.id, [self.attachments.folder(holder) / each.name for each in holder.attachments]
            )
            self.attachments.remove_all(holder)
            self.tasks.move(holder.id, TaskStatus.WITHDRAWN, "Its files went to the task that they were sent for.")

    def _attach(self, id: str, message: IncomingMessage) -> Task:
        with self._named(message) as file:
            return self.attachments.attach(id, [file])

    @contextmanager
    def _named(self, message: IncomingMessage) -> Iterator[Path]:
        name = re.sub(r"[^\w .()-]", "_", message.file_name)[-60:].strip(" .") or "file"
        with tempfile.TemporaryDirectory(dir=self.outbox.files) as folder:
            yield Path(shutil.copyfile(self.outbox.files / (message.file or ""), Path(folder, name)))


def is_from_whatsapp(task: Task) -> bool:
    return any(f" {SOURCE} " in (quote.source_name or "") for quote in task.quotes)


def _session_of(message: IncomingMessage) -> str:
    """An edit has that of the message which it edits."""
    return hashlib.sha256(f"{message.account} {message.edits or message.id}".encode()).hexdigest()[:16]


def _told(answer: Answer) -> OutgoingMessage:
    sources = [
        f"[{number}] {moment(hit.at)}{f': {plain(hit.text)[:120]}' if answer.model else ''}"
        for number, hit in answer.numbered().items()
    ]
    if answer.model is None and not answer.only_quotes:
        # Each line of a report is its own source.
        return OutgoingMessage(text=re.sub(rf" {CITATION.pattern}", "", answer.answer))
    return OutgoingMessage(text="\n".join([answer.answer, *sources]))
