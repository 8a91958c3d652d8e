from datetime import datetime

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from autoclawd.app.domain.hearing import Gap
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import GapRow


class GapStore:
    """Records the stretches of talk that were lost, so that the timeline can show them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, gap: Gap) -> None:
        with self._database.write() as session:
            session.add(GapRow(at=gap.at, seconds=round(gap.seconds, 1), cause=gap.cause))

    def newest(self, limit: int) -> list[Gap]:
        return self._find(select(GapRow).limit(limit))

    def between(self, since: datetime, until: datetime) -> list[Gap]:
        return self._find(select(GapRow).where(GapRow.at >= since, GapRow.at < until))

    def _find(self, query: SelectOfScalar[GapRow]) -> list[Gap]:
        with self._database.read() as session:
            rows = session.exec(query.order_by(col(GapRow.at).desc()))
            return [Gap(at=row.at.astimezone(), seconds=row.seconds, cause=row.cause) for row in rows]
