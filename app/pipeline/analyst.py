"""Goes through new talk in order: commands are obeyed, corrections carried out, and tasks created."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from autoclawd.app.domain.memory import CONVERSATION_GAP
from autoclawd.app.domain.observations import Observation, Purpose
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert, plain
from autoclawd.app.pipeline.amending import Amender
from autoclawd.app.pipeline.commands import Commands
from autoclawd.app.pipeline.corrections import correction
from autoclawd.app.pipeline.finder import Finder
from autoclawd.app.pipeline.intake import Intake
from autoclawd.app.pipeline.reader import Passage
from autoclawd.app.pipeline.spotting import Spot
from autoclawd.app.pipeline.talk import Sentence, conversation_before, sentences
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

AROUND = 2


@dataclass(frozen=True)
class Outcome:
    """A task that talk made or changed. `passage` is set if the language model should read it."""

    task: Task
    may_start: bool
    passage: Passage | None = None


@dataclass(frozen=True)
class Step:
    """One sentence's work, to be done in a transaction. It is the last step of the observations in `finishes`."""

    work: Callable[[], Outcome | None] | None
    finishes: dict[str, str | None]


@dataclass(frozen=True)
class Analyst:
    finder: Callable[[], Finder]
    intake: Intake
    amender: Amender
    commands: Commands
    settings: SettingsFile

    def steps(self, earlier: Sequence[Observation], new: Sequence[Observation]) -> Iterator[Step]:
        voice, finder = self.settings.current.voice, self.finder()
        talk = list(sentences(earlier, voice))
        first = len(talk)
        talk += self.commands.recognised(list(sentences(new, voice)))
        corrections = {n for n in range(len(talk)) if talk[n].may_hold_a_task and correction(talk[n].text)}
        spots = finder.spots(talk, first)
        last_places = {id: place for place, sentence in enumerate(talk) for id, _ in sentence.quotes}
        for place in sorted({*spots, *range(first, len(talk))}):
            sentence, spot = talk[place], spots.get(place)
            if sentence.is_command:
                self.commands.obey(sentence)
            # A correction is evidence only once it has been understood as one.
            spot = spot and replace(spot, turns=tuple(n for n in spot.turns if n == place or n not in corrections))
            is_correction = place in corrections and place >= first
            by = "command" if sentence.is_command else "detector" if sentence.may_hold_a_task else None
            yield Step(
                partial(self._work, finder, talk, place, spot, is_correction) if spot or is_correction else None,
                {id: by for id, _ in sentence.quotes if last_places[id] == place >= first},
            )
        yield Step(None, {each.id: None for each in new if each.id not in last_places})
        self.commands.conclude(new)

    def order(self, heard: Observation) -> Task:
        """Words that are a task whatever their wording."""
        sentence = Sentence(text=heard.text, quotes=((heard.id, heard.text),), observation=heard, origin=heard.origin)
        proposal = self.finder().describe([sentence], Spot(0, (0,), 1.0))
        first_line, *more_lines = heard.raw.splitlines()
        if more_lines:
            heading = replace(sentence, text=plain(first_line) or sentence.text)
            proposal = replace(proposal, title=self.finder().describe([heading], Spot(0, (0,), 1.0)).title)
        details = inert(heard.raw) if more_lines or proposal.title.endswith("…") else ""
        return self.intake.insist(replace(proposal, details=details))

    def _work(
        self, finder: Finder, talk: Sequence[Sentence], place: int, spot: Spot | None, is_correction: bool
    ) -> Outcome | None:
        may_start = talk[place].observation.purpose is Purpose.RUN
        said = correction(talk[place].text) if is_correction else None
        if said and (task := self.amender.apply(said, talk, place, finder.projects)):
            log.info("Task %s: corrected, %s", task.id, task.status)
            return Outcome(task, may_start)
        proposal = finder.proposal(talk, spot) if spot else None
        if not (spot and proposal and (task := self.intake.propose(proposal))):
            return None
        log.info("Task %s: %s, %s", task.id, task.mode, task.status)
        is_new = {quote.observation for quote in task.quotes} <= {id for id, _ in proposal.quotes}
        before = list(conversation_before(talk, spot.turns[0], AROUND))[::-1]
        after = [each for each in talk[spot.turns[-1] + 1 :][:AROUND] if each.at - talk[place].at < CONVERSATION_GAP]
        said = [talk[n] for n in spot.turns]
        passage = Passage(task.id, said, _as_trusted(before, task), _as_trusted(after, task), proposal)
        return Outcome(task, may_start, passage if is_new else None)


def _as_trusted(talk: Sequence[Sentence], task: Task) -> list[Sentence]:
    """What the model reads may end up in the task, whose origin would then have to be lowered."""
    return [each for each in talk if lowest(each.origin, task.origin) is task.origin]
