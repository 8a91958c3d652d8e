"""A day as a list: its digest, then its conversations, episodes and gaps, newest first."""

from datetime import datetime

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView

from autoclawd.app.actions.digest import Digest
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.memory import Conversation, Day, Encounter
from autoclawd.app.domain.observations import Observation, ObservationKind, Source
from autoclawd.ui.dashboard.views import RowsModel, paint_rows
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.icons import paint_icon
from autoclawd.ui.glass.labels import paint_line
from autoclawd.ui.glass.tokens import CARD_RADIUS, SMALL, TEXT, Tone, colour

Timed = Conversation | Observation | Encounter | Gap
Entry = Digest | Timed

GAP = 8
_ICONS: dict[object, str] = {
    Gap: "microphone-off",
    Encounter: "account-outline",
    ObservationKind.CLIPBOARD: "clipboard-outline",
    ObservationKind.PLACE: "map-marker-outline",
    ObservationKind.SONG: "music-note",
    ObservationKind.SCREEN: "monitor",
    ObservationKind.SCREENSHOT: "image-outline",
}
_SOURCES = {Source.MICROPHONE: "Microphone", Source.SYSTEM_AUDIO: "System audio", Source.TYPED: "Typed"}


def title_of(talk: Conversation) -> str:
    return talk.title or "Talk"


def facts_of(talk: Conversation) -> str:
    span = dict.fromkeys(f"{at:%H:%M}" for at in (talk.started_at, talk.ended_at))
    return wording.facts(
        "–".join(span), wording.counted(talk.lines, "line"), talk.source_name or _SOURCES.get(talk.source)
    )


def key_of(entry: Entry) -> str:
    match entry:
        case Digest():
            return "digest"
        case Gap() | Encounter():
            return f"{type(entry).__name__} {entry.at.isoformat()}"
    return entry.id


def _moment(entry: Timed) -> datetime:
    """A conversation is listed above what happened during it."""
    return entry.ended_at if isinstance(entry, Conversation) else entry.at


def _lines(entry: Entry) -> list[str]:
    match entry:
        case Digest(decisions, results, possible):
            counts = {"decision": len(decisions), "result": len(results), "possible task": len(possible)}
            return ["Digest", wording.facts(*(wording.counted(count, noun) for noun, count in counts.items() if count))]
        case Conversation():
            return [title_of(entry), *filter(None, [entry.summary]), facts_of(entry)]
        case Encounter():
            return [f"{entry.at:%H:%M}  {', '.join(entry.names.values())}"]
        case Gap():
            return [f"{entry.at:%H:%M}  {wording.duration(entry.seconds)} not heard: {entry.cause}"]
        case Observation(kind=ObservationKind.SCREEN):
            return [f"{entry.at:%H:%M}  {entry.source_name}"]
    return [f"{entry.at:%H:%M}  {entry.text[:200]}"]


def _height(entry: Entry) -> int:
    lines = _lines(entry)
    return 30 + GAP if len(lines) == 1 else 24 + 21 * len(lines) + GAP


class DayList(QListView):
    """Lists one day's digest, conversations, episodes and gaps, for the user to choose one."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rows: RowsModel[Entry] = RowsModel(lambda entry: ", ".join(_lines(entry)))
        self.setAccessibleName("The day")
        paint_rows(self, self._rows, _height, self._paint)
        self.selectionModel().currentChanged.connect(self.chosen)

    @property
    def current(self) -> Entry | None:
        return self._rows.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def present(self, day: Day, digest: Digest, wanted: str | None) -> None:
        """The entry whose key is `wanted` is chosen, or else the newest conversation."""
        timed: list[Timed] = [*day.conversations, *day.episodes, *day.people, *day.gaps]
        rows: list[Entry] = [digest] if digest.decisions or digest.results or digest.possible else []
        rows += sorted(timed, key=_moment, reverse=True)
        keys = list(map(key_of, rows))
        position = self.verticalScrollBar().value()
        fallback = next((place for place, row in enumerate(rows) if isinstance(row, Conversation)), 0)
        is_same = self.current is not None and key_of(self.current) == wanted
        self.blockSignals(True)
        self._rows.replace(rows)
        self.setCurrentIndex(self._rows.index(keys.index(wanted) if wanted in keys else fallback))
        self.blockSignals(False)
        if is_same:
            self.verticalScrollBar().setValue(position)
        self.chosen.emit()

    def _paint(self, painter: QPainter, area: QRectF, entry: Entry, is_selected: bool) -> None:
        card = area.adjusted(0.5, 0.5, -2 if self.verticalScrollBar().isVisible() else -12, -GAP - 0.5)
        first, *others = _lines(entry)
        painter.setPen(colour(Tone.ACCENT, 0.7) if is_selected else colour("line", 1 if others else 0))
        painter.setBrush(colour("card", 1 if others or is_selected else 0))
        painter.drawRoundedRect(card, CARD_RADIUS, CARD_RADIUS)
        if not others:
            name = _ICONS.get(entry.kind if isinstance(entry, Observation) else type(entry), "circle-small")
            tone = Tone.WAITING if isinstance(entry, Gap) else Tone.SECONDARY
            paint_icon(painter, QRectF(card.left() + 12, card.top(), 20, card.height()), name, colour(tone), 15)
            paint_line(painter, card.adjusted(38, 0, -12, 0), first, tone, SMALL)
            return
        line = QRectF(card.left() + 16, card.top() + 11, card.width() - 32, 21)
        paint_line(
            painter, line, first, Tone.ACCENT if isinstance(entry, Digest) else Tone.PRIMARY, TEXT + 1, bold=True
        )
        for place, text in enumerate(others, 1):
            look = (Tone.FAINT, SMALL) if place == len(others) else (Tone.SECONDARY, TEXT)
            paint_line(painter, line.translated(0, 21 * place + 1), text, *look)
