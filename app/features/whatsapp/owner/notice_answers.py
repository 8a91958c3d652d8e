"""The owner's answer to a notice: a word such as "apply", an option's number, or a reply to the notice itself."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import ParamSpec, TypeVar

from autoclawd.app.actions import runs, tasks
from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import RunQuestion
from autoclawd.app.domain.tasks import Task
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.features.whatsapp.owner.notices import moment, notice, stamp_of
from autoclawd.app.features.whatsapp.storage.outbox import Outbox, SentNotice
from autoclawd.app.features.whatsapp.values import IncomingMessage, OutgoingMessage
from autoclawd.app.registry import Registry

P = ParamSpec("P")
R = TypeVar("R")
# WhatsApp dates messages to the second.
GRAIN = timedelta(seconds=1)
# Those that take only the task's id.
_PLAIN_ANSWERS: dict[str, Action[..., Task]] = {
    "allow": runs.tasks_allow,
    "deny": runs.tasks_deny,
    "apply": runs.tasks_apply,
    "undo": runs.tasks_undo,
    "retry": runs.tasks_retry,
    "continue": runs.tasks_continue,
    "dismiss": tasks.tasks_dismiss,
    "done": tasks.tasks_done,
    "cancel": tasks.tasks_cancel,
}
_VERBS = "|".join([*_PLAIN_ANSWERS, "run", "always allow", "snooze", "diff"])
_ANSWER = re.compile(rf"(?P<verb>{_VERBS})(?: it| that)?(?: (?P<id>[0-9a-f]{{10}}))?(?P<rest>.*?)[.!]*")
_RESTS = {"run": r"(?: in (\S+(?: \S+)?)| (alone))?", "snooze": r"(?: (\d{1,5})(?: ?m| min| minutes)?)?"}
# These agree to something, so they hold only for what the owner was shown.
_CONSENTS = ("allow", "always allow", "apply")


@dataclass(frozen=True)
class NoticeAnswers:
    """Carries out what the owner answers to a task's notice, if they have seen the task as it stands."""

    outbox: Outbox
    registry: Registry

    def take(self, message: IncomingMessage) -> list[OutgoingMessage] | None:
        """None if it is not an answer."""
        words = _ANSWER.fullmatch(" ".join(folded(message.text).split()))
        if words and (rest := re.fullmatch(_RESTS.get(words["verb"], ""), words["rest"])):
            return self._obey(message, words["verb"], words["id"], rest)
        if not (message.quotes or re.fullmatch(r"[\d,\s]+", message.text)):
            return None
        if not (told := self.outbox.notice(message.chat, sent_as=message.quotes)):
            return None
        task = self._act(tasks.tasks_show, id=told.task_id)
        if task.needs is WaitReason.ANSWER:
            _require_seen(told, message)
            if told.stamp != stamp_of(task):
                return _again(task)
            questions = task.runs[-1].questions
            lines = message.text.strip().splitlines() if len(questions) > 1 else [message.text]
            if len(lines) != len(questions):
                raise UserError(f"Give one line for each question, in their order: {len(questions)} in all.")
            return [notice(self._act(runs.tasks_answer, id=task.id, answers=list(map(_chosen, questions, lines))))]
        if message.quotes and task.runs and task.status in (TaskStatus.REVIEW, TaskStatus.UNDONE, TaskStatus.DONE):
            return [notice(self._act(runs.tasks_reply, id=task.id, text=message.text))]
        return None

    def _obey(self, message: IncomingMessage, verb: str, id: str | None, rest: re.Match[str]) -> list[OutgoingMessage]:
        told = self.outbox.notice(message.chat, sent_as=None if id else message.quotes, task_id=id)
        if told and not id:
            id = told.task_id
        if not id:
            raise UserError(f"Which task? Reply to its message, or add its id, as in: {verb} 1a2b3c4d5e")
        if told and (verb in _CONSENTS or id not in message.text.lower()):
            _require_seen(told, message)
        task = self._act(tasks.tasks_show, id=id)
        if verb in _CONSENTS and not (told and told.stamp == stamp_of(task)):
            return _again(task)
        match verb:
            case "diff":
                return [self._diff(task)]
            case "snooze":
                task = self._snooze(id, rest[1])
                return [
                    OutgoingMessage(text=f"snoozed until {moment(task.remind_at)}." if task.remind_at else "silenced.")
                ]
            case "run":
                return [notice(self._act(runs.tasks_run, id=id, project=rest[1], no_project=bool(rest[2])))]
            case "always allow":
                return [notice(self._act(runs.tasks_allow, id=id, always=True))]
        return [notice(self._act(_PLAIN_ANSWERS[verb], id=id))]

    def _snooze(self, id: str, minutes: str | None) -> Task:
        if minutes:
            return self._act(tasks.tasks_snooze, id=id, minutes=int(minutes))
        return self._act(tasks.tasks_snooze, id=id)

    def _diff(self, task: Task) -> OutgoingMessage:
        if not (files := self._act(runs.tasks_diff, id=task.id)):
            raise UserError("That task has changed nothing.")
        text = "\n".join(f"=== {each.change.path}\n{each.patch}" for each in files)
        file = self.outbox.keep(text.encode(errors="replace"))
        return OutgoingMessage(
            text=f"the diff of: {task.title}",
            file=file,
            file_name=f"{task.id}.diff.txt",
            task_id=task.id,
            stamp=stamp_of(task),
        )

    def _act(self, action: Action[P, R], /, *_: P.args, **arguments: P.kwargs) -> R:
        return self.registry.perform(Origin.OWNER, action, *_, **arguments)


def _require_seen(told: SentNotice, message: IncomingMessage) -> None:
    if not message.quotes and told.sent_at > message.at + GRAIN:
        raise UserError("Another notice crossed your answer, so I did nothing. Reply to the one that you mean.")


def _again(task: Task) -> list[OutgoingMessage]:
    return [OutgoingMessage(text="I did nothing, since you have not seen that task as it stands now."), notice(task)]


def _chosen(question: RunQuestion, answer: str) -> str:
    labels = {str(number): option.label for number, option in enumerate(question.options, 1)}
    picks = re.split(r"[,\s]+", answer.strip())
    return ", ".join(labels[pick] for pick in picks) if set(picks) <= set(labels) else answer
