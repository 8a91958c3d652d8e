"""The real desktop app, which also takes talk, views of the screen and turns of the page as lines on standard input."""

import json
import os
import sys
import threading
import time
from concurrent.futures import Future
from datetime import datetime
from functools import partial

from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.events import PartialHeard, Publish, ScreenSeen, SessionEnded, UtteranceHeard
from autoclawd.app.providers.model_keeper import UNUSED_SECONDS_IN_TALK, ModelKeeper
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.ui.desktop import run_desktop
from autoclawd.ui.windows import AppWindows
from tests.bench._stalls import Stalls
from tests.fixtures.environment import eventually


class Feeder:
    """Each public method is an order."""

    def __init__(self, windows, stalls):
        self._windows, self._bridge = windows, windows._bridge
        services = self._bridge._registry.result()._services
        self._publish, self._observations = services.get(Publish), services.get(ObservationStore)
        self._keeper, self._stalls = services.get(ModelKeeper), stalls

    def hear(self, session, lines):
        """As transcription hands words on. It returns when they are analysed, and the windows know."""
        for at, text in lines:
            provenance = Provenance(
                origin=Origin.OVERHEARD,
                source=Source.MICROPHONE,
                session=session,
                purpose=UtterancePurpose.RUN,
                at=datetime.fromisoformat(at),
            )
            self._publish(PartialHeard(text[: len(text) // 2]))
            [heard] = self._observations.add([Words(raw=text, language="en")], provenance)
            self._publish(UtteranceHeard(heard))
        eventually(lambda: not self._observations.pending(except_sessions=[], limit=1), 300)
        self._publish(SessionEnded())
        self._on_the_window_thread(lambda: None)

    def see(self, at, view):
        self._publish(ScreenSeen(ScreenView(at=datetime.fromisoformat(at), **view)))

    def turn_to(self, page):
        if self._stalls:
            self._stalls.occasion = f"on {page}"
        self._on_the_window_thread(partial(self._windows.open_page, page))

    def pages(self):
        return list(self._on_the_window_thread(partial(self._windows.open_page, "Inbox"))._pages)

    def sweep(self):
        """As the app does every few seconds, which at full speed would be only a few times an hour."""
        self._keeper.sweep(time.monotonic())

    def rest(self):
        """As if nothing had been said for minutes."""
        self._keeper.sweep(time.monotonic() + UNUSED_SECONDS_IN_TALK)

    def stalls(self):
        """Since the last call, or since the pill showed."""
        return self._stalls.take()

    def _on_the_window_thread(self, work):
        done = Future()
        self._bridge.post(lambda: done.set_result(work()))
        return done.result(120)


def serve(windows, stalls):
    try:
        feeder = Feeder(windows, stalls)
        for line in sys.stdin:
            order, *arguments = json.loads(line)
            print(json.dumps(getattr(feeder, order)(*arguments)), flush=True)
    finally:
        windows._bridge.post(windows._commands.quit)


def finish_starting(windows, original=AppWindows.finish_starting):
    stalls = Stalls() if os.environ.get("WATCH_FOR_STALLS") else None
    original(windows)
    threading.Thread(target=serve, args=(windows, stalls), daemon=True).start()


def main():
    AppWindows.finish_starting = finish_starting
    sys.exit(run_desktop())
