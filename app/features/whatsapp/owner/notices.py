"""How a task is put to the owner: what became of it, and the words that answer it."""

import hashlib
from datetime import datetime

from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.hashed_text import hashed_text
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.domain.text import plain
from autoclawd.app.features.whatsapp.values import OutgoingMessage

SUMMARY_CHARACTERS = 3000
MOST_FILES = 10
_MARKS = dict.fromkeys(CheckStatus, "⚠️") | {CheckStatus.PASSED: "✅", CheckStatus.FAILED: "❌"}


def stamp_of(task: Task) -> str:
    """Changes whenever the owner would be agreeing to something else."""
    runs = [(run.id, run.seconds, run.request, run.questions) for run in task.runs[-1:] if not task.status.is_active]
    state: tuple[object, ...] = (task.status, task.needs, task.reason, task.project_id, task.changes, runs)
    # Left out when there is none, so that a notice from before there were checks can still be answered.
    state += (task.check,) if task.check and not task.status.is_active else ()
    return hashlib.sha256(hashed_text(state).encode()).hexdigest()[:16]


def moment(at: datetime) -> str:
    return f"{at.astimezone():%a %d %b at %H:%M}"


def line(task: Task) -> str:
    state = "todo" if task.mode is TaskMode.USER and task.status is TaskStatus.PROPOSED else task.status
    return f"{task.id} {task.title} ({', '.join(filter(None, (state, task.project)))})"


def notice(task: Task) -> OutgoingMessage:
    return OutgoingMessage(text="\n".join(filter(None, _lines(task))), task_id=task.id, stamp=stamp_of(task))


def reminder(task: Task) -> OutgoingMessage:
    text = f"reminder: {task.title}\n{_answers(task, 'done', 'snooze', 'dismiss')}"
    return OutgoingMessage(
        text=text, task_id=task.id, stamp=f"reminder {task.remind_at and task.remind_at.timestamp()}"
    )


def _answers(task: Task, *words: str) -> str:
    return f"Answer: {', '.join(words)} (task {task.id})"


def _lines(task: Task) -> list[str]:
    where = f" in {task.project}" if task.project else ""
    summary = task.runs[-1].summary if task.runs else ""
    summary = summary if len(summary) <= SUMMARY_CHARACTERS else f"{summary[:SUMMARY_CHARACTERS]}… (more in the Inbox)"
    go_on = ["continue"] if task.may_continue else []
    match task.status:
        case TaskStatus.PROPOSED | TaskStatus.POSSIBLE if task.unclear_time:
            return [f"on your list: {task.title}", task.reason, "Write it as in: make it Friday at 3"]
        case TaskStatus.PROPOSED | TaskStatus.POSSIBLE if task.mode is TaskMode.USER or task.is_for_later:
            due = f", for {moment(task.due)}" if task.due else ""
            due += f" ({task.repeat.in_words()})" if task.repeat else ""
            return [f"on your list{due}: {task.title}", _answers(task, "done", "dismiss")]
        case TaskStatus.PROPOSED | TaskStatus.POSSIBLE:
            run = ("run in PROJECT", "run alone") if task.needs is WaitReason.PROJECT else ("run",)
            return [f"shall I run this{where}? {task.title}", task.reason, _answers(task, *run, "dismiss")]
        case TaskStatus.QUEUED | TaskStatus.RUNNING:
            return [f"working on it{where}: {task.title}", _answers(task, "cancel")]
        case TaskStatus.WAITING if task.needs is WaitReason.ANSWER:
            asked = [
                "\n".join([question.text, *(f"{n}. {each.label}" for n, each in enumerate(question.options, 1))])
                for question in task.runs[-1].questions
            ]
            how = "a number, or reply to this message" + (", one line for each question" if len(asked) > 1 else "")
            return [f"a question about: {task.title}", *asked, _answers(task, how)]
        case TaskStatus.WAITING if task.needs is WaitReason.PERMISSION and (request := task.runs[-1].request):
            always = ["always allow"] if request.may_be_standing else []
            return [f"waiting for you: {task.title}", task.reason, _answers(task, "allow", *always, "deny")]
        case TaskStatus.WAITING:
            return [f"waiting: {task.title}", task.reason, _answers(task, "run", "dismiss")]
        case TaskStatus.REVIEW:
            ready = f"the diff for {task.project} is ready: {task.title}"
            answers = _answers(task, "apply", "diff", *go_on, "dismiss")
            return [_verdict(task), ready, *_files(task), summary, task.reason, answers]
        case TaskStatus.APPLIED:
            return [_verdict(task), f"applied{where}: {task.title}", *_files(task), task.reason, _answers(task, "undo")]
        case TaskStatus.UNDONE:
            return [f"undone{where}: {task.title}", _verdict(task), _answers(task, "apply", "dismiss")]
        case TaskStatus.FAILED | TaskStatus.INTERRUPTED:
            return [f"{task.status}: {task.title}", task.reason, _answers(task, "retry", *go_on, "dismiss")]
        case TaskStatus.DONE:
            return [f"{'nothing changed' if task.came_to_nothing else 'done'}: {task.title}", summary, task.reason]
    return [f"{task.status}: {task.title}"]


def _verdict(task: Task) -> str:
    """The command and its output stay on this machine."""
    if task.check is None:
        return ""
    return plain(" ".join([_MARKS[task.check.status], f"{task.check.headline.lower()}.", *task.check.remarks]))


def _files(task: Task) -> list[str]:
    """Those that can run code come first, so that they are never among the ones left out."""
    changes = sorted(task.changes, key=lambda each: not each.is_sensitive)
    lines = [
        f"{plain(each.path)} +{each.added} −{each.removed}{' ⚠️' * each.is_sensitive}" for each in changes[:MOST_FILES]
    ]
    return lines + ([f"and {len(changes) - MOST_FILES} more files"] if len(changes) > MOST_FILES else [])
