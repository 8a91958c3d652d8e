"""Goes through new talk in order: commands are obeyed, corrections carried out, and tasks created."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from autoclawd.app.domain.memory import CONVERSATION_GAP
from autoclawd.app.domain.observations import Observation, UtterancePurpose
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert, plain
from autoclawd.app.pipeline.afterthoughts import parted
from autoclawd.app.pipeline.amending import Amender
from autoclawd.app.pipeline.assignees import assigned
from autoclawd.app.pipeline.corrections import SENTENCES_BACK, Correction, read_correction
from autoclawd.app.pipeline.finder import REVISITED, TaskFinder
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.pipeline.meaning import Relation, SpeechAct, meaning_of
from autoclawd.app.pipeline.pauses import MOST_PARTS, joined
from autoclawd.app.pipeline.reader import TalkPassage
from autoclawd.app.pipeline.spotting import SpottedLine
from autoclawd.app.pipeline.talk import Sentence, conversation_before, sentences
from autoclawd.app.pipeline.voice_commands import VoiceCommands
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

log = logging.getLogger(__name__)

AROUND = 2


@dataclass(frozen=True)
class AnalysisOutcome:
    """A task that talk made or changed. `passage` is set if the language model should read it."""

    task: Task
    may_start: bool
    passage: TalkPassage | None = None


@dataclass(frozen=True)
class AnalysisStep:
    """One sentence's work, to be done in a transaction. It is the last step of the observations in `finishes`."""

    work: Callable[[], list[AnalysisOutcome]] | None
    finishes: dict[str, str | None]


@dataclass(frozen=True)
class Analyst:
    """Decides what each new sentence does."""

    finder: Callable[[], TaskFinder]
    tasks: TaskStore
    intake: TaskIntake
    amender: Amender
    commands: VoiceCommands
    settings: SettingsFile

    def steps(self, earlier: Sequence[Observation], new: Sequence[Observation]) -> Iterator[AnalysisStep]:
        """Each step is worked out once the one before it is done, so the model is seldom run under the write lock."""
        finder = self.finder()
        said = self.commands.recognised(list(sentences(new, self.settings.current.voice)))
        # Held until the end, so that a long transcript's sentences are read once and not at each stage.
        _meanings = [meaning_of(sentence.text) for sentence in said if sentence.may_hold_a_task]
        talk, first = self._talk(earlier, said)
        owner_names = self.settings.current.voice.owner_names
        spots = finder.spots(talk, first)
        describing = {place for spot in spots.values() for place in spot.turns if place != spot.main}
        last_places = {id: place for place, sentence in enumerate(talk) for id, _ in sentence.quotes}
        new_ids, last_task = {each.id for each in new}, first - 1
        for place in sorted({*spots, *range(first, len(talk))}):
            sentence, spot = talk[place], spots.get(place)
            if sentence.is_command:
                self.commands.obey(sentence)
            stands_alone = sentence.address or (spot and len(spot.turns) > 1 and len(sentence.quotes) == 1)
            may_correct = place >= first and sentence.may_hold_a_task and not stands_alone
            may_follow = place - last_task <= SENTENCES_BACK
            correction = read_correction(self.tasks, talk, place, may_follow=may_follow) if may_correct else None
            last_task = max(place, last_task) if correction or spot else last_task
            if correction and place in describing and correction.relation is Relation.CONTINUES:
                correction = None
            proposals = [assigned(each, sentence, owner_names) for each in finder.proposals(talk, spot)] if spot else []
            by = "command" if sentence.is_command else "detector" if sentence.may_hold_a_task else None
            yield AnalysisStep(
                partial(self._work, finder, talk, place, correction, spot, proposals) if correction or spot else None,
                {id: by for id, _ in sentence.quotes if last_places[id] == place and id in new_ids},
            )
        yield AnalysisStep(None, {each.id: None for each in new if each.id not in last_places})
        self.commands.conclude(new)

    def proposals(self, heard: Observation) -> list[Proposal]:
        """What these words ask for when taken by themselves. Nothing is stored or obeyed."""
        finder = self.finder()
        talk, _ = self._talk([], self.commands.recognised(list(sentences([heard], self.settings.current.voice))))
        spots = finder.spots(talk, 0)
        return [proposal for place in sorted(spots) for proposal in finder.proposals(talk, spots[place])]

    def order(self, heard: Observation) -> Task:
        """Words that are a task whatever their wording."""
        sentence = Sentence(text=heard.text, quotes=((heard.id, heard.text),), observation=heard, origin=heard.origin)
        proposal = self.finder().describe([sentence], SpottedLine(0, (0,), 1.0))
        first_line, *more_lines = heard.raw.splitlines()
        if more_lines:
            heading = replace(sentence, text=plain(first_line) or sentence.text)
            proposal = replace(proposal, title=self.finder().describe([heading], SpottedLine(0, (0,), 1.0)).title)
        details = inert(heard.raw) if more_lines or proposal.title.endswith("…") else ""
        return self.intake.insist(replace(proposal, details=details))

    def _talk(self, earlier: Sequence[Observation], new: list[Sentence]) -> tuple[list[Sentence], int]:
        """The sentences, and the place of the first that has new words in it."""
        known = list(sentences(earlier, self.settings.current.voice))
        settled = max(0, len(known) - REVISITED - MOST_PARTS)
        talk = known[:settled] + parted(joined(known[settled:] + new))
        new_ids = {sentence.quotes[-1][0] for sentence in new if sentence.quotes}
        is_new = (any(id in new_ids for id, _ in sentence.quotes) for sentence in talk)
        return talk, next((place for place, each in enumerate(is_new) if each), len(talk))

    def _work(
        self,
        finder: TaskFinder,
        talk: Sequence[Sentence],
        place: int,
        correction: Correction | None,
        spot: SpottedLine | None,
        proposals: list[Proposal],
    ) -> list[AnalysisOutcome]:
        may_start = talk[place].observation.purpose is UtterancePurpose.RUN
        if correction and (task := self.amender.apply(correction, talk, place, finder)):
            log.info("Task %s: %s, %s", task.id, correction.relation, task.status)
            return [AnalysisOutcome(task, may_start)]
        outcomes = []
        for proposal in proposals:
            if spot and (task := self.intake.propose(proposal)):
                log.info("Task %s: %s, %s", task.id, task.mode, task.status)
                is_new = {quote.observation for quote in task.quotes} <= {id for id, _ in proposal.quotes}
                is_readable = is_new and len(proposals) == 1 and not talk[place].is_for_the_digest
                outcomes.append(
                    AnalysisOutcome(task, may_start, _passage(task, proposal, talk, spot) if is_readable else None)
                )
        return outcomes


def _passage(task: Task, proposal: Proposal, talk: Sequence[Sentence], spot: SpottedLine) -> TalkPassage:
    before = list(conversation_before(talk, spot.turns[0], AROUND))[::-1]
    after = [each for each in talk[spot.main + 1 :][:AROUND] if each.at - talk[spot.main].at < CONVERSATION_GAP]
    # What someone says that they will do is not the language model's to start.
    is_claimed = meaning_of(talk[spot.main].text).act is SpeechAct.COMMITMENT
    said = [talk[place] for place in spot.turns]
    return TalkPassage(
        task.id, said, _as_trusted(before, task), _as_trusted(after, task), None if is_claimed else proposal
    )


def _as_trusted(talk: Sequence[Sentence], task: Task) -> list[Sentence]:
    """What the model reads may end up in the task, whose origin would then have to be lowered."""
    return [each for each in talk if lowest(each.origin, task.origin) is task.origin]
