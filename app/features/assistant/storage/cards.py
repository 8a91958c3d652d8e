"""Confirmation cards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlmodel import col, select

from autoclawd.app.domain.cards import Card, CardStatus
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import CardChanged
from autoclawd.app.features.assistant.tables import CardRow
from autoclawd.app.storage.database import Database

# A chat's cards stay with it. One from MCP is only kept for its client to look up.
KEPT_WITHOUT_A_THREAD = timedelta(days=1)
CUT_OFF = "It was cut off after it was confirmed, so it may or may not have been done. Look before asking again."


def _card(row: CardRow) -> Card:
    has_expired = row.status == CardStatus.OPEN and row.expires_at <= now()
    return Card(
        **row.model_dump(exclude={"at", "expires_at", "details", "status"}),
        at=row.at.astimezone(),
        expires_at=row.expires_at.astimezone(),
        details=tuple(row.details),
        status=CardStatus.EXPIRED if has_expired else CardStatus(row.status),
    )


class CardStore:
    """Keeps confirmation cards in the database, and lets each be answered only once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._running: set[str] = set()
        self.transaction = database.write

    def add(self, card: Card) -> Card:
        stale = col(CardRow.thread_id).is_(None), col(CardRow.expires_at) < card.at - KEPT_WITHOUT_A_THREAD
        with self._database.write() as session:
            session.exec(delete(CardRow).where(*stale))
            session.add(CardRow(**asdict(card)))
            self._database.announce(CardChanged(card))
        return card

    def get(self, id: str) -> Card:
        with self._database.read() as session:
            if (row := session.get(CardRow, id)) is None:
                raise NotFound(f"There is no card {id!r}. `autoclawd cards list` shows those that wait.")
            return self._current(row)

    def expiring_after(self, moment: datetime) -> list[Card]:
        return self._where(CardRow.expires_at > moment)

    def of_thread(self, id: str) -> list[Card]:
        return self._where(CardRow.thread_id == id)

    def require_open(self, id: str) -> None:
        status = self.get(id).status
        if status is not CardStatus.OPEN:
            may_be_done = status in (CardStatus.RUNNING, CardStatus.CONFIRMED, CardStatus.INTERRUPTED)
            outcome = "it was not started again." if may_be_done else "nothing was done. Ask for it again."
            raise UserError(f"That card's status is {status}, so {outcome}")

    @contextmanager
    def running(self, id: str) -> Iterator[Card]:
        """It is stored as interrupted until it is closed, since a crash leaves no chance to store that."""
        is_taken = False
        try:
            with self.transaction():
                self.require_open(id)
                self._running.add(id)
                is_taken = True
                card = self.close(id, CardStatus.INTERRUPTED, CUT_OFF)
            yield card
        finally:
            if is_taken:
                self._running.discard(id)

    def close(self, id: str, status: CardStatus, reason: str = "") -> Card:
        with self._database.write() as session:
            self.get(id)
            row = session.get_one(CardRow, id)
            row.status, row.reason = status, reason
            card = self._current(row)
            self._database.announce(CardChanged(card))
            return card

    def _current(self, row: CardRow) -> Card:
        is_running = row.status == CardStatus.INTERRUPTED and row.id in self._running
        return replace(_card(row), status=CardStatus.RUNNING, reason="") if is_running else _card(row)

    def _where(self, condition: bool) -> list[Card]:
        with self._database.read() as session:
            return list(map(self._current, session.exec(select(CardRow).where(condition).order_by(col(CardRow.at)))))
