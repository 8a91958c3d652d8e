"""A second reading of a task's words by the language model. Without one, the detector's answer stands.

The model can word a task, fill in its fields, bring it out of the digest or cast doubt on it. One that is trusted
with it may also make a task run.
"""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.observations import FOR_TASKS, Observation
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import ProjectBasis, Task, TaskMode, as_title
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.pipeline.intake import UNSTARTED, TaskIntake
from autoclawd.app.pipeline.read_tasks import (
    PassageReading,
    ReadTask,
    TaskFirmness,
    confirmed,
    is_as_proposed,
    is_drawn_from,
    quoted_tasks,
)
from autoclawd.app.pipeline.repairs import Repair, repaired, store_repairs
from autoclawd.app.pipeline.spotting import UNSURE
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import CLOUD_CALLS_AN_HOUR, LanguageModel
from autoclawd.app.settings.models import StartsTasks
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore, due_columns

WORTH_READING = 0.3
# A small model agrees too readily, so its word alone does not bring the faintest tasks out of the digest.
WORTH_SHOWING = 0.38
# Of an hour's 40 calls. Doubtful passages leave room for the confident ones, and both leave a few for what is
# typed or said to AutoClawd.
MOST_CALLS = 36
MOST_DOUBTFUL_CALLS = 26
# Ollama silently drops the start of a prompt that overflows its 4,096 tokens.
PASSAGE_CHARACTERS = 2000
AROUND_CHARACTERS = 500
NOTES_CHARACTERS = 700
LINES_AFTER = 2
MOST_NAMES = 30
MOST_OPEN_TASKS = 8
MOST_TAGS = 4


@dataclass(frozen=True)
class TalkPassage:
    """The sentences that state a task, and a few on each side.

    `proposal` is what the detector made of them. Without it, no reading makes the task run.
    """

    task_id: str
    said: Sequence[Sentence]
    before: Sequence[Sentence]
    after: Sequence[Sentence]
    proposal: Proposal | None = None


class ModelReader:
    """Has the language model read a passage, and revises its task by what can be checked of the answer."""

    def __init__(
        self,
        model: LanguageModel,
        tasks: TaskStore,
        projects: ProjectStore,
        observations: ObservationStore,
        intake: TaskIntake,
        settings: SettingsFile,
        names: Callable[[], list[str]],
    ) -> None:
        self._model = model
        self._tasks = tasks
        self._projects = projects
        self._observations = observations
        self._intake = intake
        self._settings = settings
        self._names = names
        self._calls: deque[datetime] = deque(maxlen=2 * MOST_CALLS)

    def read(self, passage: TalkPassage) -> Task | None:
        """Returns the task if this reading made it one that runs."""
        task = self._tasks.get(passage.task_id)
        is_worth_reading = passage.said[0].is_direct or task.confidence >= WORTH_READING
        service = self._model.find() if task.status in UNSTARTED and is_worth_reading else None
        if service is None or not (service.is_cloud or self._may_call(task, passage.said[0])):
            return None
        since = self._said_since(passage)
        if (reading := self._ask(service, task, passage, since)) is None:
            return None
        is_firm = self._is_trusted(service) and any(each.standing is TaskFirmness.FIRM for each in reading.tasks)
        later = self._said_since(passage)
        # What was said while it read may have taken the task back.
        is_outdated = is_firm and task.mode is TaskMode.ASK and _ids(later) != _ids(since)
        if is_outdated and (again := self._ask(service, task, passage, later)):
            reading = again
            since = later
        repairs = self._believed(reading.repairs, task)
        with self._tasks.transaction():
            heard = list({each.observation.id: each.observation for each in passage.said}.values())
            store_repairs(self._observations, heard, repairs)
            self._observations.mark_analysed(dict.fromkeys((each.id for each in heard), service.model))
            has_seen_all = _ids(self._said_since(passage)) == _ids(_shown(since, task))
            passage = passage if has_seen_all else replace(passage, proposal=None)
            return self._reconcile(task, passage, reading.tasks, repairs, service)

    def _ask(
        self, service: ChatService, task: Task, passage: TalkPassage, since: list[Observation]
    ) -> PassageReading | None:
        data: dict[str, object] = {
            "projects": [each.name for each in self._projects.all()[:MOST_NAMES]],
            "names": self._names()[:MOST_NAMES],
        }
        if not service.is_cloud:
            data["about_the_project"] = self._notes(task)
            data["open_tasks"] = [title for id, title in self._tasks.titles().items() if id != task.id][
                :MOST_OPEN_TASKS
            ]
        after = [_talk(passage.after), *(line.text for line in _shown(since, task))]
        data["before"] = _talk(passage.before)[-AROUND_CHARACTERS:]
        data["passage"] = _joined(passage.said)[:PASSAGE_CHARACTERS]
        data["after"] = " ".join(after).strip()[:AROUND_CHARACTERS]
        calls = CLOUD_CALLS_AN_HOUR if passage.said[0].is_direct else _most_calls(task)
        return self._model.ask_service(service, "find_tasks", data, PassageReading, calls)

    def _said_since(self, passage: TalkPassage) -> list[Observation]:
        """Live talk is read as it comes, so the lines after a passage may be newer than it is."""
        last_id, _ = [*passage.said, *passage.after][-1].quotes[-1]
        return self._observations.beside(last_id, 0, max(0, LINES_AFTER - len(passage.after)))[1:]

    def _is_trusted(self, service: ChatService) -> bool:
        starts_tasks = self._settings.current.analysis.starts_tasks
        return starts_tasks is StartsTasks.ALWAYS or (starts_tasks is StartsTasks.CLOUD and service.is_cloud)

    def _believed(self, repairs: list[Repair], task: Task) -> list[Repair]:
        if self._settings.current.analysis.cleans_everything:
            return repairs
        known = f"{' '.join(self._names())} {self._notes(task)}".casefold()
        return [each for each in repairs if each.meant.casefold() in known]

    def _notes(self, task: Task) -> str:
        return next((_notes(each) for each in self._projects.all() if each.id == task.project_id), "")

    def _may_call(self, task: Task, sentence: Sentence) -> bool:
        """For Ollama, by the hour in which the words were said. A cloud's calls are counted by the ledger."""
        if sentence.is_direct:
            return True
        if sum(abs(sentence.at - at) < timedelta(hours=1) for at in self._calls) >= _most_calls(task):
            return False
        self._calls.append(sentence.at)
        return True

    def _reconcile(
        self, before: Task, passage: TalkPassage, read: list[ReadTask], repairs: list[Repair], service: ChatService
    ) -> Task | None:
        task = self._tasks.get(before.id)
        text = _joined(passage.said)
        if task.status not in UNSTARTED:
            return None
        known = self._intake.as_proposal(task)
        doubted = task.confidence if passage.said[0].is_direct else min(task.confidence, UNSURE)
        quoted = quoted_tasks(read, task.title, text, repaired(text, repairs))
        if not quoted:
            # A small model misses real tasks too, so one that it passed over stays, and asks.
            if doubted != task.confidence:
                self._intake.revise(task, replace(known, confidence=doubted))
            return None
        is_trusted = self._is_trusted(service)
        # A small model names some project whatever was said.
        choices = self._projects.all() if is_trusted or service.is_cloud else []
        first, *others = (_proposal(each, passage, known, choices) for each in quoted)
        around = _joined([*passage.before, *passage.said])
        is_titled = is_drawn_from(first.title, f"{around} {repaired(around, repairs)}")
        columns: dict[str, object] = {
            "title": repaired(first.title if is_titled else task.title, repairs),
            "details": first.details if is_titled else task.details,
            "tags": list(first.tags),
        }
        columns |= {"priority": first.priority, "assignee": first.assignee}
        columns |= due_columns(first.due) if first.due and not task.due else {}
        sure = None
        if is_trusted and quoted[0].standing is not TaskFirmness.FIRM:
            first = replace(first, confidence=doubted, is_doubtful=known.is_doubtful)
        elif is_trusted and task.mode is TaskMode.ASK and passage.proposal and is_as_proposed(task, passage.proposal):
            sure = confirmed(passage.proposal, quoted[0], first)
        # What the user, or a correction, changed while the model was reading stands.
        is_unchanged = (task.title, task.quotes, task.priority) == (before.title, before.quotes, before.priority)
        revised = self._intake.revise(task, sure or first, **(columns if is_unchanged else {}))
        if not first.is_doubtful:
            self._add_others(task, passage, others)
        return revised if sure else None

    def _add_others(self, task: Task, passage: TalkPassage, others: list[Proposal]) -> None:
        """More tasks in the same words, unless the detector has already split those."""
        quotes = tuple(quote for each in passage.said for quote in each.quotes)
        siblings = [each for each in self._tasks.citing([id for id, _ in quotes]) if each.id != task.id]
        if any(words in quote.text for each in siblings for quote in each.quotes for _, words in quotes):
            return
        for other in others:
            if is_drawn_from(other.title, _joined(passage.said)) and self._intake.twin(other) is None:
                self._intake.add(
                    replace(other, confidence=min(task.confidence, UNSURE), is_project_certain=False, quotes=quotes)
                )


def _most_calls(task: Task) -> int:
    return MOST_CALLS if task.confidence >= UNSURE else MOST_DOUBTFUL_CALLS


def _joined(talk: Sequence[Sentence]) -> str:
    return " ".join(each.text for each in talk)


def _talk(around: Sequence[Sentence]) -> str:
    """Dictation and commands are not part of the talk around a task."""
    return _joined([each for each in around if each.may_hold_a_task])


def _shown(lines: list[Observation], task: Task) -> list[Observation]:
    """What the model reads may end up in the task, so it gets no words of a lower origin."""
    talk = (line for line in lines if line.purpose in FOR_TASKS and not line.is_command)
    return [line for line in talk if lowest(line.origin, task.origin) is task.origin]


def _ids(lines: list[Observation]) -> list[str]:
    return [line.id for line in lines]


def _proposal(read: ReadTask, passage: TalkPassage, known: Proposal, projects: Sequence[Project]) -> Proposal:
    around = (*passage.before, *passage.said, *passage.after)
    text = _joined(around).casefold()
    # In an order to change code, a time is more often part of the work than when to do it.
    may_gain_a_time = (known.is_for_a_person or read.for_a_person) and not (known.due or known.unclear_time)
    when = read.due if may_gain_a_time and read.due and read.due.casefold() in text else ""
    dues = read_dues(likely_due(find_times(when, is_answer=True)), passage.said[0].at).dues
    assignee = plain(read.assignee or "")
    is_a_name = (
        assignee[:1].isupper() and len(assignee) > 1 and re.search(rf"\b{re.escape(assignee.casefold())}\b", text)
    )
    guessed = (
        None
        if known.project or known.is_standalone or read.for_a_person
        else next((each for each in projects if each.name == read.project), None)
    )
    return replace(
        known,
        title=as_title(read.title),
        details=plain(read.details)[:PASSAGE_CHARACTERS],
        # Its title and details may draw on any of what it read.
        origin=lowest(known.origin, *(each.origin for each in around)),
        is_doubtful=known.is_doubtful and known.confidence < WORTH_SHOWING,
        project=known.project or guessed,
        project_basis=ProjectBasis.DISCUSSED if guessed else known.project_basis,
        project_reason="The language model chose it." if guessed else known.project_reason,
        is_for_a_person=known.is_for_a_person if known.project or known.is_standalone else read.for_a_person,
        due=dues[0] if len(dues) == 1 else known.due,
        priority=read.priority,
        tags=tuple(dict.fromkeys(plain(tag).casefold()[:24] for tag in read.tags if plain(tag)))[:MOST_TAGS],
        assignee=known.assignee or (assignee if is_a_name and not known.is_project_certain else None),
    )


def _notes(project: Project) -> str:
    """The beginnings of its README and CLAUDE.md."""
    files = [*sorted(project.path.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"))[:1], project.path / "CLAUDE.md"]
    return "\n".join(
        _beginning(file) for file in files if file.is_file() and file.resolve().is_relative_to(project.path)
    )


def _beginning(file: Path) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        return plain(text.read(NOTES_CHARACTERS))
