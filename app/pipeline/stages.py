"""Clean, analyse, create. The work comes from the database, so a crash delays it and loses none."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.observations import Observation, PipelineStage, Provenance, Source, Words
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import plain
from autoclawd.app.events import Bus, Publish, UtteranceCleaned, UtteranceHeard, UtterancesAnalysed, WorkProgressed
from autoclawd.app.loops import turns
from autoclawd.app.pipeline.analyst import AnalysisOutcome, Analyst
from autoclawd.app.pipeline.clean import clean
from autoclawd.app.pipeline.describing import DISCUSSION
from autoclawd.app.pipeline.reader_loop import ReaderLoop
from autoclawd.app.pipeline.task_timers import TaskTimers
from autoclawd.app.pipeline.vocabulary.vocabulary import Vocabulary
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore

BATCH = 200
LIVE = (Source.MICROPHONE, Source.SYSTEM_AUDIO)


class Pipeline:
    """Takes stored utterances through cleaning and analysis to tasks."""

    def __init__(
        self,
        observations: ObservationStore,
        tasks: TaskStore,
        analyst: Analyst,
        reader_loop: ReaderLoop,
        timers: TaskTimers,
        vocabulary: Vocabulary,
        bus: Bus,
        stop: threading.Event,
    ) -> None:
        self._observations = observations
        self._tasks = tasks
        self._analyst = analyst
        self._reader_loop = reader_loop
        self._timers = timers
        self._vocabulary = vocabulary
        self._bus = bus
        self._stop = stop
        # Sessions that a caller is seeing through itself, so that a long import never holds up live speech.
        self._claimed: set[str] = set()
        self._claiming = threading.Lock()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(UtteranceHeard) as alarm:
            for turn in turns(alarm, stop):
                with self._claiming:
                    pending = self._observations.pending(except_sessions=list(self._claimed), limit=BATCH)
                if pending:
                    self._follow([each for each in pending if each.session == pending[0].session])
                    turn.next_in = 0

    def take(self, batches: Iterable[Sequence[Words]], provenance: Provenance) -> list[Observation]:
        """Store words as they come, then see them through every stage."""
        stored: list[Observation] = []
        with self._claiming:
            self._claimed.add(provenance.session)
        try:
            try:
                for batch in batches:
                    stored += self._observations.add(batch, provenance)
            finally:
                # Even when a recording turns out to be damaged, what came before it counts.
                unforgotten = {each.id for each in self._observations.in_session(provenance.session)}
                self._see_through([each for each in stored if each.id in unforgotten], provenance)
        finally:
            with self._claiming:
                self._claimed.discard(provenance.session)
        return self._observations.in_session(provenance.session)

    def take_as_task(self, text: str, provenance: Provenance) -> Task:
        """Words that are a task whatever their wording, as in the Inbox's box."""
        with self._tasks.transaction():
            [heard] = self._clean(self._observations.add([Words(raw=text)], provenance))
            self._observations.mark_analysed({heard.id: "you"})
            return self._timers.start(self._analyst.order(heard).id)

    def _follow(self, pending: list[Observation]) -> None:
        """Live talk, or what a crash left over."""
        first = pending[0]
        earlier = self._observations.before(first, LIVE if first.source in LIVE else None, DISCUSSION)
        for outcome in self._analyse(earlier, self._clean(pending)):
            if outcome.passage:
                self._reader_loop.later(outcome.passage)
            if outcome.may_start:
                self._timers.start_soon(outcome.task)

    def _see_through(self, stored: list[Observation], provenance: Provenance) -> None:
        """Nothing starts until the end, by when any correction has been heard."""
        heard = self._clean(stored)
        if provenance.source is not Source.TYPED:
            self._reader_loop.clean(heard)
            heard = self._observations.in_session(provenance.session)
        outcomes = list(self._analyse([], heard))
        passages = [outcome.passage for outcome in outcomes if outcome.passage]
        for count, passage in enumerate(passages, 1):
            self._reader_loop.read(passage)
            if len(passages) > 1:
                self._bus.publish(WorkProgressed("Reading likely tasks", count / len(passages)))
        for id in dict.fromkeys(outcome.task.id for outcome in outcomes if outcome.may_start):
            self._timers.start(id)
        self._timers.send_follow_ups()

    def _clean(self, observations: list[Observation]) -> list[Observation]:
        texts = {each.id: self._cleaned(each) for each in observations}
        self._observations.mark_cleaned(texts)
        cleaned = [replace(each, text=texts[each.id], stage=PipelineStage.CLEANED) for each in observations]
        for each in cleaned:
            if each.source in LIVE:
                self._bus.publish(UtteranceCleaned(each))
        return cleaned

    def _cleaned(self, heard: Observation) -> str:
        if heard.source is Source.TYPED:
            return plain(heard.raw)
        text = clean(heard.raw, heard.language)
        # A transcript that was imported as text has no language, and keeps the spelling of whoever wrote it.
        return self._vocabulary.respelled(text) if heard.language else text

    def _analyse(self, earlier: list[Observation], new: list[Observation]) -> Iterator[AnalysisOutcome]:
        finished: dict[str, str | None] = {}
        count = 0
        for step in self._analyst.steps(earlier, new):
            if self._stop.is_set():
                raise Stopped
            finished |= step.finishes
            count += len(step.finishes)
            if step.work or len(finished) >= BATCH or (finished and count == len(new)):
                # Together, so that a crash neither loses a task nor makes it twice.
                with self._tasks.transaction():
                    outcomes = step.work() if step.work else []
                    self._observations.mark_analysed(finished)
                yield from outcomes
                self._bus.publish(UtterancesAnalysed(len(finished)))
                finished = {}
                if len(new) > BATCH:
                    self._bus.publish(WorkProgressed("Finding tasks", count / len(new)))
