"""Surveys of a system that has to be asked: made on one thread, kept for a moment, and never waited for long."""

import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from queue import SimpleQueue

from autoclawd.app.domain.sound import NO_SOUND_SERVER, SoundFault
from autoclawd.app.loops import Joinable, spawn_thread
from autoclawd.app.system.sound import PORTAUDIO, SoundState

FRESH_SECONDS = 0.5
ANSWER_SECONDS = 1.5


class SoundPoll:
    """Gives a recent `SoundState` at once, from a system that is slow to ask."""

    def __init__(self, read: Callable[[], SoundState], cure: str) -> None:
        """`read` raises OSError when the system's sound service has failed."""
        self._read = read
        self._cure = cure
        self._requests: SimpleQueue[Future[SoundState] | None] = SimpleQueue()
        self._thread: Joinable | None = None
        self._answer: Future[SoundState] | None = None
        self._asked_at = 0.0

    def survey(self) -> SoundState:
        self._thread = self._thread or spawn_thread("sound-poll", self._serve)
        if self._answer is None or (self._answer.done() and time.monotonic() - self._asked_at >= FRESH_SECONDS):
            self._answer = Future()
            self._asked_at = time.monotonic()
            self._requests.put(self._answer)
        wait([self._answer], max(0, self._asked_at + ANSWER_SECONDS - time.monotonic()))
        try:
            return self._answer.result(timeout=0)
        except OSError as error:
            raise SoundFault(NO_SOUND_SERVER, f"The system's sound service does not answer. {self._cure}") from error

    def close(self) -> None:
        self._requests.put(None)

    def _serve(self) -> None:
        while answer := self._requests.get():
            try:
                answer.set_result(self._read())
            except Exception as error:  # noqa: BLE001
                answer.set_exception(error)


def other_apps(pids: Iterable[int]) -> tuple[str, ...]:
    """The names of these processes' apps, without our own. One that cannot be asked has an empty name."""
    import psutil

    names = []
    for pid in pids:
        try:
            if not is_own_sound(pid):
                names.append(re.sub(r"(?i)(\.exe| Helper.*)$", "", psutil.Process(pid).name()))
        except psutil.Error:
            names.append("")
    return tuple(dict.fromkeys(names))


def is_own_sound(pid: int) -> bool:
    """Whether the process is this one, or a player of ours. A browser that we started is another app."""
    import psutil

    try:
        return pid == psutil.Process().pid or PORTAUDIO in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False
