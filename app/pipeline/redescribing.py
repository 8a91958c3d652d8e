"""Carries a correction of a line in the Timeline over to the tasks that the line states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.tasks import ProjectBasis, Quote, Task, as_title
from autoclawd.app.domain.times.values import DueReading
from autoclawd.app.pipeline.finder import TaskFinder
from autoclawd.app.pipeline.intake import UNSTARTED, TaskIntake
from autoclawd.app.pipeline.spotting import SpottedLine
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore


@dataclass(frozen=True)
class Redescriber:
    """A task is described from its words before and after. Only what differs is changed, so other edits stay."""

    tasks: TaskStore
    observations: ObservationStore
    intake: TaskIntake
    finder: Callable[[], TaskFinder]

    def follow(self, line: Observation, corrected: str) -> None:
        """`line` is as it was. A task that has started keeps the words that it was given."""
        with self.tasks.transaction():
            for task in self.tasks.citing([line.id]):
                if task.status in UNSTARTED and not task.recipe:
                    self._correct(task, line, corrected)

    def _correct(self, task: Task, line: Observation, corrected: str) -> None:
        [quote] = [each for each in task.quotes if each.observation == line.id]
        words = corrected_share(line.text, corrected, quote.text)
        if words == quote.text:
            return
        quotes = [replace(each, text=words) if each is quote else each for each in task.quotes]
        main = max(range(len(quotes)), key=lambda place: _likeness(task.quotes[place].text, task.title))
        before, after = self._described(task, task.quotes, main), self._described(task, quotes, main)
        task = self.tasks.requote(task.id, line.id, words)
        columns: dict[str, Any] = {} if after.title == before.title else {"title": after.title}
        if (reading := _times_of(after)) != _times_of(before) and not task.is_question:
            task = self.intake.retime(task, reading)
        if task.details and " ".join(task.details.split()) == quote.text:
            columns["details"] = words
        proposal = self.intake.as_proposal(task)
        is_moved = after.project != before.project and task.project_basis is not ProjectBasis.CHOSEN
        if is_moved:
            proposal = replace(
                proposal,
                project=after.project,
                project_basis=after.project_basis,
                project_reason=after.project_reason,
                is_project_certain=after.is_project_certain,
            )
        is_of_another_kind = after.is_for_a_person != before.is_for_a_person and not task.is_question
        if is_of_another_kind:
            proposal = replace(proposal, is_for_a_person=after.is_for_a_person, is_standalone=after.is_standalone)
        if is_moved or is_of_another_kind:
            self.intake.revise(task, proposal, **columns)
        else:
            self.tasks.amend(task.id, **columns)

    def _described(self, task: Task, quotes: Sequence[Quote], main: int) -> Proposal:
        talk = [
            Sentence(
                text=quote.text,
                quotes=((quote.observation, quote.text),),
                observation=self.observations.get(quote.observation),
                origin=quote.origin,
            )
            for quote in quotes
        ]
        proposal = self.finder().describe(talk, SpottedLine(main, tuple(range(len(talk))), 1.0))
        if task.is_question:
            return replace(proposal, title=f"{as_title(' '.join(quote.text for quote in quotes))}?")
        return proposal


def corrected_share(line: str, corrected: str, share: str) -> str:
    """What has become of some of a line's words. A line may state two tasks, or begin with the wake phrase."""
    old = line.replace("’", "'").split()
    new = corrected.split()
    own = share.replace("’", "'").split()
    blocks = [each for each in SequenceMatcher(None, old, own, autojunk=False).get_matching_blocks() if each.size]
    whole = next((start for start in range(len(old)) if old[start : start + len(own)] == own), None)
    if whole is None and not blocks:
        return corrected
    first, last = (blocks[0].a, blocks[-1].a + blocks[-1].size) if whole is None else (whole, whole + len(own))
    kept: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change == "equal":
            kept += new[new_start + max(0, first - start) : new_start + max(0, min(end, last) - start)]
        elif (start < last and first < end) or (start == end and (first <= start < last or start == last == len(old))):
            kept += new[new_start:new_end]
    return " ".join(kept) or share


def _times_of(proposal: Proposal) -> DueReading:
    """A second due time has a task of its own, and a correction makes none."""
    return DueReading((proposal.due,) if proposal.due else (), proposal.unclear_time)


def _likeness(words: str, title: str) -> float:
    return SequenceMatcher(None, words.casefold().split(), title.casefold().split()).ratio()
