"""When the models are in memory: from the first sign of speech until they have gone unused for a while."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import Bus, Event, HearingRequested, LevelMeasured, Publish, UtteranceHeard
from autoclawd.app.loops import turns
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.system.free_memory import give_back_free_memory

UNUSED_SECONDS_IN_TALK = 300
# A cough or a tune that passes for speech needs Whisper too, and must not keep it all day.
UNUSED_SECONDS = 15
SWEEP_SECONDS = 10
_PRELOAD_REST_SECONDS = 1


class ModelKeeper:
    """Drops unused `models`, and calls `preloads`, in order, while someone `is_speaking`."""

    def __init__(
        self,
        bus: Bus,
        models: Sequence[OnDemand[Any, Any]],
        preloads: Sequence[Callable[[], object]],
        is_speaking: Callable[[], bool],
    ) -> None:
        self._bus = bus
        self._models = models
        self._preloads = preloads
        self._is_speaking = is_speaking
        self._talked_at = -math.inf
        bus.subscribe(self._notice)

    def preloading(self, publish: Publish, stop: threading.Event) -> None:
        """The models load while the sentence is still being spoken, so that it does not wait for them."""
        with self._bus.alarm(LevelMeasured) as sound:
            for _ in turns(sound, stop):
                if self._is_speaking():
                    for preload in self._preloads:
                        # Whoever needs that model reports its fault.
                        with suppress(UserError):
                            preload()
                    stop.wait(_PRELOAD_REST_SECONDS)

    def sweeping(self, publish: Publish, stop: threading.Event) -> None:
        while not stop.wait(SWEEP_SECONDS):
            self.sweep(time.monotonic())

    def sweep(self, moment: float) -> None:
        """Drop what is unused at this monotonic time. All free memory goes back, whatever has freed it."""
        is_in_talk = moment - self._talked_at < UNUSED_SECONDS_IN_TALK
        for model in self._models:
            model.drop_if_unused_since(moment - (UNUSED_SECONDS_IN_TALK if is_in_talk else UNUSED_SECONDS))
        give_back_free_memory()

    def _notice(self, event: Event) -> None:
        # Dictation stores no utterance, but its key requests hearing.
        if isinstance(event, UtteranceHeard | HearingRequested):
            self._talked_at = time.monotonic()
