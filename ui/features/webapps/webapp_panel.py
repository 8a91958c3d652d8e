"""One web app: its address, its live page, Teach, and its routines."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QImage, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.features.webapps.actions.webapps import webapps_go, webapps_teach
from autoclawd.app.features.webapps.values.routines import Routine
from autoclawd.app.features.webapps.values.webapps import Navigation, PageState, PageUse, WebApp
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.features.webapps.page_connection import PageConnection
from autoclawd.ui.features.webapps.routine_card import RoutineCard
from autoclawd.ui.features.webapps.status_bar import PageStatusBar
from autoclawd.ui.features.webapps.view import PageView
from autoclawd.ui.glass.controls import IconButton, TextField, button
from autoclawd.ui.glass.labels import Label, Notice, restyle
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import Tone

# For the address above a large page, and the status bar and a notice below it.
ROOM_AROUND = 128
# The part of the panel's height that the page takes while it shares it with routines.
SHARED_HEIGHT = 0.56
_EDGES = {PageUse.TEACHING: Tone.FAILED, PageUse.REPLAYING: Tone.RUNNING, PageUse.ASSISTING: Tone.RUNNING, None: None}
_COVERS = {PageState.STARTING: "Opening the page…", PageState.STOPPED: "The browser is stopped. Reload to start it."}
_NO_ROUTINES = "No routines yet. Press Teach, do the job once on the page, and press Stop."


class WebAppPanel(QWidget):
    """Puts one web app's address, live page, Teach button and routines together."""

    def __init__(
        self,
        bridge: Bridge,
        review: Callable[[], object],
        edit: Callable[[Routine], object],
        turn_to: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._bridge, self._review, self._edit = bridge, review, edit
        self._turn_to = turn_to
        self._app: WebApp | None = None
        self._cards: list[RoutineCard] | None = None
        self._is_enlarged = False
        self.view = PageView()
        self.error = Notice()
        self._connection = PageConnection(bridge, self)
        self._status_bar = PageStatusBar(bridge, self.view, review, self.error.say)
        self._address = TextField("Address")
        self._list = column(spacing=6)
        self._teach = button("Teach", self._toggle_teaching, "primary")
        self._teach.setMinimumWidth(76)
        back = IconButton("arrow-left", "Back", lambda: self._go(Navigation.BACK))
        reload = IconButton("refresh", "Reload", lambda: self._go(Navigation.RELOAD))
        self._sizing = IconButton("arrow-expand", "", self._toggle_size)
        routines = scrolling(column(self.error, self._list, None, spacing=6))
        routines.setAccessibleName("Routines")
        bar = row(back, reload, 4, self._address, 4, self._sizing, 4, self._teach, spacing=4)
        self.setLayout(column(bar, self.view, self._status_bar, routines, grow=routines))
        self.setFocusProxy(self.view)

        self._address.returnPressed.connect(lambda: self._go(self._address.text()))
        self.view.gestured.connect(self._connection.make)
        self._connection.painted.connect(self.view.show_image)
        self._connection.failed.connect(self.error.say)
        QShortcut(QKeySequence("Ctrl+L"), self, self._to_address)

    def follow(self, app: WebApp, routines: list[Routine]) -> None:
        before, self._app = self._app, app
        if not before or before.id != app.id:
            self.view.show_image(QImage())
            self.error.say("")
        if not (before and (before.id, before.address) == (app.id, app.address)):
            self._address.setText(app.address or app.url)
            self._address.setCursorPosition(0)
        is_teaching = app.use is PageUse.TEACHING
        is_replaying = app.use is PageUse.REPLAYING
        self._teach.setText("Stop" if is_teaching else "Teach")
        self._teach.setAccessibleName(self._teach.text())
        self._teach.setEnabled(is_teaching or (app.state is PageState.READY and not is_replaying))
        restyle(self._teach, look="recording" if is_teaching else "primary")
        is_live = app.state is PageState.READY and not is_replaying
        self.view.dress(_EDGES[app.use], _COVERS.get(app.state, app.problem), is_live=is_live)
        self._status_bar.follow(app, routines)
        self._list_routines(routines, can_replay=not (is_teaching or is_replaying))
        self._connection.watch(app.id if self.isVisible() else None)
        self._fit_page()

    def showEvent(self, event: QShowEvent) -> None:
        self._connection.watch(self._app.id if self._app else None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._connection.watch(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_page()

    def _fit_page(self) -> None:
        """The page keeps its place whatever comes and goes below it, or it would move under the pointer."""
        is_shared = bool(self._cards and self._app and self._app.use is not PageUse.TEACHING)
        is_large = self._is_enlarged or not is_shared
        room = self.height() - ROOM_AROUND if is_large else round(self.height() * SHARED_HEIGHT)
        self.view.setFixedHeight(max(120, min(self.view.height_for(self.width()), room)))
        shrink, enlarge = ("arrow-collapse", "Make room for the routines"), ("arrow-expand", "Enlarge the page")
        self._sizing.change(*shrink if self._is_enlarged else enlarge)
        self._sizing.setVisible(is_shared)

    def _toggle_size(self) -> None:
        self._is_enlarged = not self._is_enlarged
        self._fit_page()

    def _list_routines(self, routines: list[Routine], *, can_replay: bool) -> None:
        def gist(routine: Routine) -> Routine:
            return replace(routine, last_replay=None, is_granted=False, is_sign_in=False)

        if self._cards is None or [gist(card.routine) for card in self._cards] != list(map(gist, routines)):
            self._cards = [
                RoutineCard(each, self._bridge, self._edit, self._turn_to, self.error.say) for each in routines
            ]
            refill(self._list, [*self._cards] or [Label(_NO_ROUTINES, Tone.SECONDARY)])
        for card, routine in zip(self._cards, routines, strict=True):
            card.renew(routine)
            card.replaying.setEnabled(can_replay)

    def _toggle_teaching(self) -> None:
        assert self._app
        self.error.say("")
        # Steps that the owner has not saved are shown first, or a new recording would take their place.
        if self._app.use is PageUse.TEACHING or self._app.recorded:
            self._connection.after_gestures(self._review)
        else:
            self._bridge.call(webapps_teach, id=self._app.id).catch(self.error.say)
            self.view.setFocus()

    def _go(self, to: str) -> None:
        assert self._app
        self.error.say("")
        self._bridge.call(webapps_go, id=self._app.id, to=to).catch(self.error.say)
        self.view.setFocus()

    def _to_address(self) -> None:
        self._address.setFocus()
        self._address.selectAll()
