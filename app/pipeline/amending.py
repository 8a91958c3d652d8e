"""Carries out corrections: "never mind", "I'll do that myself", "make it Friday", "also add a test"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import ProjectBasis, Task, TaskMode, as_title
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.pipeline.corrections import Correction
from autoclawd.app.pipeline.duplicates import object_of
from autoclawd.app.pipeline.finder import TaskFinder
from autoclawd.app.pipeline.follow_ups import FollowUps
from autoclawd.app.pipeline.intake import UNSTARTED, TaskIntake
from autoclawd.app.pipeline.meaning import Relation, WordRole, meaning_of
from autoclawd.app.pipeline.mentions import mentions
from autoclawd.app.pipeline.spotting import UNSURE, SpottedLine
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions

MAYBE_TAKEN_BACK = "What was said next may have taken it back."
PUT_OFF = "You said that it can wait."
UNCLEAR_CORRECTION = "You corrected it, and it is not clear how."
UNKNOWN_PROJECT = "You named another project, and it is not clear which."
_SURE = 0.9


@dataclass(frozen=True)
class Amender:
    """Changes a task as a later sentence says. Each method gives the task, or None if the sentence changed nothing."""

    tasks: TaskStore
    intake: TaskIntake
    decisions: TaskDecisions
    follow_ups: FollowUps

    def apply(self, correction: Correction, talk: Sequence[Sentence], place: int, finder: TaskFinder) -> Task | None:
        task = self.tasks.get(correction.task.id)
        sentence = talk[place]
        if not (task.status.is_open or task.runs):
            return None
        match correction.relation:
            case Relation.WITHDRAWS:
                for sibling in self.intake.siblings(task):
                    self._close(sibling, TaskStatus.WITHDRAWN, sentence)
                return self._close(task, TaskStatus.WITHDRAWN, sentence)
            case Relation.FINISHED:
                return self._tick_off(task, sentence)
            case Relation.DOUBTS:
                return self._hold(task, sentence, MAYBE_TAKEN_BACK) if task.mode is TaskMode.AUTO else None
            case Relation.DEFERS:
                return self._put_off(task, sentence)
            case Relation.CLAIMS:
                return self._hand_over(task, sentence)
            case Relation.MOVES:
                return self._move(task, sentence, finder)
            case Relation.REPLACES:
                return self._replace(
                    task, sentence, finder.describe(talk, SpottedLine(place, (place,), task.confidence))
                )
            case Relation.CORRECTS:
                return self._correct(task, sentence, correction, finder)
            case Relation.APPROVES:
                return self._approve(task, talk, place, finder)
            case Relation.COMPLETES if task.status in UNSTARTED:
                return None
        return self._continue(task, sentence, finder)

    def _close(self, task: Task, status: TaskStatus, sentence: Sentence) -> Task | None:
        if not task.status.may_become(status):
            return None
        self.tasks.amend(task.id, **_evidence(task, sentence))
        return self.decisions.close(task.id, status)

    def _tick_off(self, task: Task, sentence: Sentence) -> Task | None:
        if task.status in UNSTARTED and task.mode is not TaskMode.USER:
            # Nothing was done by a run, and nothing needs to be.
            return self._close(task, TaskStatus.WITHDRAWN, sentence)
        closed = self._close(task, TaskStatus.CANCELLED if task.status.is_active else TaskStatus.DONE, sentence)
        return self.tasks.move(task.id, TaskStatus.DONE) if closed and closed.status is TaskStatus.CANCELLED else closed

    def _revise(self, task: Task, sentence: Sentence, title: str = "", **changes: Any) -> Task:
        proposal = replace(self.intake.as_proposal(task), **_evidence(task, sentence), **changes)
        return self.intake.revise(task, proposal, title=title or task.title)

    def _hold(self, task: Task, sentence: Sentence, reason: str) -> Task | None:
        """It asks, and says why."""
        if task.status not in UNSTARTED:
            return None
        held = self._revise(task, sentence, confidence=min(task.confidence, UNSURE))
        return self.tasks.amend(task.id, reason=reason) if held.mode is TaskMode.ASK and held.project_id else held

    def _put_off(self, task: Task, sentence: Sentence) -> Task | None:
        if task.status in UNDER_WAY:
            return self._close(task, TaskStatus.CANCELLED, sentence)
        if task.status in UNSTARTED and (reading := read_dues(likely_due(find_times(sentence.text)), sentence.at)).dues:
            task = self.intake.retime(task, reading)
        return self._hold(task, sentence, PUT_OFF)

    def _hand_over(self, task: Task, sentence: Sentence) -> Task | None:
        """A person will do it, so it is a todo: theirs, if a colleague says so."""
        if task.status in UNDER_WAY:
            return self._close(task, TaskStatus.CANCELLED, sentence)
        if task.status not in UNSTARTED:
            return None
        if colleague := sentence.observation.colleague:
            task = self.tasks.amend(task.id, assignee=colleague)
            reading = read_dues(likely_due(find_times(sentence.text)), sentence.at)
            task = self.intake.retime(task, reading) if reading.dues and not task.due else task
        return self._revise(task, sentence, is_for_a_person=True)

    def _move(self, task: Task, sentence: Sentence, finder: TaskFinder) -> Task | None:
        others = {
            each.project for each in mentions(sentence.text, finder.projects) if each.project.id != task.project_id
        }
        if len(others) != 1:
            if task.status in UNDER_WAY:
                return self._close(task, TaskStatus.CANCELLED, sentence)
            return self._hold(task, sentence, UNKNOWN_PROJECT)
        placed: dict[str, Any] = {"project": others.pop(), "project_basis": ProjectBasis.NAMED, "project_reason": ""}
        if task.status in UNSTARTED:
            return self._revise(task, sentence, is_project_certain=True, **placed)
        return self._begin_again(
            task, sentence, replace(self.intake.as_proposal(task), is_project_certain=True, **placed)
        )

    def _replace(self, task: Task, sentence: Sentence, other: Proposal) -> Task | None:
        """It takes the project of the task that it replaces, unless it names one."""
        proposal = replace(other, confidence=task.confidence, is_doubtful=task.status is TaskStatus.POSSIBLE)
        proposal = replace(proposal, is_for_a_person=task.mode is TaskMode.USER, is_standalone=task.is_standalone)
        meaning = meaning_of(sentence.text)
        if meaning.lacks_object and (pointer := meaning.words_as(WordRole.IT, WordRole.THAT)):
            # "Just hide it" is about what the first was about.
            proposal = replace(proposal, title=other.title.replace(f" {pointer}", f" {object_of(task.title)}", 1))
        if other.project_basis is not ProjectBasis.NAMED and task.project_id:
            known = self.intake.as_proposal(task)
            proposal = replace(
                proposal,
                project=known.project,
                project_basis=known.project_basis,
                project_reason=known.project_reason,
                is_project_certain=known.is_project_certain,
            )
        return self._begin_again(task, sentence, proposal)

    def _begin_again(self, task: Task, sentence: Sentence, proposal: Proposal) -> Task | None:
        if not self._close(task, TaskStatus.WITHDRAWN, sentence):
            return None
        quotes = (*((quote.observation, quote.text) for quote in task.quotes), *sentence.quotes)
        return self.intake.add(replace(proposal, quotes=quotes, origin=lowest(task.origin, sentence.origin)))

    def _correct(self, task: Task, sentence: Sentence, correction: Correction, finder: TaskFinder) -> Task | None:
        others = [each for each in mentions(sentence.text, finder.projects) if each.project.id != task.project_id]
        if others and task.mode is not TaskMode.USER:
            return self._move(task, sentence, finder)
        old = correction.old and re.search(rf"(?<!\w){re.escape(correction.old)}(?!\w)", task.title, re.IGNORECASE)
        phrases = [] if old else likely_due(find_times(sentence.text, is_answer=bool(task.due or task.unclear_time)))
        if reading := read_dues(phrases, sentence.at, task.as_due):
            task = self.intake.retime(task, reading)
            is_unstarted = task.status in UNSTARTED
            return (
                self._revise(task, sentence) if is_unstarted else self.tasks.amend(task.id, **_evidence(task, sentence))
            )
        if task.status not in UNSTARTED:
            return self.follow_ups.add(task, sentence)
        if old and correction.new:
            title = task.title[: old.start()] + correction.new + task.title[old.end() :]
            return self._revise(task, sentence, as_title(title))
        # The title may now be wrong, so it shows the correction too.
        task = self._revise(task, sentence, as_title(f"{task.title} ({sentence.text.rstrip('.!')})"))
        return self._hold(task, sentence, UNCLEAR_CORRECTION)

    def _approve(self, task: Task, talk: Sequence[Sentence], place: int, finder: TaskFinder) -> Task | None:
        """ "Yes, do it" makes a request of a suggestion that was shown."""
        stating = (
            [n for n in range(place) if task.cites(talk[n].quotes[0])] if task.status is TaskStatus.PROPOSED else []
        )
        if not stating or task.mode is not TaskMode.ASK or _is_in_a_meeting(talk[place]):
            return None
        again = finder.describe(talk, SpottedLine(stating[0], (stating[0],), _SURE))
        is_certain = again.is_project_certain and again.project is not None and again.project.id == task.project_id
        return self._revise(task, talk[place], confidence=max(task.confidence, _SURE), is_project_certain=is_certain)

    def _continue(self, task: Task, sentence: Sentence, finder: TaskFinder) -> Task | None:
        meaning = meaning_of(sentence.text)
        named = [each for each in mentions(sentence.text, finder.projects) if each.is_explicit or each.aside]
        is_elsewhere = task.project_basis is ProjectBasis.NAMED and any(
            each.project.id != task.project_id for each in named
        )
        is_work_of_its_own = meaning.states_a_task > _SURE and not meaning.lacks_object and meaning.span(WordRole.DO)
        if is_work_of_its_own and (task.mode is TaskMode.USER or is_elsewhere):
            return None
        if task.status not in UNSTARTED:
            return self.follow_ups.add(task, sentence)
        if not meaning.span(WordRole.DO, WordRole.BEHAVIOUR, WordRole.FAULT) and not task.due:
            reading = read_dues(likely_due(find_times(sentence.text)), sentence.at)
            task = self.intake.retime(task, reading) if reading.dues else task
        if any(each.project.id != task.project_id for each in named) and task.mode is not TaskMode.USER:
            return self._move(task, sentence, finder)
        reason = task.reason
        task = self._revise(task, sentence)
        is_held = reason in (MAYBE_TAKEN_BACK, PUT_OFF, UNCLEAR_CORRECTION, UNKNOWN_PROJECT)
        return self.tasks.amend(task.id, reason=reason) if is_held else task


def _is_in_a_meeting(sentence: Sentence) -> bool:
    """There, "yes, do it" is said to a colleague. The owner's recognised voice is labelled even when they are alone."""
    heard = sentence.observation
    return bool(heard.speaker) and not (heard.is_owner and heard.source is Source.MICROPHONE)


def _evidence(task: Task, sentence: Sentence) -> dict[str, Any]:
    return {"quotes": sentence.quotes, "origin": lowest(task.origin, sentence.origin)}
