"""Forgetting reaches speech that is not stored yet: still being spoken, waiting, or being transcribed."""

import threading
import time
from dataclasses import dataclass
from datetime import datetime

from autoclawd.app.domain.forgetting import Everything, ForgetRequest, Phrase, Span
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.backlog import CapturedSpeech

# By then, an utterance that had begun has ended and reached the backlog.
IN_FORCE_SECONDS = 60


@dataclass(frozen=True)
class _Request:
    request: Span | Everything | Phrase
    at: datetime
    ends: float

    def covers(self, captured: CapturedSpeech, text: str) -> bool:
        if captured.at > self.at:
            return False
        match self.request:
            case Span(since, until):
                return captured.at <= until and since <= captured.ends_at
            case Phrase():
                return self.request.is_in(text)
            case Everything():
                return True


class ForgottenSpeech:
    """The latest requests to forget. Speech is checked and stored under `lock`, so none slips in behind the erasing."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._requests: tuple[_Request, ...] = ()

    def add(self, request: ForgetRequest) -> None:
        if isinstance(request, Span | Everything | Phrase):
            with self.lock:
                self._requests += (_Request(request, now(), time.monotonic() + IN_FORCE_SECONDS),)

    def covers(self, captured: CapturedSpeech, text: str = "") -> bool:
        return any(request.covers(captured, text) for request in self._requests)

    def expire(self) -> None:
        """Only while no finished speech is waiting."""
        with self.lock:
            self._requests = tuple(request for request in self._requests if time.monotonic() < request.ends)
