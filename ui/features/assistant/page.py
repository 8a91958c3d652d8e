"""Chats with Dot: the list, the open one, and the box to write in."""

from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app import events
from autoclawd.app.domain.cards import Card
from autoclawd.app.features.assistant.actions.chat import chat_list, chat_remove, chat_show, chat_start, chat_stop
from autoclawd.app.features.assistant.events import ExchangeChanged, ThreadRemoved
from autoclawd.app.features.assistant.values.threads import ChatThread, ChatTranscript, Exchange
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import TurnTo
from autoclawd.ui.dashboard.attachments import accept_as_copy, local_files
from autoclawd.ui.features.assistant.composer import Composer
from autoclawd.ui.features.assistant.exchange import LinkFor
from autoclawd.ui.features.assistant.model import ModelChip
from autoclawd.ui.features.assistant.thread_view import ThreadView
from autoclawd.ui.features.assistant.threads import ThreadList
from autoclawd.ui.features.assistant.waiting_cards import REQUESTS, WaitingCards, place_of
from autoclawd.ui.glass.controls import ConfirmButton, IconButton
from autoclawd.ui.glass.labels import Chip, ElidedLabel, Label, Notice, set_tip
from autoclawd.ui.glass.layout import column, frame, row, rule
from autoclawd.ui.glass.tokens import SMALL, TITLE, Tone
from autoclawd.ui.state import AppState

LIST_WIDTH = 204
_OUTSIDE = "Dot has read text that is not yours, which could be giving it orders. So here it asks before any run."


class ChatPage(QWidget):
    """The page for talking to Dot, and for answering confirmation cards."""

    def __init__(
        self, state: AppState, bridge: Bridge, waiting: WaitingCards, turn_to: TurnTo, link_for: LinkFor
    ) -> None:
        super().__init__()
        self._bridge, self._waiting = bridge, waiting
        self._threads: list[ChatThread] = []
        # A thread's id, `REQUESTS`, or None for a chat that has not begun.
        self._open: str | None = None
        # What has happened in it while it is being loaded.
        self._missed: list[Exchange | Card] | None = None
        self._is_sending = False
        self._list = ThreadList()
        self._thread_view = ThreadView(bridge, turn_to, link_for)
        self._problem = Notice(Tone.WAITING)
        self._model = ModelChip(bridge, turn_to, self._problem)
        self._composer = Composer(self._model)
        self._title = ElidedLabel(bold=True)
        self._outside = Chip("Outside text")
        set_tip(self._outside, _OUTSIDE)
        self._outside.setFixedWidth(self._outside.sizeHint().width())
        remove = ConfirmButton("Delete", "Delete for good?", lambda: bridge.call(chat_remove, id=self._open or ""))
        self._top = frame(column(row(self._title, self._outside, None, remove, margins=(24, 20, 18, 4)), rule()))
        self._foot = frame(column(self._problem, self._composer, margins=(24, 0, 24, 18)))
        heading = row(ElidedLabel("Chat", size=TITLE, bold=True), None, IconButton("plus", "New chat", self._new))
        heading.setContentsMargins(10, 0, 4, 0)
        self._none = Label("Your chats are kept here.", Tone.FAINT, SMALL)
        self._none.setIndent(10)
        side = frame(column(heading, self._none, self._list, spacing=12, margins=(14, 20, 10, 12)))
        side.setFixedWidth(LIST_WIDTH)
        main = column(self._top, self._thread_view, self._foot, spacing=0, grow=self._thread_view)
        self.setLayout(row(side, rule(upright=True), main, spacing=0, grow=main))
        self.setFocusProxy(self._composer)
        self.setAcceptDrops(True)
        self._list.chosen.connect(self.reveal)
        self._composer.sent.connect(self._send)
        self._composer.stopped.connect(lambda: self._open and bridge.call(chat_stop, id=self._open))
        waiting.changed.connect(self._refresh)
        state.settings_changed.connect(self._load_model)
        bridge.happened.connect(self._notice)
        self._load_threads()
        self.reveal(place_of(waiting.cards[0]) if waiting.cards else None)

    def reveal(self, id: str | None) -> None:
        def take(transcript: ChatTranscript | None) -> None:
            if self._missed is missed:
                self._missed = None
                self._thread_view.start(*((transcript.exchanges, transcript.cards) if transcript else ()))
                for news in missed:
                    self._thread_view.take(news)
                self._open = id if transcript else None
                self._refresh()

        missed: list[Exchange | Card] = []
        self._open, self._missed = id, None if id in (None, REQUESTS) else missed
        self._thread_view.start(cards=[each for each in self._waiting.cards if id == REQUESTS == place_of(each)])
        if id and id != REQUESTS:
            self._bridge.call(chat_show, id=id).then(take).catch(lambda _: take(None))
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._load_model()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self._composer.attach(accept_as_copy(event))

    def _new(self) -> None:
        self.reveal(None)
        self._composer.setFocus()

    def _send(self, text: str, files: list[Path]) -> None:
        def finish(problem: str = "") -> None:
            self._is_sending = False
            self._problem.say(problem)
            self._refresh()

        def begun(exchange: Exchange) -> None:
            self._composer.clear(text)
            if self._open is None:
                self.reveal(exchange.thread_id)
            finish()

        self._is_sending = True
        self._bridge.call(chat_start, text=text, thread=self._open, files=files).then(begun).catch(finish)
        self._refresh()

    def _notice(self, event: events.Event) -> None:
        match event:
            case ExchangeChanged(news) | events.CardChanged(news):
                if (news.thread_id or REQUESTS) == self._open:
                    if self._missed is None:
                        self._thread_view.take(news)
                    else:
                        self._missed.append(news)
                    self._show_busy()
                if isinstance(news, Exchange) and (news.ending or not news.rounds):
                    self._load_threads()
            case events.Forgotten() | ThreadRemoved():
                self._threads = []
                self._load_threads()
                self.reveal(self._open)

    def _load_threads(self) -> None:
        def take(threads: list[ChatThread]) -> None:
            if self._asked is asked:
                self._threads = threads
                self._refresh()

        self._asked = asked = self._bridge.call(chat_list).then(take)

    def _load_model(self) -> None:
        if self.isVisible():
            self._model.load()

    def _show_busy(self) -> None:
        self._composer.set_busy(
            self._is_sending or not all(each.ending for each in self._thread_view.exchanges.values())
        )

    def _refresh(self) -> None:
        thread = next((each for each in self._threads if each.id == self._open), None)
        self._list.present(self._threads, self._waiting.cards, self._open)
        self._none.setVisible(not self._list.model().rowCount())
        self._title.say(thread.title if thread else "")
        self._outside.setVisible(bool(thread and thread.has_outside_text))
        self._top.setVisible(bool(thread))
        self._foot.setVisible(self._open != REQUESTS)
        self._thread_view.take()
        self._show_busy()
