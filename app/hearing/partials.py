"""Words of an utterance that is still being spoken. They are only ever added to, so nothing on show flickers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.hearing.transcriber import SpeechContext, Transcriber

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech
    from autoclawd.app.providers.whisper import WhisperPhrase

FIRST_SECONDS = 0.8
# A fast machine would otherwise spend all that it has on looks that find nothing new.
STEP_SECONDS = 0.15
# A look costs as much for each old word as for a new one, so it reaches back over only this much of them.
OVERLAP_SECONDS = 0.8
LONGEST_LOOK_SECONDS = 4
# With no more sound than this after the last word on show, a pause needs no further look.
ALL_SHOWN_SECONDS = 0.6
CONTEXT_CHARACTERS = 100
# Whisper closes a sentence wherever the sound ends.
_CLOSING = " .…-,?!。，、"


@dataclass
class _Progress:
    """`earlier` is on show and out of reach, and `recent` follows it. Times are from the utterance's start."""

    start: float | None = None
    earlier: str = ""
    recent: str = ""
    reach: float = 0
    recent_until: float = 0
    seen: float = 0
    anticipated: float = 0


class Partials:
    """Holds the words shown so far of each utterance that has not ended."""

    def __init__(self, transcriber: Transcriber) -> None:
        self._transcriber = transcriber
        self._now = _Progress()

    def finish(self) -> bool:
        """Forget the utterance. Returns whether any of it was on show."""
        last = self._now
        self._now = _Progress()
        return bool(last.earlier or last.recent)

    def extend(self, speech: "Speech", thread: SpeechContext) -> str | None:
        """The whole partial text, if there are new words."""
        if speech.start != self._now.start:
            self._now = _Progress(speech.start)
        now = self._now
        seconds = speech.seconds
        if speech.is_pausing and (seconds - now.recent_until < ALL_SHOWN_SECONDS or seconds == now.seen):
            # The wait for the pause to count as an ending is time in which the commit can begin.
            self.anticipate(speech)
            return None
        if seconds < FIRST_SECONDS or (seconds - now.seen < STEP_SECONDS and not speech.is_pausing):
            return None
        if seconds - now.reach > LONGEST_LOOK_SECONDS:
            now.earlier = now.earlier + now.recent
            now.recent = ""
            now.reach = now.recent_until = max(now.recent_until, seconds - LONGEST_LOOK_SECONDS / 2)
        now.seen = seconds
        context = now.earlier[-CONTEXT_CHARACTERS:].strip()
        audio = speech.between(now.reach, seconds)
        words = self._transcriber.words_so_far(audio, thread, context, now.recent, now.recent_until - now.reach)
        return self._add(words)

    def anticipate(self, speech: "Speech") -> None:
        """If the speaker has paused, begin the commit."""
        if speech.is_pausing and self._now.anticipated != speech.seconds:
            self._now.anticipated = speech.seconds
            self._transcriber.anticipate(speech.audio)

    def _add(self, words: list["WhisperPhrase"]) -> str | None:
        now = self._now
        while words and not words[-1].text.strip(_CLOSING):
            words = words[:-1]
        text = _joined(words)
        known = now.recent.strip()
        if not text.strip().startswith(known) or text.strip() == known:
            return None
        # What is on show keeps its own spacing, which scripts without spaces would otherwise gain here.
        text = now.recent + text.lstrip()[len(known) :] if known else text
        now.recent_until = now.reach + words[-1].end
        starts = [index for index, word in enumerate(words) if word.text.strip(_CLOSING)]
        kept = max((index for index in starts if words[-1].end - words[index].start >= OVERLAP_SECONDS), default=0)
        now.recent = _joined(words[kept:]) if kept else text
        now.earlier += text.removesuffix(now.recent)
        now.reach += words[kept].start if kept else 0
        return (now.earlier + now.recent).strip()


def _joined(words: list["WhisperPhrase"]) -> str:
    return "".join(word.text for word in words)
