"""Turns talk into proposals: which spans of it are tasks, and how sure each is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import ProjectBasis
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.domain.times.values import DueReading
from autoclawd.app.pipeline.describing import TaskDescriber
from autoclawd.app.pipeline.holds import with_whole_holds
from autoclawd.app.pipeline.meaning import (
    Meaning,
    SpeechAct,
    WordRole,
    WorkKind,
    intent_of,
    meaning_of,
)
from autoclawd.app.pipeline.meaning.titles import opening_clause
from autoclawd.app.pipeline.mentions import mentions, only_one
from autoclawd.app.pipeline.placing import ProjectPlacer
from autoclawd.app.pipeline.splitting import separate_requests
from autoclawd.app.pipeline.spotting import POSSIBLE, SHOWN, TURNS_AFTER, TURNS_BEFORE, UNSURE, SpottedLine, TalkTurn
from autoclawd.app.pipeline.talk import Sentence

ORDERED = 1.0
# How far back later words can still change the detector's mind, and how much it is shown before the new ones.
REVISITED = TURNS_AFTER
CONTEXT = TURNS_AFTER + TURNS_BEFORE
_MAYBE = 0.12
_MAYBE_IF_NAMED = 0.33
_LIKELY = 0.5
_PLAIN_JOB = 0.95
# "Rename that variable" is said to someone who can see the screen. In a longer title, "that" may begin a clause.
_POINTING = re.compile(r"\w+ (?:this|that|these|those)(?: \S+){1,4}")
# These say too little to be done by anyone who cannot, however plain the job.
_ONLY_POINTING = re.compile(r"\w+ (?:(?:this|these)(?: \S+){1,4}|(?:that|those) \S+(?: (?:in)?to \S+)?)")


class Detector(Protocol):
    """Anything that can find the lines of talk that hold tasks."""

    def spots(self, turns: Sequence[TalkTurn], floor: float, evidence: Callable[[str], float]) -> list[SpottedLine]: ...


@dataclass(frozen=True)
class ConfidenceBands:
    """The confidence from which a task is kept for the digest, and from which it is shown."""

    possible: float
    shown: float

    @classmethod
    def at(cls, sensitivity: float) -> "ConfidenceBands":
        shift = 1.5 - sensitivity
        return cls(POSSIBLE * shift, SHOWN * shift)


@dataclass(frozen=True)
class TaskFinder:
    """Overheard talk is the detector's to judge. Words that were said to AutoClawd need only be worded as a task."""

    detector: Detector
    bands: ConfidenceBands
    placer: ProjectPlacer

    @property
    def projects(self) -> Sequence[Project]:
        return self.placer.projects

    def spots(self, talk: Sequence[Sentence], first: int) -> dict[int, SpottedLine]:
        """By their main sentence, those at `first` or later and those just before, which have gained context."""
        places = [n for n in range(max(0, first - CONTEXT), len(talk)) if talk[n].may_hold_a_task and talk[n].text]
        turns = [talk[n].as_turn() for n in places]
        found: dict[int, SpottedLine] = {}
        for spot in self.detector.spots(turns, 0, TaskDescriber(self.placer).evidence):
            main = places[spot.main]
            spot = SpottedLine(main, tuple(places[n] for n in spot.turns), spot.confidence)
            if main >= first - REVISITED and (spot := _as_said(talk, spot)).confidence >= self.bands.possible:
                found[main] = spot
        return with_whole_holds(talk, found)

    def proposals(self, talk: Sequence[Sentence], spot: SpottedLine) -> list[Proposal]:
        """More than one if a sentence asks for several things."""
        main = talk[spot.main]
        whole = self.describe(talk, spot)
        if main.address:
            return [self._by_hot_word(main, whole)]
        parts = [self._describe_part(talk, spot, part, whole) for part in separate_requests(main, self.projects)]
        if main.is_held and len({(each.is_for_a_person, each.project) for each in parts}) == 1:
            parts = []
        found = filter(None, (self._judged(main, spot, proposal) for proposal in parts or [whole]))
        return [_for_the_digest(proposal) if main.is_for_the_digest else proposal for proposal in found]

    def describe(self, talk: Sequence[Sentence], spot: SpottedLine) -> Proposal:
        return TaskDescriber(self.placer).describe(talk, spot)

    def _describe_part(self, talk: Sequence[Sentence], spot: SpottedLine, part: Sentence, whole: Proposal) -> Proposal:
        """The project, or the person, that the sentence names once is every part's."""
        turns = spot.turns if talk[spot.main].text.startswith(part.text) else (spot.main,)
        proposal = self.describe([*talk[: spot.main], part, *talk[spot.main + 1 :]], replace(spot, turns=turns))
        proposal = replace(proposal, assignee=proposal.assignee or whole.assignee)
        is_unplaced = not (
            proposal.is_for_a_person or proposal.is_standalone or proposal.project_basis is ProjectBasis.NAMED
        )
        if not (is_unplaced and whole.project_basis is ProjectBasis.NAMED):
            return proposal
        placed = {"project": whole.project, "is_project_certain": whole.is_project_certain, "project_reason": ""}
        return replace(proposal, project_basis=ProjectBasis.NAMED, **placed)  # type: ignore[arg-type]

    def _judged(self, main: Sentence, spot: SpottedLine, proposal: Proposal) -> Proposal | None:
        meaning = meaning_of(main.text)
        confidence = spot.confidence
        is_doubtful = confidence < self.bands.shown
        if meaning.lacks_object and len(spot.turns) == 1 and not meaning.span(WordRole.TOPIC, WordRole.FAULT):
            # "Fix that", and nothing says what.
            if not (main.is_direct or proposal.due or opening_clause(meaning)):
                return None
            confidence = min(confidence, UNSURE)
        if len(spot.turns) == 1 and not main.is_direct and _may_be_at_the_keyboard(meaning, proposal):
            confidence = min(confidence, UNSURE)
        if meaning.act is SpeechAct.BUG_REPORT and not main.is_direct:
            # Nobody has asked for anything, so it interrupts only if it is plainly about a project.
            is_doubtful = is_doubtful or not (proposal.project and proposal.is_project_certain)
        return replace(proposal, confidence=confidence, is_doubtful=is_doubtful)

    def _by_hot_word(self, sentence: Sentence, proposal: Proposal) -> Proposal:
        assert sentence.address
        proposal = replace(proposal, is_for_a_person=sentence.address.command is VoiceCommand.TODO)
        if proposal.is_for_a_person:
            proposal = proposal.with_times(read_dues(likely_due(find_times(sentence.text)), sentence.at))
        if sentence.address.project is None:
            return proposal
        mention = only_one(mentions(sentence.address.project, self.projects))
        project = mention.project if mention else None
        return replace(
            proposal, project=project, project_basis=ProjectBasis.NAMED, is_project_certain=True, is_standalone=False
        )


def _for_the_digest(proposal: Proposal) -> Proposal:
    """A time that has long gone is no due time, nor worth a question."""
    dues = tuple(due for due in (proposal.due, *proposal.more_dues) if due and due.at > now())
    return replace(proposal.with_times(DueReading(dues)), is_doubtful=True)


def _as_said(talk: Sequence[Sentence], spot: SpottedLine) -> SpottedLine:
    """An order is a task whatever its score. Other work that is said to AutoClawd is at least shown."""
    sentence = talk[spot.main]
    if sentence.address:
        return SpottedLine(spot.main, (spot.main,), ORDERED)
    if not sentence.is_direct:
        return spot
    meaning = meaning_of(sentence.text)
    is_work = intent_of(sentence.text) is Intent.WORK
    if meaning.chance(SpeechAct.REQUEST) > _LIKELY or (is_work and meaning.act is SpeechAct.GUIDANCE):
        # Lower-ranking words may describe it, but must not hold the order back.
        turns = tuple(n for n in spot.turns if talk[n].is_direct or meaning.lacks_object)
        return SpottedLine(spot.main, turns, ORDERED)
    is_shown = is_work and meaning.states_a_task + meaning.chance(SpeechAct.BUG_REPORT) > _LIKELY
    return replace(spot, confidence=UNSURE if is_shown else min(spot.confidence, UNSURE))


def _may_be_at_the_keyboard(meaning: Meaning, proposal: Proposal) -> bool:
    """A slight job, said with any sign that the speaker or their neighbour is about to do it."""
    if _ONLY_POINTING.fullmatch(proposal.title):
        return True
    # People seldom name the project to say what they are about to type.
    least = _MAYBE_IF_NAMED if proposal.project_basis is ProjectBasis.NAMED else _MAYBE
    is_their_own = (
        meaning.chance_of_work(WorkKind.OWN_STEP) > least
        or meaning.chance(SpeechAct.NARRATION, SpeechAct.GUIDANCE) > _MAYBE
    )
    return meaning.names_a_job < _PLAIN_JOB and (is_their_own or bool(_POINTING.fullmatch(proposal.title)))
