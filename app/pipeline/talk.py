"""Observations as sentences, which are what tasks are stated in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.memory import CONVERSATION_GAP
from autoclawd.app.domain.observations import FOR_TASKS, Observation, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin, Right, lowest
from autoclawd.app.domain.times.phrases import stops_within_times
from autoclawd.app.hearing.wake_phrase import WakeMatch, find_address, spoken_command
from autoclawd.app.pipeline.spotting import TalkTurn
from autoclawd.app.settings.hearing import VoiceSettings

_MOST_CUES = 4
_LONGEST_GAP_SECONDS = 1.5
_A_WORD = timedelta(seconds=0.4)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[^a-z]|$)|$)")
# Where one of these begins a cue, a new clause does too.
_CLAUSE = re.compile(r"(and|but|so|or|'?cause|because|then|if|which|yeah|okay|well|just|i|we|you|it|they|there)\b")


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """`quotes` pairs observation ids with their share of it. `address` is set if it was a command or hot word.

    `intent` is set if it was said to AutoClawd as a question, or as an order about the task on the pill.
    """

    text: str
    quotes: tuple[tuple[str, str], ...]
    observation: Observation
    origin: Origin
    address: WakeMatch | None = None
    intent: Intent | None = None

    @property
    def at(self) -> datetime:
        return self.observation.at

    @property
    def length(self) -> timedelta:
        """How long it took to say, judged by its words."""
        return _A_WORD * len(self.text.split())

    @property
    def is_direct(self) -> bool:
        """Typed, or said to AutoClawd."""
        return self.origin.may(Right.RUN)

    @property
    def is_held(self) -> bool:
        """Said with the push-to-talk key held down."""
        return self.origin is Origin.OWNER and self.observation.source is Source.MICROPHONE

    @property
    def is_command(self) -> bool:
        if self.intent or self.observation.is_command:
            return True
        return self.address is not None and self.address.command in (
            VoiceCommand.PAUSE,
            VoiceCommand.CANCEL,
            VoiceCommand.CLEAR,
            VoiceCommand.FORGET,
            VoiceCommand.ASK,
            VoiceCommand.REPLAY,
        )

    @property
    def may_hold_a_task(self) -> bool:
        return not self.is_command and self.observation.purpose in FOR_TASKS

    @property
    def is_for_the_digest(self) -> bool:
        return self.observation.purpose is UtterancePurpose.DIGEST

    def pause_after(self, earlier: "Sentence") -> timedelta:
        return self.at - earlier.at - earlier.length

    def as_turn(self) -> TalkTurn:
        return TalkTurn(self.text, self.observation.speaker, self.at.timestamp(), self.length.total_seconds())

    def part(self, start: int, end: int) -> "Sentence":
        """These characters of it, each still quoted from its own observation."""
        quotes = []
        offset = 0
        for id, words in self.quotes:
            if share := words[max(0, start - offset) : max(0, end - offset)].strip():
                quotes.append((id, share))
            offset += len(words) + 1
        return replace(self, text=self.text[start:end].strip(), quotes=tuple(quotes))


def sentences(observations: Iterable[Observation], voice: VoiceSettings) -> Iterator[Sentence]:
    for group in _groups(observations):
        first = group[0]
        text = " ".join(each.text for each in group)
        origin = lowest(*(each.origin for each in group))
        address = _address(first, voice) if first.source is Source.MICROPHONE else None
        start = len(text) - len(address.rest) if address else 0
        stops = stops_within_times(text)
        unbroken = "".join("_" if place in stops else each for place, each in enumerate(text))
        # What came before the wake phrase, in the same breath, was not said to us.
        for span in [found.span() for found in _SENTENCE.finditer(unbroken[:start])][:-1]:
            yield _sentence(group, span, origin if origin is Origin.OWNER else lowest(origin, Origin.OVERHEARD))
        if address and address.command:
            yield _sentence(group, (start, len(text)), origin, address)
        else:
            yield from (_sentence(group, found.span(), origin) for found in _SENTENCE.finditer(unbroken, start))


def conversation_before(talk: Sequence[Sentence], place: int, most: int) -> Iterator[Sentence]:
    """Going backwards, until a long silence."""
    for earlier in range(place - 1, max(-1, place - 1 - most), -1):
        if talk[earlier + 1].at - talk[earlier].at >= CONVERSATION_GAP:
            return
        yield talk[earlier]


def _address(heard: Observation, voice: VoiceSettings) -> WakeMatch | None:
    address = find_address(heard.text, voice)
    if address and address.command:
        return address
    # "Cancel that" needs no wake phrase: it is clear, and it only makes things safer.
    is_for_us = heard.origin.may(Right.RUN) or re.fullmatch(r"\W*cancel that\W*", heard.text, re.IGNORECASE)
    if is_for_us and (command := spoken_command(heard.text)):
        return WakeMatch(heard.text, command)
    said = address.rest if address else heard.text
    is_asked = said and heard.origin.may(Right.RUN) and heard.purpose is UtterancePurpose.ANSWER
    return WakeMatch(said, VoiceCommand.ASK) if is_asked else address


def _sentence(
    group: list[Observation], span: tuple[int, int], origin: Origin, address: WakeMatch | None = None
) -> Sentence:
    quotes = tuple((each.id, each.text) for each in group)
    text = " ".join(each.text for each in group).replace("’", "'")
    return Sentence(text=text, quotes=quotes, observation=group[0], origin=origin, address=address).part(*span)


def _groups(observations: Iterable[Observation]) -> Iterator[list[Observation]]:
    group: list[Observation] = []
    for observation in observations:
        if group and not (len(group) < _MOST_CUES and _continues(group[-1], observation)):
            yield group
            group = []
        group.append(observation)
    if group:
        yield group


def _continues(last: Observation, following: Observation) -> bool:
    """Subtitles break a sentence wherever the line is full."""
    return (
        last.end is not None
        and following.start is not None
        and following.start - last.end < _LONGEST_GAP_SECONDS
        and last.session == following.session
        and following.speaker in (None, last.speaker)
        and not last.text.endswith((".", "!", "?"))
        and following.raw[:1].islower()
        and following.text == following.raw
        and not _CLAUSE.match(following.text)
    )
