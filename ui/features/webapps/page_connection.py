"""The line to one web app's live page: gestures go out in order, and pictures come back as fast as they are drawn."""

import base64
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from autoclawd.app.domain.pictures import Picture
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.actions.webapps import webapps_frame, webapps_touch, webapps_watch
from autoclawd.app.features.webapps.events import PagePainted
from autoclawd.app.features.webapps.values.webapps import Gesture, GestureKind, Gestures
from autoclawd.ui.bridge import Bridge, Pending


def image_of(picture: Picture) -> QImage:
    return QImage.fromData(base64.b64decode(picture.data))


class PageConnection(QObject):
    """Sends gestures to a live page in order, and fetches its pictures."""

    painted = Signal(QImage)
    failed = Signal(str)

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._wanted: str | None = None
        self._watched: str | None = None
        self._gestures: list[Gesture] = []
        self._afterwards: list[Callable[[], object]] = []
        self._is_sending = self._is_fetching = self._is_stale = False
        bridge.happened.connect(self._notice)

    def watch(self, id: str | None) -> None:
        if id != self._wanted:
            self._wanted, self._gestures = id, []
            self._send()

    def make(self, gesture: Gesture) -> None:
        last = self._gestures[-1] if self._gestures else None
        if last and last.kind is gesture.kind and gesture.kind in (GestureKind.MOVE, GestureKind.WHEEL):
            self._gestures[-1] = replace(gesture, by=(last.by[0] + gesture.by[0], last.by[1] + gesture.by[1]))
        else:
            self._gestures.append(gesture)
        self._send()

    def after_gestures(self, callback: Callable[[], object]) -> None:
        """Stopping a recording must not overtake the last keys of it."""
        self._afterwards.append(callback)
        self._send()

    def _send(self) -> None:
        if self._is_sending:
            return
        pending: Pending[Any]
        if self._watched and self._watched != self._wanted:
            pending, self._watched = self._bridge.call(webapps_watch, id=self._watched, stop=True), None
            pending.catch(lambda _: self._sent(None))
        elif self._wanted and not self._watched:
            pending, self._watched = self._bridge.call(webapps_watch, id=self._wanted), self._wanted
            pending.catch(self._refused)
            self._fetch()
        elif self._watched and self._gestures:
            gestures, self._gestures = Gestures(tuple(self._gestures)), []
            pending = self._bridge.call(webapps_touch, id=self._watched, gestures=gestures).catch(self._refused)
        else:
            while self._afterwards:
                self._afterwards.pop(0)()
            return
        self._is_sending = True
        pending.then(self._sent)

    def _sent(self, copied: str | None) -> None:
        if copied:
            QGuiApplication.clipboard().setText(copied)
        self._is_sending = False
        self._send()

    def _refused(self, problem: str) -> None:
        self.failed.emit(problem)
        self._sent(None)

    def _notice(self, event: Event) -> None:
        if event == PagePainted(self._watched or ""):
            self._fetch()

    def _fetch(self) -> None:
        self._is_stale = self._is_fetching
        if self._watched and not self._is_fetching:
            self._is_fetching, fetched = True, partial(self._fetched, self._watched)
            self._bridge.call(webapps_frame, id=self._watched).then(fetched).catch(lambda _: fetched(None))

    def _fetched(self, id: str, picture: Picture | None) -> None:
        self._is_fetching = False
        if picture and id == self._wanted:
            self.painted.emit(image_of(picture))
        if self._is_stale:
            self._fetch()
