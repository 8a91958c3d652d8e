"""Long-running work: loops, their supervisor, and the one asyncio thread."""

import functools
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from autoclawd.app.domain.errors import explain
from autoclawd.app.events import HealthChanged, Publish

if TYPE_CHECKING:
    import asyncio

log = logging.getLogger(__name__)

T = TypeVar("T")
Loop = Callable[[Publish, threading.Event], None]

FIRST_DELAY_SECONDS = 1.0
LONGEST_DELAY_SECONDS = 60.0


class Joinable(Protocol):
    """A thread, as far as its starter may use it: to wait for its end."""

    def join(self) -> None: ...


Spawn = Callable[[str, Callable[[], None]], Joinable]


def spawn_thread(name: str, work: Callable[[], None]) -> Joinable:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread


def once(build: Callable[[], T]) -> Callable[[], T]:
    """Builds on first use. Unlike `functools.cache`, two threads cannot both do so."""
    lock = threading.Lock()
    cached = functools.cache(build)

    def built() -> T:
        with lock:
            return cached()

    return built


@dataclass
class LoopTurn:
    """One pass of a loop. The next comes with the alarm, or after `next_in` seconds if the pass sets that."""

    next_in: float | None = None


def turns(alarm: threading.Event, stop: threading.Event) -> Iterator[LoopTurn]:
    """One turn at once, and another whenever the alarm is raised, until `stop` is set.

    Whoever sets `stop` raises the alarm afterwards. The order of these lines is what keeps either from being missed.
    """
    while True:
        alarm.clear()
        if stop.is_set():
            return
        turn = LoopTurn()
        yield turn
        # A loop within the turn may have lowered the alarm.
        if stop.is_set():
            return
        alarm.wait(turn.next_in)


def supervise(
    name: str, loop: Loop, publish: Publish, stop: threading.Event, first_delay: float = FIRST_DELAY_SECONDS
) -> None:
    """Run a loop until it returns, starting it again with back-off whenever it fails."""
    delay = first_delay
    while True:
        started = time.monotonic()
        try:
            return loop(publish, stop)
        except Exception as error:
            if stop.is_set():
                return
            log.exception("The %s loop failed", name)
            publish(HealthChanged(name, explain(error)))
        if time.monotonic() - started > LONGEST_DELAY_SECONDS:
            delay = first_delay
        if stop.wait(delay):
            return
        delay = min(2 * delay, LONGEST_DELAY_SECONDS)
        publish(HealthChanged(name, None))


class AsyncThread:
    """Hosts aiohttp and the Claude SDK. It starts with its first job."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, Joinable] | None = None

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        # Most commands never come here, and start sooner without it.
        import asyncio

        with self._lock:
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, spawn_thread("asyncio", loop.run_forever)
            return asyncio.run_coroutine_threadsafe(coroutine, self._running[0])

    def close(self) -> None:
        if self._running is None:
            return
        loop, thread = self._running
        self.submit(loop.shutdown_asyncgens()).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
