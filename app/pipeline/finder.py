"""Turns talk into proposals. The detector says where tasks are; their wording says what they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from autoclawd.app.domain.hot_words import Deed
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import Basis, as_title
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due, without_times
from autoclawd.app.pipeline import wording
from autoclawd.app.pipeline.corrections import is_taken_back
from autoclawd.app.pipeline.mentions import mentions, only_one, without
from autoclawd.app.pipeline.placing import Placement, Placer
from autoclawd.app.pipeline.spotting import POSSIBLE, SHOWN, TURNS_AFTER, TURNS_BEFORE, Spot, Turn
from autoclawd.app.pipeline.talk import Sentence, conversation_before
from autoclawd.app.pipeline.wording import Work

ORDERED, FIRM, UNSURE = 1.0, 0.9, 0.7
# How far back later words can still change the detector's mind, and how much it is shown before the new ones.
REVISITED, CONTEXT = TURNS_AFTER, TURNS_AFTER + TURNS_BEFORE
DISCUSSION = 150


class Detector(Protocol):
    def spots(self, turns: Sequence[Turn], floor: float) -> list[Spot]: ...


@dataclass(frozen=True)
class Bands:
    """The confidence from which a task is kept for the digest, and from which it is shown."""

    possible: float
    shown: float

    @classmethod
    def at(cls, sensitivity: float) -> "Bands":
        shift = 1.5 - sensitivity
        return cls(POSSIBLE * shift, SHOWN * shift)


@dataclass(frozen=True)
class Finder:
    detector: Detector
    bands: Bands
    placer: Placer

    @property
    def projects(self) -> Sequence[Project]:
        return self.placer.projects

    def spots(self, talk: Sequence[Sentence], first: int) -> dict[int, Spot]:
        """By their main sentence, those at `first` or later and those just before, which have gained context."""
        places = [n for n in range(max(0, first - CONTEXT), len(talk)) if talk[n].may_hold_a_task]
        turns = [Turn(talk[n].text, talk[n].observation.speaker, talk[n].at.timestamp()) for n in places]
        found = {
            places[spot.main]: Spot(places[spot.main], tuple(places[n] for n in spot.turns), spot.confidence)
            for spot in self.detector.spots(turns, self.bands.possible)
            if places[max(spot.turns)] >= first - REVISITED
        }
        for place in (n for n in places if n >= first - REVISITED and talk[n].text):
            if talk[place].address or _is_an_order(talk[place]):
                # An order stands by itself, and the detector has no say in it.
                found = {
                    main: replace(spot, turns=tuple(n for n in spot.turns if n != place))
                    for main, spot in found.items()
                }
                found[place] = Spot(place, (place,), ORDERED)
            elif self._is_plain_work(talk[place]) and not any(place in spot.turns for spot in found.values()):
                found[place] = Spot(place, (place,), FIRM)
        return found

    def proposal(self, talk: Sequence[Sentence], spot: Spot) -> Proposal | None:
        main = talk[spot.main]
        if is_taken_back(main.text):
            return None
        proposal = self.describe(talk, spot)
        if main.address:
            return self._by_hot_word(main, proposal)
        if main.is_direct:
            # Said to us, it is always shown. Unless it was an order, it asks.
            return replace(proposal, confidence=ORDERED if _is_an_order(main) else min(spot.confidence, UNSURE))
        if wording.is_denied(main.text):
            return replace(proposal, confidence=min(spot.confidence, self.bands.possible), is_doubtful=True)
        is_doubtful = spot.confidence < self.bands.shown and not self._is_plain_work(main)
        # To run unasked, the wording has to agree with the detector.
        is_firm = _is_firm(main) and not is_doubtful
        confidence = max(spot.confidence, FIRM) if is_firm else min(spot.confidence, UNSURE)
        return replace(proposal, confidence=confidence, is_doubtful=is_doubtful)

    def describe(self, talk: Sequence[Sentence], spot: Spot) -> Proposal:
        """Work out the title, the project, the due time and who can do it."""
        main, said = talk[spot.main], [talk[place] for place in spot.turns]
        text = " ".join(sentence.text for sentence in said)
        stated = wording.statement(main.text, is_direct=main.is_direct)
        action = stated.action if stated else wording.without_lead_in(main.text)
        if wording.lacks_an_object(action):
            # "The login page is broken. We need to fix that."
            earlier = [each.text for each in said if each is not main]
            action = f"{action.rstrip('.!?')}: {wording.without_lead_in(earlier[0])}" if earlier else action

        found = mentions(main.text, self.projects) or mentions(text, self.projects)
        mention = only_one(mentions(text, [each.project for each in found]))
        work = wording.kind_of_work(action, without(text, mention.span) if mention else text)
        # "Fix the door in the shop" names the project shop, but is not about it.
        is_code = work is Work.SOFTWARE or main.is_direct
        is_named = mention is not None and (mention.is_explicit or is_code)
        is_for_a_person = work is Work.ERRAND or (
            work is Work.UNCLEAR and not is_named and not wording.may_be_code(action)
        )
        placed = Placement()
        if is_named or not (is_for_a_person or (work is Work.STANDALONE and not found)):
            earlier_talk = conversation_before(talk, spot.turns[0], DISCUSSION)
            placed = self.placer.place(action, main, earlier_talk, is_code=is_code, said=text)
        project, is_certain = placed.project, placed.is_certain
        if project and is_certain and (inner := only_one(mentions(action, [project]))) and inner.aside:
            action = _shortened(action, without(action, inner.aside))

        # In an order to change code, "every day at nine" is part of the work, unless it is a deadline.
        times = [each for each in find_times(text) if is_for_a_person or each.is_deadline or each.is_for_a_reminder]
        reading = read_dues(times := likely_due(times), main.at)
        if reading.dues:
            inner_times = [each for each in find_times(action) if any(each.text in other.text for other in times)]
            action = _shortened(action, without_times(action, inner_times))
        assignee = None if main.is_direct else wording.addressee(main.text)
        return Proposal(
            title=as_title(action),
            origin=lowest(*(sentence.origin for sentence in said)),
            project=project,
            project_basis=placed.basis,
            project_reason=placed.reason,
            is_project_certain=is_certain,
            is_for_a_person=is_for_a_person,
            is_standalone=work is Work.STANDALONE and project is None,
            priority=wording.priority(text),
            assignee=assignee,
            quotes=tuple(quote for sentence in said for quote in sentence.quotes),
        ).with_times(reading)

    def _is_plain_work(self, sentence: Sentence) -> bool:
        """Firmly put, and about a project by name, which the detector cannot tell from any other word."""
        mention = only_one(mentions(sentence.text, self.projects)) if _is_firm(sentence) else None
        return bool(
            mention and (mention.is_explicit or wording.is_about_software(without(sentence.text, mention.span)))
        )

    def _by_hot_word(self, sentence: Sentence, proposal: Proposal) -> Proposal:
        assert sentence.address
        proposal = replace(proposal, is_for_a_person=sentence.address.deed is Deed.TODO)
        if proposal.is_for_a_person:
            proposal = proposal.with_times(read_dues(likely_due(find_times(sentence.text)), sentence.at))
        if sentence.address.project is None:
            return proposal
        mention = only_one(mentions(sentence.address.project, self.projects))
        project = mention.project if mention else None
        return replace(
            proposal, project=project, project_basis=Basis.NAMED, is_project_certain=True, is_standalone=False
        )


def _is_an_order(sentence: Sentence) -> bool:
    stated = wording.statement(sentence.text, is_direct=True) if sentence.is_direct else None
    return bool(stated and not wording.lacks_an_object(stated.action))


def _is_firm(sentence: Sentence) -> bool:
    stated = wording.statement(sentence.text, is_direct=False)
    return bool(
        stated and stated.is_firm and not (wording.lacks_an_object(stated.action) or wording.is_hedged(sentence.text))
    )


def _shortened(action: str, shorter: str) -> str:
    return shorter if len(shorter.split()) > 1 else action
