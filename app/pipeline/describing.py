"""Works out what a spotted task is: its title, its project, its due time, and who can do it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import Priority, as_title
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import TimePhrase, find_times, likely_due, without_times
from autoclawd.app.pipeline.meaning import Meaning, SpeechAct, WordRole, WordSpan, WorkKind, meaning_of
from autoclawd.app.pipeline.meaning.titles import TitledAction, actions, command
from autoclawd.app.pipeline.mentions import Naming, mentions, only_one, without
from autoclawd.app.pipeline.placing import Placement, ProjectPlacer
from autoclawd.app.pipeline.spotting import SpottedLine
from autoclawd.app.pipeline.talk import Sentence, conversation_before

DISCUSSION = 150
# In log-odds: what a project's name adds to the chance that words are work on code, and how far its words move it.
NAMED_OUTRIGHT = 4.0
NAMED = 2.0
FAMILIAR = 3.0
UNFAMILIAR = -2.0
_SURELY_CODE = 0.75
# In log-odds. Whoever tells AutoClawd to do something seldom means that they will do it themselves.
_ASKED_OF_US = 1.5


@dataclass(frozen=True)
class TaskDescriber:
    """Puts the model's reading together with what is known of the user's projects."""

    placer: ProjectPlacer

    def evidence(self, text: str) -> float:
        """The log-odds that these words gain, or lose, as work on one of the user's projects."""
        projects = self.placer.projects
        naming = self._naming(text)
        if naming >= Naming.PLACE:
            return NAMED_OUTRIGHT if naming is Naming.EXPLICIT else NAMED
        meaning = meaning_of(text)
        work = " ".join(text[slice(*each.span)] for each in actions(meaning)) if not meaning.lacks_object else ""
        in_hand = [project for project in projects if project.is_pinned] or projects
        familiarity = max((self.placer.familiarity(work or text, project) for project in in_hand), default=0)
        if not 0 < familiarity < 1:
            # With no index there is no evidence either way.
            return familiarity * FAMILIAR
        return min(max(math.log(familiarity / (1 - familiarity)), UNFAMILIAR), FAMILIAR)

    def describe(self, talk: Sequence[Sentence], spot: SpottedLine) -> Proposal:
        main = talk[spot.main]
        said = [talk[place] for place in spot.turns]
        meaning = meaning_of(main.text)
        description = _description(talk, spot)
        whole = meaning_of(f"{description.text} {main.text}") if description and meaning.lacks_object else meaning
        work, is_surely_code = self._work(whole, is_direct=main.is_direct)

        is_for_a_person = work in (WorkKind.ERRAND, WorkKind.OWN_STEP)
        phrases = find_times(main.text)
        action = _main_action(meaning)
        action = _with_its_timing(action, phrases) if action and work is WorkKind.CODE else action
        title = command(meaning, action, description)

        text = " ".join(sentence.text for sentence in said)
        placed = Placement()
        if work is WorkKind.CODE or any(each.is_explicit for each in mentions(text, self.placer.projects)):
            earlier = conversation_before(talk, spot.turns[0], DISCUSSION)
            is_code = work is WorkKind.CODE and (is_surely_code or main.is_direct)
            placed = self.placer.place(title, main, earlier, is_code=is_code, said=text)
        if placed.project and placed.is_certain:
            title = without_the_project(title, placed.project)

        times = likely_due([each for each in phrases if is_for_a_person or _is_due(each, action)])
        reading = read_dues(times, main.at)
        if reading.dues:
            repeated = [each for each in find_times(title) if any(each.text in other.text for other in times)]
            title = _shortened(title, without_times(title, repeated))
        return Proposal(
            title=as_title(title),
            origin=lowest(*(sentence.origin for sentence in said)),
            project=placed.project,
            project_basis=placed.basis,
            project_reason=placed.reason,
            is_project_certain=placed.is_certain,
            is_for_a_person=is_for_a_person,
            is_standalone=work is WorkKind.STANDALONE and placed.project is None,
            priority=meaning.priority if meaning.states_a_task > 0.5 else Priority.NORMAL,
            assignee=_assignee(main, meaning),
            quotes=tuple(quote for sentence in said for quote in sentence.quotes),
        ).with_times(reading)

    def _naming(self, text: str) -> Naming:
        """A name that is not said as the place of the work may be its subject, or ordinary words."""
        places = (each for each in mentions(text, self.placer.projects) if each.is_explicit or each.aside)
        return max((each.naming for each in places), default=Naming.WORDS)

    def _work(self, meaning: Meaning, *, is_direct: bool) -> tuple[WorkKind, bool]:
        """Also whether it is surely code. Only an outright name can turn an errand into it: a shop has a door too."""
        chance = min(max(meaning.chance_of_work(WorkKind.CODE), 1e-4), 1 - 1e-4)
        evidence = self.evidence(meaning.text) if 0.005 < chance < 0.95 else 0
        is_loosely_named = Naming.PLACE <= self._naming(meaning.text) < Naming.EXPLICIT
        if is_loosely_named or meaning.work is WorkKind.OWN_STEP:
            evidence = min(evidence, NAMED) / 2
        if is_direct and meaning.work is WorkKind.OWN_STEP:
            evidence += _ASKED_OF_US
        odds = chance / (1 - chance) * math.exp(evidence)
        return WorkKind.CODE if odds > 1 else meaning.work, odds / (1 + odds) >= _SURELY_CODE


def without_the_project(title: str, project: Project) -> str:
    mention = only_one(mentions(title, [project]))
    if mention and mention.aside:
        return _shortened(title, without(title, mention.aside))
    if mention is None:
        return title
    name = re.escape(title[slice(*mention.span)])
    return re.sub(rf" in (?:the|our) {name} (?:project|repo) ", " ", title)


def _description(talk: Sequence[Sentence], spot: SpottedLine) -> Meaning | None:
    """Of the sentences before the request, the first that tells of a fault, or else the last."""
    before = [meaning_of(talk[place].text) for place in spot.turns if place < spot.main]
    faults = [each for each in before if each.span(WordRole.FAULT)]
    whole = [each for each in faults if each.span(WordRole.TOPIC)]
    return next(iter(whole or faults or before[-1:]), None)


def _main_action(meaning: Meaning) -> TitledAction | None:
    """Words that were made a task whatever their wording, such as "milk", are their own title."""
    if (
        meaning.act in (SpeechAct.BUG_REPORT, SpeechAct.QUESTION, SpeechAct.REMARK, SpeechAct.RETRACTION)
        and meaning.states_a_task < 0.1
    ):
        return None
    found = actions(meaning)
    # Those that stand alone have been parted by now, so the rest are one piece of work.
    return replace(found[0], span=WordSpan(found[0].span.start, found[-1].span.end)) if found else None


def _with_its_timing(action: TitledAction, phrases: Sequence[TimePhrase]) -> TitledAction:
    """Work on code is due on a day, or by a time. After it, "in ten minutes" and "at three" say what the code does."""
    for phrase in phrases:
        is_next = action.span.start < phrase.start <= action.span.end + 1 and phrase.end > action.span.end
        is_timing = phrase.lead == "at" or phrase.has("every", "from_now")
        if is_next and is_timing and not phrase.is_for_a_reminder:
            action = replace(action, span=WordSpan(action.span.start, phrase.end))
    return action


def _is_due(phrase: TimePhrase, action: TitledAction | None) -> bool:
    """In "make the session expire in ten minutes", the time is part of the work."""
    is_part_of_the_work = action is None or action.span.start <= phrase.start < action.span.end
    return phrase.is_for_a_reminder or not is_part_of_the_work


def _assignee(sentence: Sentence, meaning: Meaning) -> str | None:
    name = meaning.words_as(WordRole.WHO)
    return name if name[:1].isupper() and not sentence.is_direct else None


def _shortened(title: str, shorter: str) -> str:
    return shorter if len(shorter.split()) > 1 else title
