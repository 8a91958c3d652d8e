"""When the speakers leak into the microphone, both streams hear the same words. They are kept once, as observed."""

import re
from collections import deque
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from autoclawd.app.domain.observations import Source
from autoclawd.app.hearing.backlog import CapturedSpeech, SpeechBacklog
from autoclawd.app.hearing.transcriber import Transcriber

SLACK = timedelta(seconds=0.5)
# A leak is heard worse than its source, so a few words between matching ones are the same words, misheard.
LONGEST_MISHEARING = 2
_WORD = re.compile(r"[\u3040-\u9fff]\W*|[^\s\u3040-\u9fff]+\s*")


@dataclass(frozen=True)
class FilteredWords:
    """`is_mixed` means that the speakers were heard too, so the rest cannot be trusted to be the room's."""

    text: str
    is_mixed: bool = False


def without_leak(heard: str, played: str) -> FilteredWords:
    words = _WORD.findall(heard)
    ours, theirs = ([re.sub(r"\W", "", word.casefold()) for word in each] for each in (words, _WORD.findall(played)))
    blocks = [b for b in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks() if b.size]
    # Any two sentences share "the" or "of the".
    if max((block.size for block in blocks), default=0) < 3 and sum(b.size for b in blocks) <= len(words) / 2:
        return FilteredWords(heard)
    starts = [0, *(block.a + block.size for block in blocks)]
    ends = [*(block.a for block in blocks), len(words)]
    kept = [
        "".join(words[start:end]) for start, end in zip(starts, ends, strict=True) if end - start > LONGEST_MISHEARING
    ]
    return FilteredWords("".join(kept).strip(), is_mixed=True)


class EchoFilter:
    """Takes out of the microphone's words those that the speakers were playing."""

    def __init__(self, backlog: SpeechBacklog, transcriber: Transcriber) -> None:
        self._backlog = backlog
        self._transcriber = transcriber
        self._played: deque[tuple[datetime, datetime, str]] = deque(maxlen=20)

    def sift(self, captured: CapturedSpeech, text: str) -> FilteredWords:
        """Every utterance passes here: system audio to be remembered, the microphone's to be compared."""
        if captured.source is Source.SYSTEM_AUDIO:
            self._played.append((captured.at, captured.ends_at, text))
            return FilteredWords(text)
        if not text:
            return FilteredWords("")
        start, end = captured.at - SLACK, captured.ends_at + SLACK
        played = [words for began, ended, words in self._played if began < end and start < ended]
        # A video may talk on for half a minute, and the user's words cannot wait for it to draw breath.
        for other in self._backlog.untranscribed(Source.SYSTEM_AUDIO):
            if other.at < end and start < other.ends_at:
                span = other.speech.between((start - other.at).total_seconds(), (end - other.at).total_seconds())
                played.append(self._transcriber.glimpse(span))
        return without_leak(text, " ".join(played)) if played else FilteredWords(text)
