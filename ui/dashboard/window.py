"""The dashboard: a sidebar, and one page at a time."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Page, PageGroup, TurnTo
from autoclawd.ui.dashboard.agents.page import AgentsPage
from autoclawd.ui.dashboard.attachments import accept_as_copy, local_files
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.importing import ImportProgress
from autoclawd.ui.dashboard.inbox import Inbox
from autoclawd.ui.dashboard.logs import LogsPage
from autoclawd.ui.dashboard.projects import ProjectsPage
from autoclawd.ui.dashboard.search import SearchPage
from autoclawd.ui.dashboard.settings.page import SettingsPage
from autoclawd.ui.dashboard.sidebar import Sidebar
from autoclawd.ui.dashboard.spending import SpendingPage
from autoclawd.ui.dashboard.timeline import TimelinePage
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.layout import row
from autoclawd.ui.state import AppState
from autoclawd.ui.state.tasks import TaskGroup


@runtime_checkable
class _Revealing(Protocol):
    def reveal(self, part: str, /) -> None: ...


class Dashboard(QWidget):
    """The main window, which builds each page when it is first opened and shows one at a time."""

    def __init__(
        self, state: AppState, bridge: Bridge, memory: QSettings, features: Sequence[FeatureWindows], banner: str
    ) -> None:
        super().__init__()
        self._state, self._memory = state, memory
        self.setWindowTitle(f"AutoClawd ({banner})" if banner else "AutoClawd")
        self.setMinimumSize(900, 600)
        geometry = memory.value("dashboard/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1160, 760).boundedTo(self.screen().availableSize()))

        self.inbox = Inbox(state, bridge, self.turn_to)
        self._bridge, self._import_progress = bridge, ImportProgress(bridge, self.turn_to)
        self.setAcceptDrops(True)
        pages = self._all_pages(features)
        self._pages = {page.name: page for group in PageGroup for page in pages if page.group is group}
        self._built: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._sidebar = Sidebar(state, pages, self.turn_to, self._import_progress, banner)
        self.inbox.widened.connect(self._sidebar.setHidden)
        self.setLayout(row(self._sidebar, self._stack, spacing=0, grow=self._stack))

        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        for number, name in enumerate(list(self._pages)[:9], 1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.turn_to, name))
        QShortcut(QKeySequence("Ctrl+,"), self, partial(self.turn_to, "Settings"))
        for feature in features:
            feature.changed.connect(self._sidebar.refresh)

    def open_task(self, id: str) -> None:
        self.turn_to(f"Inbox/{id}")

    def turn_to(self, place: str) -> None:
        """A page, or something on it, as in "Settings/Budget" or "Timeline/42"."""
        name, _, section = place.partition("/")
        if name not in self._built:
            self._built[name] = self._pages[name].build(self.turn_to)
            self._stack.addWidget(self._built[name])
        page = self._built[name]
        self._stack.setCurrentWidget(page)
        self._sidebar.select(name)
        page.setFocus()
        if section and isinstance(page, _Revealing):
            page.reveal(section)

    @property
    def active_page(self) -> str | None:
        """The name of the open page, while the window has the keyboard."""
        return self._sidebar.selected if self.isActiveWindow() else None

    def offer_to_forget(self, since: datetime) -> None:
        ForgetDialog(self, self._bridge, {"since": since}).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self._import_progress.take(accept_as_copy(event))

    def hideEvent(self, event: QHideEvent) -> None:
        self._memory.setValue("dashboard/geometry", self.saveGeometry())

    def _all_pages(self, features: Sequence[FeatureWindows]) -> list[Page]:
        state, bridge = self._state, self._bridge
        commands = {label: each for feature in features for label, each in feature.conversation_commands().items()}
        everyday, knowledge, automation, app = (partial(Page, group=group) for group in PageGroup)
        return [
            everyday(
                name="Inbox",
                icon="inbox",
                build=lambda _: self.inbox,
                count=lambda: state.tasks.count(TaskGroup.NEEDS_YOU),
            ),
            everyday(
                name="Timeline",
                icon="clock-outline",
                build=partial(TimelinePage, state, bridge, self._import_progress, commands),
            ),
            everyday(
                name="Search", icon="magnify", build=lambda turn_to: SearchPage(state, bridge, turn_to, self.open_task)
            ),
            knowledge(name="World", icon="graph-outline", build=self._world),
            knowledge(name="Projects", icon="folder-outline", build=lambda _: ProjectsPage(state, bridge)),
            automation(
                name="Agents", icon="flash-outline", build=lambda turn_to: AgentsPage(state, bridge, turn_to, features)
            ),
            *(page for feature in features for page in feature.pages()),
            app(name="Spending", icon="wallet-outline", build=lambda _: SpendingPage(state, bridge)),
            app(name="Logs", icon="view-column", build=lambda _: LogsPage(state, bridge, self.open_task)),
            app(name="Settings", icon="tune", build=lambda _: SettingsPage(state, bridge, features)),
        ]

    def _world(self, turn_to: TurnTo) -> QWidget:
        # It brings numpy with it.
        from autoclawd.ui.dashboard.world import WorldPage

        return WorldPage(self._state, self._bridge, turn_to)
