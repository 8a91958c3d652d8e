"""Marks the sentences that ask AutoClawd something, or give an order about the task on the pill."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.observations import FOR_TASKS, Observation, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin
from autoclawd.app.hearing.wake_phrase import find_address, spoken_command
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

MOST_PARTS = 4
# A pasted page is a request or a note. Reading each of its sentences for a question would only take time.
MOST_SENTENCES = 12


@dataclass(frozen=True)
class IntentRecogniser:
    """`intent_of` is the model of meaning. This decides which of its readings count, given the words around them."""

    intent_of: Callable[[str], Intent]
    observations: ObservationStore
    tasks: TaskStore
    settings: SettingsFile

    def marked(self, talk: Sequence[Sentence]) -> list[Sentence]:
        utterances = groupby(talk, lambda sentence: sentence.observation.id)
        return [sentence for _, said in utterances for sentence in self._marked(list(said))]

    def earlier_parts(self, heard: Observation) -> list[tuple[str, str]]:
        """If these words go on from a "Hey Dot" after a pause: the ids and the words of what they go on from."""
        voice = self.settings.current.voice
        if not _may_go_on(heard) or find_address(heard.text, voice):
            return []
        parts: list[tuple[str, str]] = []
        for earlier in reversed(self.observations.before(heard, [Source.MICROPHONE], MOST_PARTS)):
            if not _may_go_on(earlier):
                break
            address = find_address(earlier.text, voice)
            words = address.rest if address else earlier.text
            if words:
                parts.insert(0, (earlier.id, words))
            if address:
                break
        return parts

    def first_half(self, sentence: Sentence) -> list[tuple[str, str]]:
        """Those earlier parts that a marked sentence was joined to."""
        parts = self.earlier_parts(sentence.observation)
        return parts if sentence.text.startswith(_joined(parts)) else []

    def _marked(self, said: list[Sentence]) -> list[Sentence]:
        """The sentences of one utterance."""
        if len(said) > MOST_SENTENCES or not any(map(_is_open_to_reading, said)):
            return said
        intents = [self.intent_of(each.text) if _is_open_to_reading(each) else Intent.OTHER for each in said]
        parts = self.earlier_parts(said[0].observation)
        follows_work = any(not task.is_question for task in self.tasks.citing([id for id, _ in parts]))
        if parts and not follows_work and (whole := self._as_second_half(said[0], intents[0], parts)):
            said = [whole, *said[1:]]
            intents = [whole.intent or Intent.OTHER, *intents[1:]]

        def counts(sentence: Sentence, intent: Intent) -> bool:
            if sentence.observation.purpose not in FOR_TASKS:
                return intent.is_question and intent is not Intent.CODE_QUESTION
            if intent.is_order:
                # "Hey Dot, run" may be about to go on with "the tests".
                is_clipped = sentence.origin is Origin.ADDRESSED and len(sentence.text.split()) < 2
                return Intent.WORK not in intents and not is_clipped
            # In "Why does it hang? Fix that.", the question describes the work.
            return intent.is_report or (intent.is_question and Intent.WORK not in intents and not follows_work)

        return [
            replace(sentence, intent=intent if counts(sentence, intent) else None)
            for sentence, intent in zip(said, intents, strict=True)
        ]

    def _as_second_half(self, sentence: Sentence, intent: Intent, parts: list[tuple[str, str]]) -> Sentence | None:
        """The whole question, if a pause had cut it in two."""
        last = parts[-1][1]
        trails_off = last.endswith(("...", "…")) or not last.endswith((".", "?", "!"))
        if not (trails_off or intent is Intent.OTHER):
            return None
        text = f"{_joined(parts)} {sentence.text}"
        whole = self.intent_of(text)
        return replace(sentence, text=text, intent=whole) if whole.is_question else None


def _joined(parts: Sequence[tuple[str, str]]) -> str:
    return " ".join(words.rstrip(".…?!") for _, words in parts)


def _is_open_to_reading(sentence: Sentence) -> bool:
    """A typed "never mind" withdraws the last task, which is not the same as dismissing it."""
    return sentence.is_direct and sentence.address is None and spoken_command(sentence.text) is not VoiceCommand.CANCEL


def _may_go_on(heard: Observation) -> bool:
    is_live = heard.source is Source.MICROPHONE
    return is_live and heard.origin is Origin.ADDRESSED and heard.purpose is not UtterancePurpose.ANSWER
