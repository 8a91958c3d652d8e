"""Which app or site came to the front, and when."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete
from sqlmodel import col, select

from autoclawd.app.features.learning.tables import VisitRow
from autoclawd.app.storage.database import Database


class Visit(NamedTuple):
    """The moment at which an app or a site came to the front."""

    at: datetime
    place: str


class VisitStore:
    """Keeps recent visits in the database, for habits to be found in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, visits: Iterable[Visit]) -> None:
        with self._database.write() as session:
            session.add_all(VisitRow(at=visit.at, place=visit.place) for visit in visits)

    def since(self, moment: datetime) -> list[Visit]:
        query = select(VisitRow.at, VisitRow.place).where(VisitRow.at >= moment).order_by(col(VisitRow.at))
        with self._database.read() as session:
            return [Visit(at.astimezone(), place) for at, place in session.exec(query)]

    def drop_before(self, moment: datetime) -> None:
        with self._database.write() as session:
            session.exec(delete(VisitRow).where(col(VisitRow.at) < moment))
