"""Learn mode: while it is on, the screen is read and what happens is written down."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Event, Forgotten, Publish, ScreenSeen, UtteranceHeard
from autoclawd.app.features.learning.events import EnoughRecorded, RecordingChanged, StoryRequested
from autoclawd.app.features.learning.steps import TICK, StepSplitter, is_enough
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.values import LONGEST_RECORDING, ChoreRecording, RecordingPhase
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.loops import turns
from autoclawd.app.screen.watcher import ScreenWatcher

_BUILD = re.compile(r"(?i)(.{0,12}[,.] ?)?\W*(now )?(build|billed|built)( it| that| this)?\W*")
WAITING_EVENTS = 200


def asks_to_build(text: str) -> bool:
    """ "Build", or "Hey Dot, build it". Any voice may: it only ends the recording and shows the story."""
    return bool(_BUILD.fullmatch(text))


class ChoreRecorder:
    """Records what the screen shows as steps, from when Learn mode starts until it stops."""

    def __init__(self, store: RecordingStore, hearing: HearingSwitch, screen: ScreenWatcher, bus: Bus) -> None:
        self.store = store
        self._hearing = hearing
        self._screen = screen
        self._bus = bus
        self._lock = threading.Lock()
        self._live: tuple[str, StepSplitter] | None = None
        # A recording never outlives the app, or the screen would be read at the next start without a click.
        for left in store.newest(RecordingPhase.RECORDING):
            store.amend(left.id, phase=RecordingPhase.RECORDED)

    def start(self, name: str) -> ChoreRecording:
        with self._lock, self.store.transaction():
            if self._live:
                raise UserError("A recording is under way. Stop it first: autoclawd learn stop")
            begun = self.store.begin(now(), name)
            self._live = begun.id, StepSplitter(self.store, begun.id)
            return begun

    def stop(self, id: str | None = None) -> ChoreRecording | None:
        """The recording that was under way, if it is this one."""
        with self._lock, self.store.transaction():
            if not self._live or id not in (None, self._live[0]):
                return None
            (id, steps) = self._live
            self._live = None
            steps.tick(now())
            return self.store.amend(id, phase=RecordingPhase.RECORDED)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(RecordingChanged) as changed:
            for turn in turns(changed, stop):
                with self._lock:
                    live = self._live
                if live:
                    self._record(*live, publish, stop)
                    turn.next_in = 0

    def _record(self, id: str, steps: StepSplitter, publish: Publish, stop: threading.Event) -> None:
        news: deque[Event] = deque(maxlen=WAITING_EVENTS)
        kinds = (ScreenSeen, UtteranceHeard, Forgotten)
        ticked_at = now()
        was_offered = False
        with (
            self._bus.subscribed(lambda event: news.append(event) if isinstance(event, kinds) else None),
            self._bus.alarm(*kinds, RecordingChanged) as woken,
            self._watching() as first,
        ):
            news.appendleft(ScreenSeen(first and replace(first, at=now())))
            try:
                for turn in turns(woken, stop):
                    if not self._take(id, steps, news, publish):
                        break
                    if now() - ticked_at >= TICK:
                        with self._lock:
                            if self._is_live(id):
                                ticked_at = now()
                                steps.tick(ticked_at)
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

    def _take(self, id: str, steps: StepSplitter, news: deque[Event], publish: Publish) -> bool:
        """Whether the recording goes on."""
        while news:
            with self._lock:
                if not self._is_live(id):
                    return False
                event = news.popleft()
                match event:
                    case ScreenSeen(view):
                        steps.see(view, now())
                    case Forgotten():
                        steps.drop_pending()
            if (
                isinstance(event, UtteranceHeard)
                and event.utterance.origin is not Origin.OBSERVED
                and asks_to_build(event.utterance.raw)
            ):
                self.stop(id)
                publish(StoryRequested(id))
        return self._is_live(id)

    def _is_live(self, id: str) -> bool:
        return self._live is not None and self._live[0] == id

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
