"""The Web apps tab: which web app is shown, adding and removing one, and saving what was taught."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ParamSpec, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app import events
from autoclawd.app.declaring import Action
from autoclawd.app.features.webapps.actions.pages import webapps_lend
from autoclawd.app.features.webapps.actions.routines import routines_edit, routines_list, routines_save
from autoclawd.app.features.webapps.actions.webapps import (
    webapps_add,
    webapps_discard,
    webapps_draft,
    webapps_grant,
    webapps_list,
    webapps_remove,
    webapps_revoke,
    webapps_sign_in,
)
from autoclawd.app.features.webapps.events import ReplayChanged, RoutinesChanged, WebAppChanged
from autoclawd.app.features.webapps.values.routines import Routine, RoutineDraft, RoutineStep
from autoclawd.app.features.webapps.values.webapps import PageUse, WebApp
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.features.webapps.editor import RoutineEditor
from autoclawd.ui.features.webapps.webapp_panel import WebAppPanel
from autoclawd.ui.glass.controls import Choice, IconButton, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import TITLE

P = ParamSpec("P")
R = TypeVar("R")

_ADVICE = "Add a site, show a job there once, and replay it from a button, a chat or your voice."


class WebAppsPage(QWidget):
    """The page where web apps are added, used and taught routines."""

    def __init__(self, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge = bridge
        self._apps: dict[str, WebApp] = {}
        self._routines: list[Routine] = []
        self._chosen = ""
        self._is_adding = self._is_loading = self._is_stale = False
        self._editor: RoutineEditor | None = None
        self._choice = Choice("Web app")
        self._url = TextField("The address of a site", "web")
        self._error = Notice()
        self._choice.setFixedWidth(240)
        self._more: QWidget = IconButton("dots-horizontal", "More for this web app", self._drop_menu)
        adding = IconButton("plus", "Add another web app", partial(self._offer_adding, True))
        self._cancel = button("Cancel", partial(self._offer_adding, False))
        self._choosing = frame(row(None, self._choice, adding, self._more, spacing=4))
        self._adding = frame(row(self._url, self._cancel, button("Add", self._add, "primary")))
        self._empty_state = EmptyState("No web apps yet", _ADVICE)
        self._panel = WebAppPanel(bridge, self._review, self._edit, turn_to)
        self._stack = QStackedWidget()
        for each in (self._empty_state, self._panel):
            self._stack.addWidget(each)
        title = ElidedLabel("Web apps", size=TITLE, bold=True)
        controls = row(self._choosing, self._adding)
        heading = row(title, 16, controls, grow=controls)
        self.setLayout(column(heading, self._error, self._stack, grow=self._stack, margins=(24, 18, 24, 12)))

        self._choice.activated.connect(lambda: self.reveal(self._choice.currentData()))
        self._url.returnPressed.connect(self._add)
        bridge.happened.connect(self._notice)
        self._refresh()
        self._load()

    def reveal(self, id: str) -> None:
        if not self._editor:
            self._chosen, self._is_adding = id, False
            self._refresh()

    def _notice(self, event: events.Event) -> None:
        match event:
            case WebAppChanged(app) if app.id in self._apps:
                # What a replay or a model is doing is shown, unless the owner is at work in another web app.
                is_taken = app.use in (PageUse.REPLAYING, PageUse.ASSISTING) and app.use is not self._apps[app.id].use
                self._apps[app.id], self._is_stale = app, self._is_loading
                shown = self._apps.get(self._chosen)
                if is_taken and not (self._editor or self._panel.view.hasFocus() or (shown and shown.use)):
                    self._chosen = app.id
                self._refresh()
            case ReplayChanged(replay):
                self._is_stale = self._is_loading
                self._routines = [
                    replace(each, last_replay=replay) if each.id == replay.routine_id else each
                    for each in self._routines
                ]
                self._refresh()
            case events.Forgotten():
                self._close_editor()
                self._load()
            case RoutinesChanged() | WebAppChanged():
                self._load()

    def _load(self) -> None:
        """Again if anything changed meanwhile, since the answer may be older than that."""

        def loaded(apps: list[WebApp], routines: list[Routine]) -> None:
            self._apps = {app.id: app for app in apps}
            self._routines = routines
            self._is_loading = False
            if self._is_stale:
                self._load()
            self._refresh()

        def failed(problem: str) -> None:
            self._is_loading = False
            self._error.say(problem)

        def with_apps(apps: list[WebApp]) -> None:
            self._bridge.call(routines_list).then(partial(loaded, apps)).catch(failed)

        self._is_stale = self._is_loading
        if not self._is_loading:
            self._is_loading = True
            self._bridge.call(webapps_list).then(with_apps).catch(failed)

    def _refresh(self) -> None:
        app = self._apps.get(self._chosen) or next(iter(self._apps.values()), None)
        self._chosen = app.id if app and not self._is_loading else self._chosen
        names = {id: each.name for id, each in self._apps.items()}
        offered = repr((names, app and app.id))
        if self._choice.property("offered") != offered:
            self._choice.setProperty("offered", offered)
            self._choice.offer(names, app.id if app else None)
        is_adding = self._is_adding or not app
        # Qt would pass a hidden field's focus to the sidebar.
        loses_focus = self._url.hasFocus() and not is_adding
        self._adding.setVisible(is_adding)
        self._cancel.setVisible(bool(app))
        self._choosing.setVisible(not is_adding)
        self._choosing.setEnabled(not self._editor)
        self.setFocusProxy(self._url if is_adding else self._editor or self._panel)
        if app:
            self._panel.follow(app, [each for each in self._routines if each.webapp_id == app.id])
        self._stack.setCurrentWidget(self._editor or (self._panel if app else self._empty_state))
        if loses_focus:
            self.setFocus()

    def _offer_adding(self, is_adding: bool) -> None:
        self._is_adding = is_adding
        self._error.say("")
        self._refresh()
        self.setFocus()

    def _add(self) -> None:
        def added(app: WebApp) -> None:
            self._url.clear()
            self._apps.setdefault(app.id, app)
            self.reveal(app.id)
            self.setFocus()

        self._call(webapps_add, url=self._url.text()).then(added)

    def _drop_menu(self) -> None:
        def fill(menu: Popup) -> None:
            is_granted = self._apps[self._chosen].is_granted
            toggle = partial(self._call, webapps_revoke if is_granted else webapps_grant, id=self._chosen)
            menu.entry("Let agents see it signed in", toggle, checked=is_granted)
            menu.entry("Lend to Dot for a while", partial(self._call, webapps_lend, id=self._chosen))
            menu.entry("Sign in with an ordinary window", partial(self._call, webapps_sign_in, id=self._chosen))
            menu.addSeparator()
            menu.submenu("Remove").entry(
                "Remove it and its routines", partial(self._call, webapps_remove, id=self._chosen)
            )

        Popup.drop(self, self._more, fill)

    def _review(self) -> None:
        def show(draft: RoutineDraft) -> None:
            def discard() -> None:
                self._call(webapps_discard, id=draft.webapp_id)
                self._close_editor()

            def save(name: str, log: object) -> Pending[Routine]:
                return self._bridge.call(routines_save, webapp=draft.webapp_id, name=name, log=log)

            if draft.steps:
                self._open_editor(None, draft.steps, save, discard)

        self._call(webapps_draft, id=self._chosen, stop=True).then(show)

    def _edit(self, routine: Routine) -> None:
        def save(name: str, log: object) -> Pending[Routine]:
            return self._bridge.call(routines_edit, id=routine.id, name=name, log=log)

        self._open_editor(routine.name, routine.steps, save, self._close_editor)

    def _open_editor(
        self,
        name: str | None,
        steps: tuple[RoutineStep, ...],
        store: Callable[[str, Any], Pending[Routine]],
        leave: Callable[[], object],
    ) -> None:
        def save(name: str, steps: list[RoutineStep]) -> None:
            def refused(problem: str) -> None:
                if self._editor:
                    self._editor.error.say(problem)

            store(name, {"version": 1, "events": steps}).then(lambda _: self._close_editor()).catch(refused)

        self._close_editor()
        self._editor = RoutineEditor(name, steps, save, leave)
        self._stack.addWidget(self._editor)
        self._refresh()
        self._editor.setFocus()

    def _close_editor(self) -> None:
        if editor := self._editor:
            self._editor = None
            self._refresh()
            editor.deleteLater()

    def _call(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Pending[R]:
        self._error.say("")
        return self._bridge.call(action, *positional, **named).catch(self._error.say)
