"""Speech on its way from the capture loops, which never wait, to the one loop that transcribes."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.observations import Source, UtterancePurpose

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech

MOST_SECONDS = 120
BEHIND_SECONDS = 2.5
TOO_SLOW = "Transcription could not keep up"


@dataclass(frozen=True, kw_only=True)
class CapturedSpeech:
    """`is_doubtful` means that another app was playing through the speakers meanwhile.

    One that `ends_hold` has no sound. It follows all that was said while push-to-talk was held.
    A hold that `is_dictation` is to be typed, and not stored.
    """

    speech: "Speech"
    source: Source
    at: datetime
    purpose: UtterancePurpose
    is_push_to_talk: bool = False
    is_dictation: bool = False
    ends_hold: bool = False
    is_doubtful: bool = False
    queued_at: float = field(default_factory=time.monotonic)

    @property
    def ends_at(self) -> datetime:
        return self.at + timedelta(seconds=self.speech.seconds)


class SpeechBacklog:
    """A bounded queue of speech that waits to be transcribed, which notes what it had to drop."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._finished: deque[CapturedSpeech] = deque()
        self._gaps: list[Gap] = []
        self._unfinished: dict[Source, CapturedSpeech] = {}
        self._open: set[Source] = set()
        self._has_news = False
        self.spoken_at = 0.0

    def put(self, captured: CapturedSpeech) -> None:
        with self._changed:
            self._finished.append(captured)
            self._unfinished.pop(captured.source, None)
            while sum(each.speech.seconds for each in self._finished) > MOST_SECONDS:
                self._drop_oldest(TOO_SLOW)
            self._wake()

    def put_back(self, captured: CapturedSpeech) -> None:
        """What was taken and cannot be transcribed yet."""
        with self._changed:
            self._finished.appendleft(captured)

    def put_unfinished(self, source: Source, captured: CapturedSpeech | None) -> None:
        """What a source has of the utterance that is still being spoken. Only the newest counts."""
        with self._changed:
            if captured:
                self._unfinished[source] = captured
                self.spoken_at = time.monotonic()
                self._wake()
            else:
                self._unfinished.pop(source, None)

    def put_gap(self, gap: Gap) -> None:
        with self._changed:
            self._gaps.append(gap)
            self._wake()

    def set_open(self, source: Source, is_open: bool) -> None:
        with self._changed:
            (self._open.add if is_open else self._open.discard)(source)
            self._wake()

    def take(self, timeout: float) -> CapturedSpeech | None:
        """The oldest finished utterance; or None, as soon as there is anything else to look at."""
        with self._changed:
            self._changed.wait_for(lambda: self._finished or self._has_news, timeout)
            self._has_news = False
            return self._finished.popleft() if self._finished else None

    def take_gaps(self) -> list[Gap]:
        with self._changed:
            gaps = self._gaps
            self._gaps = []
            return gaps

    def drop_all(self, cause: str) -> None:
        with self._changed:
            while self._finished:
                self._drop_oldest(cause)

    def unfinished(self, source: Source) -> CapturedSpeech | None:
        """None while finished speech is waiting, since that comes first."""
        with self._changed:
            return None if self._finished else self._unfinished.get(source)

    def untranscribed(self, source: Source) -> list[CapturedSpeech]:
        with self._changed:
            return [each for each in (*self._finished, *self._unfinished.values()) if each.source is source]

    @property
    def is_open(self) -> bool:
        """Whether any source is being listened to."""
        with self._changed:
            return bool(self._open)

    @property
    def is_spent(self) -> bool:
        with self._changed:
            return not (self._finished or self._open)

    @property
    def is_behind(self) -> bool:
        with self._changed:
            return bool(self._finished) and time.monotonic() - self._finished[0].queued_at > BEHIND_SECONDS

    def _drop_oldest(self, cause: str) -> None:
        oldest = self._finished.popleft()
        if not oldest.ends_hold:
            self._gaps.append(Gap(at=oldest.at, seconds=oldest.speech.seconds, cause=cause))

    def _wake(self) -> None:
        self._has_news = True
        self._changed.notify()
