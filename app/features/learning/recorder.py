"""Learn mode: while it is on, the screen is read and what happens is written down."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Event, Forgotten, Publish, ScreenSeen, UtteranceHeard
from autoclawd.app.features.learning.events import EnoughRecorded, RecordingChanged, StoryRequested
from autoclawd.app.features.learning.page_recorder import PageRecorder
from autoclawd.app.features.learning.steps import TICK, StepSplitter, is_enough
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.values import LONGEST_RECORDING, ChoreRecording, RecordingPhase
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.loops import turns
from autoclawd.app.screen.watcher import RETRY_SECONDS, ScreenWatcher

_BUILD = re.compile(r"(?i)(.{0,12}[,.] ?)?\W*(now )?(build|billed|built)( it| that| this)?\W*")
WAITING_EVENTS = 200
# For the field that was still being filled when the recording was stopped.
LAST_ACTION_SECONDS = 3
PAUSED_SECONDS = 0.2


def asks_to_build(text: str) -> bool:
    """ "Build", or "Hey Dot, build it". Any voice may: it only ends the recording and shows the story."""
    return bool(_BUILD.fullmatch(text))


@dataclass
class _Live:
    """The recording that is under way. `reading_actions` is held for as long as more of them may come."""

    id: str
    steps: StepSplitter
    pages: PageRecorder
    is_ending: bool = False
    forgotten_at: datetime = field(default_factory=now)
    reading_actions: threading.Lock = field(default_factory=threading.Lock)


class ChoreRecorder:
    """Records what the screen shows and what is done there as steps, from when Learn mode starts until it stops."""

    def __init__(
        self, store: RecordingStore, hearing: HearingSwitch, screen: ScreenWatcher, webapps: WebAppService, bus: Bus
    ) -> None:
        self.store = store
        self._webapps = webapps
        self._hearing = hearing
        self._screen = screen
        self._bus = bus
        self._lock = threading.Lock()
        self._stopping = threading.Lock()
        self._live: _Live | None = None
        self._woken = threading.Event()
        # A recording never outlives the app, or the screen would be read at the next start without a click.
        for left in store.newest(RecordingPhase.RECORDING):
            store.amend(left.id, phase=RecordingPhase.RECORDED)

    def start(self, name: str) -> ChoreRecording:
        with self._lock, self.store.transaction():
            if self._live:
                raise UserError("A recording is under way. Stop it first: autoclawd learn stop")
            begun = self.store.begin(now(), name)
            pages = PageRecorder(self._webapps, lambda: not self._screen.is_paused(), lambda: self._woken.set())
            self._live = _Live(begun.id, StepSplitter(self.store, begun.id), pages)
            self._webapps.gesture_listener = pages
            return begun

    def stop(self, id: str | None = None) -> ChoreRecording | None:
        """The recording that was under way, if it is this one."""
        with self._stopping:
            if not (live := self._live) or id not in (None, live.id):
                return None
            live.is_ending = True
            self._webapps.gesture_listener = None
            try:
                live.pages.conclude()
                if live.reading_actions.acquire(timeout=LAST_ACTION_SECONDS):
                    live.reading_actions.release()
            finally:
                with self._lock:
                    self._live = None
            with self._lock, self.store.transaction():
                live.pages.write(live.steps)
                live.steps.tick(now())
                for step_id, part in live.pages.routine_parts():
                    self.store.keep_routine_part(step_id, part)
                return self.store.amend(live.id, phase=RecordingPhase.RECORDED)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(RecordingChanged) as changed:
            for turn in turns(changed, stop):
                with self._lock:
                    live = self._live
                if live:
                    self._record(live, publish, stop)
                    turn.next_in = 0

    def actions_loop(self, publish: Publish, stop: threading.Event) -> None:
        """Records what is done in other programs."""
        with self._bus.alarm(RecordingChanged) as changed:
            for turn in turns(changed, stop):
                if (live := self._live) and not live.is_ending and not self._screen.is_paused():
                    self._record_actions(live, stop)
                turn.next_in = PAUSED_SECONDS if live else None

    def _record_actions(self, live: _Live, stop: threading.Event) -> None:
        try:
            with live.reading_actions:
                for done in self._screen.actions(lambda: not (live.is_ending or stop.is_set())):
                    with self._lock:
                        if self._live is live and done.action.at >= live.forgotten_at:
                            live.steps.act(done.view, done.action)
        except UserError:
            # The screen's own loop has met the same fault, and reports it.
            for _ in range(round(RETRY_SECONDS / PAUSED_SECONDS)):
                if live.is_ending or stop.wait(PAUSED_SECONDS):
                    break

    def _record(self, live: _Live, publish: Publish, stop: threading.Event) -> None:
        id = live.id
        news: deque[Event] = deque(maxlen=WAITING_EVENTS)
        kinds = (ScreenSeen, UtteranceHeard, Forgotten)
        ticked_at = now()
        was_offered = False
        with (
            self._bus.subscribed(lambda event: news.append(event) if isinstance(event, kinds) else None),
            self._bus.alarm(*kinds, RecordingChanged) as self._woken,
            self._watching() as first,
        ):
            news.appendleft(ScreenSeen(first and replace(first, at=now())))
            try:
                for turn in turns(self._woken, stop):
                    if not self._take(live, news, publish):
                        break
                    if now() - ticked_at >= TICK:
                        with self._lock:
                            if self._live is live:
                                ticked_at = now()
                                live.steps.tick(ticked_at)
                        recording = self.store.get(id)
                        if now() - recording.started_at >= LONGEST_RECORDING:
                            break
                        if not was_offered and is_enough(recording, now()):
                            was_offered = True
                            publish(EnoughRecorded(id))
                    turn.next_in = (ticked_at + TICK - now()).total_seconds()
            except NotFound:
                pass  # It was deleted, or forgotten.
            finally:
                with suppress(NotFound):
                    self.stop(id)

    def _take(self, live: _Live, news: deque[Event], publish: Publish) -> bool:
        """Whether the recording goes on."""
        while news:
            with self._lock:
                if self._live is not live:
                    return False
                event = news.popleft()
                match event:
                    case ScreenSeen(view):
                        live.steps.see(view, now())
                    case Forgotten():
                        live.forgotten_at = now()
                        live.steps.drop_pending()
                        live.pages.forget()
            if (
                isinstance(event, UtteranceHeard)
                and event.utterance.origin is not Origin.OBSERVED
                and asks_to_build(event.utterance.raw)
            ):
                self.stop(live.id)
                publish(StoryRequested(live.id))
        with self._lock:
            if self._live is live:
                live.pages.write(live.steps)
            return self._live is live

    @contextmanager
    def _watching(self) -> Iterator[ScreenView | None]:
        """Meanwhile the screen is read, and what is said makes no task. It gives what shows at first."""
        self._hearing.amend(is_learning=True)
        self._screen.hold("learning", True)
        try:
            yield self._screen.view
        finally:
            self._screen.hold("learning", False)
            self._hearing.amend(is_learning=False)
