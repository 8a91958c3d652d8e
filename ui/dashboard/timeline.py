"""The Timeline: one day on the left, and what is chosen from it on the right."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from autoclawd.app.actions.digest import Digest, digest_show
from autoclawd.app.actions.timeline import timeline_locate, timeline_show
from autoclawd.app.domain.memory import Day, TimelinePosition
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.day_list import DayList, key_of
from autoclawd.ui.dashboard.empty_state import EmptyState
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.importing import ImportProgress
from autoclawd.ui.dashboard.talk_view import TalkView
from autoclawd.ui.feature import ConversationCommands
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import IconButton, button
from autoclawd.ui.glass.labels import ElidedLabel, Notice
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import HEADING, TITLE
from autoclawd.ui.state import AppState


class TimelinePage(QWidget):
    """Lets the user go through what was heard and seen, a day at a time."""

    def __init__(
        self,
        state: AppState,
        bridge: Bridge,
        importing: ImportProgress,
        commands: ConversationCommands,
        turn_to: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._bridge, self._importing = bridge, importing
        # With none it shows today, also after midnight.
        self._date: date | None = None
        self._day: Day | None = None
        self._wanted: TimelinePosition | None = None
        self._list = DayList()
        self._talk = TalkView(bridge, turn_to, commands)
        self._empty_state = EmptyState()
        self._detail = QStackedWidget()
        self._name = ElidedLabel(size=HEADING, bold=True)
        self._error = Notice()
        self._detail.addWidget(self._empty_state)
        self._detail.addWidget(self._talk)
        self._earlier = IconButton(
            "chevron-left", "Earlier day", lambda: self._go(self._day.earlier if self._day else None)
        )
        self._later = IconButton("chevron-right", "Later day", lambda: self._go(self._day.later if self._day else None))
        self._today = button("Today", lambda: self._go(None), "quiet")
        more: QWidget = IconButton("dots-horizontal", "Timeline menu", lambda: Popup.drop(self, more, self._fill_menu))
        days = row(self._name, None, self._today, self._earlier, self._later, spacing=2)
        top = column(
            row(ElidedLabel("Timeline", size=TITLE, bold=True), None, more), days, self._error, margins=(0, 0, 12, 10)
        )
        self._left = frame(column(top, self._list, spacing=0, margins=(24, 22, 4, 0)))
        self.setLayout(row(self._left, rule(upright=True), self._detail, spacing=0, grow=self._detail))
        self.setFocusProxy(self._list)
        self._list.chosen.connect(self._show_chosen)
        self._soon = QTimer(self, singleShot=True, interval=500)
        self._soon.timeout.connect(self._load)
        for signal in (state.memory_changed, state.pipeline_moved, state.tasks.changed):
            signal.connect(lambda: self._soon.start() if self.isVisible() and not self._soon.isActive() else None)
        state.forgotten.connect(self._talk.clear)

    def reveal(self, id: str) -> None:
        """An utterance or an episode."""

        def found(spot: TimelinePosition) -> None:
            self._wanted = spot
            self._go(spot.day)

        self._bridge.call(timeline_locate, id=id).then(found).catch(self._error.say)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._left.setFixedWidth(min(384, int(0.43 * self.width())))

    def _fill_menu(self, menu: Popup) -> None:
        menu.entry("Import recordings, transcripts or chats…", self._importing.browse)
        menu.entry("Forget…", lambda: ForgetDialog(self.window(), self._bridge).open())

    def _go(self, day: date | None) -> None:
        self._date = None if day == now().date() else day
        self._error.say("")
        self._load()

    def _load(self) -> None:
        call, wanted = self._bridge.call, str(self._date or now().date())
        loading = call(timeline_show, day=wanted).catch(self._error.say)
        loading.then(lambda day: call(digest_show, day=wanted).then(lambda digest: self._show(day, digest)))

    def _show(self, day: Day, digest: Digest) -> None:
        if day.day != (self._date or now().date()):
            return
        self._day, current = day, self._list.current
        self._name.say(wording.day(day.day, now()))
        self._today.setVisible(self._date is not None)
        self._earlier.setEnabled(day.earlier is not None)
        self._later.setEnabled(day.later is not None or day.day < now().date())
        wanted = self._wanted and (self._wanted.conversation_id or self._wanted.episode_id)
        self._list.present(day, digest, wanted or (key_of(current) if current else None))

    def _show_chosen(self) -> None:
        entry, wanted, self._wanted = self._list.current, self._wanted, None
        self._detail.setCurrentWidget(self._talk if entry else self._empty_state)
        if entry:
            self._talk.present(entry, wanted.id if wanted else "")
        else:
            advice = "What is heard shows here. You can also drop a recording or a transcript on this window."
            self._empty_state.say("Nothing on this day", advice, button("Import…", self._importing.browse))
