"""Carries out corrections: "never mind", "I already did that", "make it Friday", "also add a test"."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from autoclawd.app.domain.lifecycle import Status
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Basis, Mode, Task
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.pipeline.corrections import Change, Correction
from autoclawd.app.pipeline.follow_ups import FollowUps
from autoclawd.app.pipeline.intake import UNSTARTED, Intake
from autoclawd.app.pipeline.mentions import mentions, only_one
from autoclawd.app.pipeline.talk import Sentence, conversation_before
from autoclawd.app.pipeline.twins import refers_to
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.board import Board

# "That" reaches this far back.
SENTENCES_BACK, JUST_NOW = 3, timedelta(minutes=2)


class Amender:
    def __init__(self, tasks: TaskStore, intake: Intake, board: Board, follow_ups: FollowUps) -> None:
        self._tasks = tasks
        self._intake = intake
        self._board = board
        self._follow_ups = follow_ups

    def apply(
        self, correction: Correction, talk: Sequence[Sentence], place: int, projects: Sequence[Project]
    ) -> Task | None:
        """The task that it changed. With none, the sentence is ordinary talk."""
        sentence = talk[place]
        task = self._named(correction.about) if correction.about else self._just_spoken_of(correction, talk, place)
        # A video must not tick off, move or withdraw the user's own tasks.
        if task is None or (sentence.origin is Origin.OBSERVED and task.origin is not Origin.OBSERVED):
            return None
        match correction.change:
            case Change.WITHDRAW:
                for sibling in self._intake.siblings(task):
                    self._close(sibling, Status.WITHDRAWN, sentence)
                return self._close(task, Status.WITHDRAWN, sentence)
            case Change.TICK_OFF:
                return self._close(task, Status.CANCELLED if task.status.is_active else Status.DONE, sentence)
        if not (task.status.is_open or task.runs):
            return None
        if correction.change is Change.AMEND and (amended := self._amend(task, sentence, projects)):
            return amended
        if task.mode is Mode.USER and correction.change is Change.EXTEND:
            return None
        if task.status in UNSTARTED:
            return self._intake.revise(task, replace(self._intake.as_proposal(task), **_evidence(task, sentence)))
        return self._follow_ups.add(task, sentence)

    def _named(self, words: str) -> Task | None:
        found = [id for id, title in self._tasks.titles().items() if refers_to(words, title)]
        return self._tasks.get(found[0]) if len(found) == 1 else None

    def _just_spoken_of(self, correction: Correction, talk: Sequence[Sentence], place: int) -> Task | None:
        sentence = talk[place]
        for earlier in conversation_before(talk, place, SENTENCES_BACK):
            citing = self._tasks.citing([id for id, _ in earlier.quotes])
            if citing and sentence.at - earlier.at < JUST_NOW:
                # Someone else's "never mind" is about something of their own.
                is_theirs = earlier.observation.speaker == sentence.observation.speaker
                return citing[0] if is_theirs or correction.change is not Change.WITHDRAW else None
        is_live = sentence.observation.source is not Source.FILE
        if is_live and (sentence.is_direct or correction.change is Change.EXTEND):
            task = self._tasks.last_changed()
            return task if task and now() - task.updated_at < JUST_NOW else None
        return None

    def _close(self, task: Task, status: Status, sentence: Sentence) -> Task | None:
        if not task.status.may_become(status):
            return None
        self._tasks.amend(task.id, **_evidence(task, sentence))
        closed = self._board.close(task.id, status)
        is_ticked_off = status is Status.CANCELLED
        return self._tasks.move(task.id, Status.DONE) if is_ticked_off else closed

    def _amend(self, task: Task, sentence: Sentence, projects: Sequence[Project]) -> Task | None:
        evidence = _evidence(task, sentence)
        mention = only_one(mentions(sentence.text, projects))
        if reading := read_dues(
            likely_due(find_times(sentence.text, is_answer=bool(task.due))), sentence.at, task.as_due
        ):
            task = self._intake.retime(task, reading)
        if task.status not in UNSTARTED:
            return self._tasks.amend(task.id, **evidence) if reading else None
        proposal = replace(self._intake.as_proposal(task), **evidence)
        if mention:
            proposal = replace(proposal, project=mention.project, project_basis=Basis.NAMED, is_project_certain=True)
        return self._intake.revise(task, proposal)


def _evidence(task: Task, sentence: Sentence) -> dict[str, Any]:
    return {"quotes": sentence.quotes, "origin": lowest(task.origin, sentence.origin)}
