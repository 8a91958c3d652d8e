"""Answers a question from what is remembered: in a model's words if there is one, and else by quoting."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from autoclawd import resources
from autoclawd.app.domain.answers import CITATION, Answer, DirectAnswer, with_citations
from autoclawd.app.domain.chat import ChatFailed, UserMessage
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.text import plain
from autoclawd.app.events import AnswerDropped, AnswerWritten, Bus, Forgotten, Publish, QuestionAsked
from autoclawd.app.loops import turns
from autoclawd.app.memory.evidence import Evidence, excerpt, gather
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.storage.answers import AnswerStore
from autoclawd.app.storage.observations import ObservationStore

log = logging.getLogger(__name__)

# More than a model is shown, since earlier spoken questions may be among them.
HITS = 30
QUOTED = 5
NOTHING = "Nothing that I remember answers that."
# What the prompt asks for when the evidence is not there.
_NOT_FOUND = "NOT FOUND"
_UNCITED = "The model cited nothing that is remembered, so this may be made up."
_OVERLOOKED = "A model can overlook an answer. Search shows the nearest passages."
_CUT_SHORT = "The model ran out of room before it had finished."


class ForgottenMeanwhile(UserError):
    """What an answer drew on was forgotten while it was being written."""

    def __init__(self) -> None:
        super().__init__("Something was forgotten while the answer was being written, so it was dropped. Ask again.")


@dataclass(frozen=True, kw_only=True)
class MemoryQuestion:
    """`spoken_as` is the id of the utterance that asked it. With a `report`, memory is not searched."""

    text: str
    origin: Origin
    find: Callable[[], list[Hit]]
    intent: Intent = Intent.MEMORY_QUESTION
    report: Callable[[], DirectAnswer] | None = None
    spoken_as: str | None = None
    id: str = field(default_factory=new_id)

    @property
    def is_ours(self) -> bool:
        """An agent's questions are its own business: they are neither shown nor kept."""
        return self.origin.may(Right.RUN)

    def unanswered(self) -> Answer:
        return Answer(id=self.id, at=now(), question=self.text, intent=self.intent)


class Answerer:
    """Gathers the evidence for a question, and writes an answer that cites it."""

    def __init__(self, answers: AnswerStore, observations: ObservationStore, chat: ChatClient, bus: Bus) -> None:
        self.answers = answers
        self._observations = observations
        self._chat = chat
        self._bus = bus
        # The pill shows one answer, so only the newest question is worth waiting for.
        self._waiting: deque[MemoryQuestion] = deque(maxlen=1)

    def later(self, question: MemoryQuestion) -> None:
        """For the pill. What needs no model is answered at once, so that it never waits behind one."""
        if not question.intent.is_report:
            self._waiting.append(question)
        self._bus.publish(QuestionAsked(question.unanswered()))
        if question.intent.is_report:
            self.answer(question)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(QuestionAsked) as alarm:
            for _ in turns(alarm, stop):
                if self._waiting:
                    # The windows have been told why.
                    with suppress(UserError):
                        self.answer(self._waiting.pop())

    def answer(self, question: MemoryQuestion) -> Answer:
        with self._bus.alarm(Forgotten) as interrupted:
            try:
                return self._answer(question, interrupted.is_set)
            except Exception as error:
                if question.is_ours:
                    self._bus.publish(AnswerDropped(question.id, explain(error)))
                raise

    def _answer(self, question: MemoryQuestion, is_stale: Callable[[], bool]) -> Answer:
        def show(answer: Answer, *, is_whole: bool = False) -> None:
            if is_stale():
                raise ForgottenMeanwhile
            if question.is_ours:
                self._bus.publish(AnswerWritten(answer, is_whole))

        answer = question.unanswered()
        show(answer)
        report = question.report() if question.report else None
        hits: Sequence[Hit] = ()
        if report is None:
            hits = question.find()
        elif question.intent is Intent.RECAP:
            # Only a recap is the better for a model's words.
            hits = report.cited
        evidence = gather(question.text, hits, self._observations, question.spoken_as)
        if report:
            answer = self._reported(answer, question.origin, report, evidence, show)
        else:
            try:
                answer = self._written(answer, question.origin, evidence, show)
            except ChatFailed as error:
                log.info("No model answered, so passages are quoted")
                answer = _quoting(answer, evidence, str(error))
        shown = [*(line.id for line in evidence.lines), *answer.sources, *filter(None, [question.spoken_as])]
        if question.is_ours and not self.answers.add(answer, list(dict.fromkeys(shown)), unless=is_stale):
            raise ForgottenMeanwhile
        show(answer, is_whole=True)
        return answer

    def _reported(
        self, answer: Answer, origin: Origin, report: DirectAnswer, evidence: Evidence, show: Callable[[Answer], None]
    ) -> Answer:
        """A report stands by itself, so a model's words replace it only if they cite what they tell of."""
        with suppress(ChatFailed):
            if (written := self._written(answer, origin, evidence, show)).sources:
                return replace(written, answer=f"{report.text.splitlines()[0]}\n{written.answer}")
        return _citing(answer, report.text, report.cited)

    def _written(self, answer: Answer, origin: Origin, evidence: Evidence, show: Callable[[Answer], None]) -> Answer:
        if not evidence.best:
            return replace(answer, answer=NOTHING)
        lines = evidence.lines
        pieces = list[str]()

        def show_more(piece: str) -> None:
            pieces.append(piece)
            text, cited = with_citations("".join(pieces), lines, is_whole=False)
            may_be_nothing = _NOT_FOUND.startswith(text.lstrip('*"`')[: len(_NOT_FOUND)])
            show(answer if may_be_nothing else _citing(answer, text, cited))

        asked = [UserMessage(evidence.quoted(answer.at))]
        prompt = resources.prompt("recap" if answer.intent is Intent.RECAP else "answer")
        reply = self._chat.turn(origin, SpendingPurpose.ANSWER, prompt, asked, on_text=show_more).reply
        text, cited = with_citations(reply.text, lines, is_whole=True)
        answer = replace(answer, model=reply.model)
        if not text:
            raise ChatFailed(f"{reply.model} wrote nothing. Try again, or choose another assistant.model.")
        if (_NOT_FOUND in text and not cited) or text.strip(".").upper() == _NOT_FOUND:
            return replace(answer, answer=NOTHING, note=_OVERLOOKED)
        return replace(_citing(answer, text, cited), note=_CUT_SHORT if reply.is_cut_short else _UNCITED * (not cited))


def _citing(answer: Answer, text: str, cited: tuple[Hit, ...]) -> Answer:
    return replace(answer, answer=text, sources=tuple(hit.id for hit in cited), passages=cited)


def _quoting(answer: Answer, evidence: Evidence, why: str) -> Answer:
    def quote(hit: Hit) -> str:
        # Brackets in what was said must not pass for a citation.
        words = CITATION.sub(r"(\1)", plain(excerpt(hit.text, answer.question)))
        return f"{hit.speaker}: “{words}”" if hit.speaker else f"“{words}”"

    # A fact often repeats the very words that it was drawn from.
    said = {hit.text for hit in evidence.best if hit.kind is HitKind.UTTERANCE}
    best = tuple(hit for hit in evidence.best if hit.kind is HitKind.UTTERANCE or hit.text not in said)[:QUOTED]
    text = "\n".join(f"{quote(hit)} [{number}]" for number, hit in enumerate(best, 1))
    return replace(_citing(answer, text, best), note=why)
