"""Whatever is said to AutoClawd gets a reply: an answer, what became of it, or that it was not understood."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta

from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.hot_words import OPEN_TO_ANYONE, VoiceCommand
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import FOR_TASKS, Observation, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.events import Publish, Replied
from autoclawd.app.hearing.attention import AWAKE
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.memory.answering import Answerer, MemoryQuestion
from autoclawd.app.pipeline.questions import is_question
from autoclawd.app.pipeline.replies import phrases
from autoclawd.app.pipeline.replies.code_questions import CodeQuestions
from autoclawd.app.pipeline.replies.orders import TaskNotShown, TaskOrders
from autoclawd.app.pipeline.replies.questions import QuestionRouter
from autoclawd.app.pipeline.replies.recognition import IntentRecogniser
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

# Older words were left over by a crash. They are dated from their start, and a hold may last two minutes.
WORDS_KEEP = timedelta(minutes=3)

NOT_UNDERSTOOD = (
    "I did not understand that. Give me a task, or ask about your list, your day, what was said or your code."
)
NOTED = "I found no task or question in that, so I only noted it."
ONLY_WRITING = "I am only writing down what is said at the moment, so I made no task."
MAY_BE_THE_SPEAKERS = "Something is playing, so I cannot tell that it was you. Hold push-to-talk and say it again."
_SAY_IT_AGAIN = "Say it again in a longer sentence, or hold push-to-talk."
NOT_RECOGNISED = {
    VoiceMatch.BRIEF: f"That was too short for me to be sure that it was you. {_SAY_IT_AGAIN}",
    VoiceMatch.UNSURE: f"I am not sure that it was you. {_SAY_IT_AGAIN}",
    VoiceMatch.OTHER: "That is not the voice that I know, so I did nothing. If it was you, hold push-to-talk.",
    VoiceMatch.UNCHECKED: "I cannot check voices at the moment, so I did nothing. Hold push-to-talk and say it again.",
}
NO_PILL = "Which task? Reply to its message with run, apply, undo or dismiss."


@dataclass(frozen=True, kw_only=True)
class Replier:
    """Live speech is answered on the pill. Whoever brings other words collects their replies."""

    recognition: IntentRecogniser
    questions: QuestionRouter
    code_questions: CodeQuestions
    orders: TaskOrders
    answerer: Answerer
    observations: ObservationStore
    tasks: TaskStore
    settings: SettingsFile
    publish: Publish
    _collected: dict[str, list[Replied]] = field(default_factory=dict)
    _answered: set[str] = field(default_factory=set)

    @contextmanager
    def collected(self, session: str) -> Iterator[list[Replied]]:
        """The replies to a session's words are put in this list, and not on the pill."""
        try:
            yield self._collected.setdefault(session, [])
        finally:
            del self._collected[session]

    def reply(self, sentence: Sentence) -> None:
        """To a sentence that has an intent, or that follows a hot word for asking."""
        heard = sentence.observation
        intent = sentence.intent
        if not sentence.is_direct or self._is_stale(heard):
            return
        self._answered.add(heard.id)
        first_half = self.recognition.first_half(sentence)
        self.observations.mark_analysed({id: "command" for id, _ in first_half})
        try:
            # With no project to read, only memory can know.
            if intent is Intent.CODE_QUESTION and self.questions.projects.all():
                task = self.code_questions.ask(replace(sentence, quotes=(*first_half, *sentence.quotes)))
                self.say(heard, _reading(task), intent, task)
            elif intent and intent.is_order:
                self._carry_out(sentence, intent)
            else:
                project = sentence.address.project if sentence.address else None
                asked = self.questions.of(sentence.text, sentence.origin, intent, project=project, spoken_as=heard.id)
                self._answer(heard, asked)
        except UserError as error:
            self.say(heard, str(error), intent or Intent.OTHER)

    def conclude(self, heard: Sequence[Observation]) -> None:
        """Once words have been analysed, reply to those that are still without a reply."""
        for each in heard:
            if each.id in self._answered:
                self._answered.discard(each.id)
            elif self._is_for_us(each) and not self._is_stale(each):
                # They may have been forgotten meanwhile.
                with suppress(NotFound):
                    self._conclude(self.observations.get(each.id))

    def say(
        self,
        heard: Observation,
        text: str,
        intent: Intent = Intent.OTHER,
        task: Task | None = None,
        *,
        asks: bool = False,
    ) -> None:
        address = find_address(heard.text, self.settings.current.voice)
        words = address.rest if address and address.rest else heard.text
        answer = Answer(id=new_id(), at=now(), question=words, answer=text, intent=intent)
        reply = Replied(answer, task.id if task else None, asks)
        if heard.session in self._collected:
            self._collected[heard.session].append(reply)
        else:
            self.publish(reply)

    def _carry_out(self, sentence: Sentence, intent: Intent) -> None:
        heard = sentence.observation
        if heard.source_name:
            # A message from a phone, whose sender does not see the pill.
            raise UserError(NO_PILL)
        try:
            task, done = self.orders.carry_out(intent, sentence)
        except TaskNotShown as doubt:
            self.say(heard, str(doubt), intent, doubt.task, asks=True)
        else:
            self.say(heard, done, intent, task)

    def _answer(self, heard: Observation, question: MemoryQuestion) -> None:
        if heard.session in self._collected:
            self._collected[heard.session].append(Replied(self.answerer.answer(question)))
        else:
            self.answerer.later(question)

    def _conclude(self, heard: Observation) -> None:
        address = find_address(heard.text, self.settings.current.voice) if heard.source is Source.MICROPHONE else None
        words = address.rest if address else heard.text
        if tasks := self.tasks.citing([heard.id]):
            for task in reversed(tasks):
                self.say(heard, _outcome(task, heard), Intent.WORK, task)
        elif heard.origin is Origin.OBSERVED:
            if address and address.command in (None, VoiceCommand.ASK):
                self.say(heard, MAY_BE_THE_SPEAKERS)
        elif heard.origin is Origin.UNRECOGNISED and heard.voice:
            if not (address and (address.is_bare or address.command in OPEN_TO_ANYONE)):
                self.say(heard, NOT_RECOGNISED[heard.voice])
        elif heard.is_command or (address and address.is_bare) or self.recognition.earlier_parts(heard):
            return
        elif heard.purpose not in FOR_TASKS:
            # With push-to-talk it is dictation, and the words on the pill are all the reply that is wanted.
            if address:
                self.say(heard, ONLY_WRITING)
        elif is_question(words):
            # The model of meaning knows only English, and memory holds any language.
            self.observations.mark_analysed({heard.id: "command"})
            try:
                self._answer(heard, self.questions.of(words, heard.origin, Intent.MEMORY_QUESTION, spoken_as=heard.id))
            except UserError as error:
                self.say(heard, str(error), Intent.MEMORY_QUESTION)
        else:
            self.say(heard, NOT_UNDERSTOOD if heard.source is Source.MICROPHONE else NOTED)

    def _is_for_us(self, heard: Observation) -> bool:
        if heard.origin is Origin.OBSERVED and heard.source is Source.MICROPHONE:
            return find_address(heard.text, self.settings.current.voice) is not None
        if heard.origin is Origin.UNRECOGNISED and heard.source is Source.MICROPHONE:
            return self._would_be_addressed(heard)
        return heard.origin.may(Right.RUN)

    def _would_be_addressed(self, heard: Observation) -> bool:
        """Had the voice been the owner's. A guest's question is no concern of ours, unless it has the wake phrase."""
        voice = self.settings.current.voice
        if find_address(heard.text, voice):
            return True
        if heard.voice is VoiceMatch.OTHER:
            return False
        recent = [
            each for each in self.observations.before(heard, [Source.MICROPHONE], 1) if heard.at - each.at < AWAKE
        ]
        addresses = (find_address(each.text, voice) for each in recent)
        is_woken = any(address and address.is_bare for address in addresses)
        return is_woken or (heard.purpose is UtterancePurpose.ANSWER and is_question(heard.text))

    def _is_stale(self, heard: Observation) -> bool:
        return heard.session not in self._collected and now() - heard.at > WORDS_KEEP


def _reading(task: Task) -> str:
    if task.project is None:
        return "Which project is that about? Open the question and choose one."
    if task.status is TaskStatus.PROPOSED and not task.starts_at:
        return f"To answer that, Claude has to read {task.project}. Run the task when you are ready."
    return f"Claude is reading {task.project} to answer that."


def _outcome(task: Task, heard: Observation) -> str:
    if not task.status.is_open:
        return f"{task.status.capitalize()}: {task.title}"
    verb = "Added" if task.created_at >= heard.at else "Updated"
    return f"{verb}: {phrases.described(task, phrases.due(task, now()))}"
