"""Makes the windows, and connects them to one another and to the hotkeys."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRect, QSettings
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from autoclawd.app.actions.answers import answers_on_pill
from autoclawd.app.actions.pill import pill_shows
from autoclawd.app.actions.settings import settings_get
from autoclawd.app.actions.tasks import tasks_add
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.declaring import Action
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import (
    CapabilityOffered,
    DashboardRequested,
    Event,
    ForgettingRequested,
    HealthChanged,
    QuestionAsked,
    Replied,
    SetupRequested,
)
from autoclawd.app.storage.home import Home
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import PageLink
from autoclawd.ui.feature import FeatureWindows, WindowCommands, load_windows
from autoclawd.ui.glass.icons import icon
from autoclawd.ui.glass.placement import inside, room_around
from autoclawd.ui.glass.sources import opener
from autoclawd.ui.glass.tokens import Tone, colour
from autoclawd.ui.hotkeys import HotkeyBindings
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.pill.answer import PillAnswer
from autoclawd.ui.pill.text_box import TextBox
from autoclawd.ui.pill.window import Pill
from autoclawd.ui.state import AppState
from autoclawd.ui.toast.suggestion import offer_of
from autoclawd.ui.toast.voice_offer import offer_enrolment
from autoclawd.ui.toast.window import Toasts
from autoclawd.ui.tray import AppMenu, MenuCommands, Tray

if TYPE_CHECKING:
    from autoclawd.ui.dashboard.window import Dashboard
    from autoclawd.ui.setup.window import SetupWindow


class AppWindows:
    """Owns every window, and opens the right one for a click, a hotkey or an event."""

    def __init__(self, home: Home, state: AppState, bridge: Bridge, desktop: WindowSystem, banner: str) -> None:
        self._state = state
        self._bridge = bridge
        self._desktop = desktop
        self._banner = banner
        self._memory = QSettings(str(home.windows), QSettings.Format.IniFormat)
        self._dashboard: Dashboard | None = None
        self._on_show: list[str] | None = None
        QApplication.setWindowIcon(icon(None, colour(Tone.ACCENT)))
        open_hearing_settings = partial(self.open_page, "Settings/Hearing")
        self._commands = MenuCommands(
            is_pill_shown=lambda: self._pill.isVisible(),
            show_pill=self._show_pill,
            open_inbox=partial(self.open_page, "Inbox"),
            open_settings=partial(self.open_page, "Settings"),
            open_setup=self._open_setup,
            type_task=lambda: self._task_box.open(),
            type_question=lambda: self._question_box.open(),
            quit=lambda: QApplication.exit(0),
        )
        # Filled once the pill is on the screen.
        self._features: list[FeatureWindows] = []
        self._menu = AppMenu(state, bridge, self._commands, self._features)
        open_hit = opener(self.open_page, self.open_task)
        answer = PillAnswer(bridge, open_hit, lambda id: self.open_page(f"Search/{id}"), self.open_task)
        self._pill = Pill(
            state,
            bridge,
            desktop,
            self._memory,
            self._menu,
            answer,
            self.open_task,
            open_hearing_settings,
            self._features,
            banner,
        )
        self._pill.clicked.connect(self._commands.open_inbox)
        self._pill.show()
        self._hotkeys = HotkeyBindings(state, bridge, desktop, self._commands)
        bridge.happened.connect(self._notice)

    def finish_starting(self) -> None:
        """What can wait until the pill is on the screen."""
        for_features = WindowCommands(
            open_page=self.open_page,
            active_page=lambda: self._dashboard.active_page if self._dashboard else None,
            tell=lambda message: self._toasts.tell(message),
            suggest=lambda suggestion: self._toasts.suggest(suggestion),
            link_to_work=self._link_to_work,
        )
        self._features += load_windows(FEATURES, self._state, self._bridge, for_features)
        self._pill.follow_features()
        self._toasts = Toasts(
            self._state, self._bridge, self._desktop, self.open_task, self._pill_area, self._is_on_show, self._features
        )
        self._pill.moved.connect(self._toasts.reposition)
        self._pill.refreshed.connect(self._report_tasks_on_show)
        self._toasts.changed.connect(self._report_tasks_on_show)
        self._report_tasks_on_show()
        self._tray = Tray(self._state, self._menu, self._commands.open_inbox)
        self._tray.show()
        self._desktop.on_reopen(self._commands.open_inbox)
        if self._state.setting("startup.setup"):
            # The answer comes once the core has started, so the window takes nothing from that.
            starting = self._bridge.call(settings_get, key="startup.setup")
            starting.then(lambda _: self._open_setup()).catch(lambda _: self._open_setup())
        offer_enrolment(self._bridge, self._toasts, self.open_page)

    def open_page(self, name: str) -> "Dashboard":
        if self._dashboard is None:
            from autoclawd.ui.dashboard.window import Dashboard

            self._dashboard = Dashboard(self._state, self._bridge, self._memory, self._features, self._banner)
        if name == "Inbox":
            self._dashboard.inbox.show_what_needs_the_user()
        self._dashboard.turn_to(name)
        body = self._dashboard.frameGeometry()
        if not QApplication.screenAt(body.center()):
            # Its monitor has gone, and some window managers leave no more than an edge in view.
            self._dashboard.move(inside(body, room_around(body.center())).topLeft())
        self._desktop.bring_forward(self._dashboard)
        return self._dashboard

    def open_task(self, id: str) -> None:
        self.open_page(f"Inbox/{id}")

    def close(self) -> None:
        self._hotkeys.close()
        for window in QApplication.topLevelWidgets():
            window.hide()
        self._memory.sync()
        # So that they leave the screen now, while the core is still finishing.
        QApplication.processEvents()

    @cached_property
    def _task_box(self) -> TextBox:
        prompt = "What needs doing, and in which project?"
        return TextBox(self._state, self._desktop, "task", prompt, lambda text: self._bridge.call(tasks_add, text=text))

    @cached_property
    def _question_box(self) -> TextBox:
        prompt = "Ask about your tasks, your day, or anything that was said"
        return TextBox(
            self._state,
            self._desktop,
            "question",
            prompt,
            lambda text: self._bridge.call(answers_on_pill, question=text),
        )

    @cached_property
    def _setup(self) -> "SetupWindow":
        from autoclawd.ui.setup.window import SetupWindow

        return SetupWindow(self._state, self._bridge, self.open_task, [each.privacy for each in self._features])

    def _open_setup(self) -> None:
        self._desktop.bring_forward(self._setup)

    def _show_pill(self, is_shown: bool) -> None:
        if is_shown or QSystemTrayIcon.isSystemTrayAvailable():
            self._pill.setVisible(is_shown)
        else:
            self._toasts.tell("With no tray, only the pill shows that the microphone is on. Double-click to shrink it.")

    def _link_to_work(self, action: Action[..., Any], arguments: Mapping[str, Any]) -> PageLink | None:
        links = (feature.link_to_work(action, arguments) for feature in self._features)
        return next(filter(None, links), None)

    def _pill_area(self) -> QRect:
        return self._pill.destination if self._pill.isVisible() else QRect()

    def _report_tasks_on_show(self) -> None:
        ids = [id for id in (self._pill.task_id, self._toasts.task_id) if id]
        if ids != self._on_show:
            self._on_show = ids
            self._bridge.call(pill_shows, ids=ids)

    def _is_on_show(self, task: Task) -> bool:
        return self._pill.shows(task) or bool(self._dashboard and self._dashboard.active_page == "Inbox")

    def _notice(self, event: Event) -> None:
        if isinstance(event, DashboardRequested):
            self.open_page("Inbox")
        elif isinstance(event, SetupRequested):
            self._open_setup()
        elif isinstance(event, CapabilityOffered):
            self._toasts.suggest(offer_of(event.capability, self._bridge, self.open_page))
        elif isinstance(event, HealthChanged) and event.part == "database" and event.problem:
            # Until it is fixed, nothing that is said can be kept, and a mark on the pill is too quiet for that.
            self._toasts.tell(event.problem)
        elif isinstance(event, ForgettingRequested):
            self.open_page("Timeline").offer_to_forget(event.since)
        elif isinstance(event, QuestionAsked | Replied) and not self._state.is_presenting:
            self._pill.setVisible(True)
