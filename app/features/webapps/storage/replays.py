"""Every replay and its result, with a picture of the page where a routine last failed."""

import base64

from sqlalchemy import ColumnElement, delete, update
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.webapps.tables import ReplayPictureRow, ReplayRow, RoutineRow
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome
from autoclawd.app.features.webapps.values.webapps import Exposure
from autoclawd.app.storage.database import Database


class ReplayStore:
    """Keeps the history of replays in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def newest(self, routine_id: str | None, limit: int) -> list[Replay]:
        return self._select(limit, *([col(ReplayRow.routine_id) == routine_id] if routine_id else []))

    def get(self, id: str) -> Replay:
        if found := self._select(1, col(ReplayRow.id) == id):
            return found[0]
        raise NotFound(f"There is no replay {id[:80]!r}. `autoclawd replays list` shows their ids.")

    def put(self, replay: Replay, picture: bytes = b"", words: str = "") -> None:
        """If its routine has been removed meanwhile, whoever follows it is only told."""
        with self._database.write() as session:
            self._database.announce(ReplayChanged(replay))
            if not session.get(RoutineRow, replay.routine_id):
                return
            session.merge(ReplayRow(**{name: getattr(replay, name) for name in ReplayRow.model_fields}))
            if replay.status is not ReplayOutcome.RUNNING:
                earlier = select(ReplayRow.id).where(ReplayRow.routine_id == replay.routine_id)
                session.exec(delete(ReplayPictureRow).where(col(ReplayPictureRow.replay_id).in_(earlier)))
            if picture:
                session.add(ReplayPictureRow(replay_id=replay.id, jpeg=base64.b64encode(picture).decode(), words=words))

    def picture(self, id: str) -> bytes:
        with self._database.read() as session:
            if row := session.get(ReplayPictureRow, self.get(id).id):
                return base64.b64decode(row.jpeg)
        raise NotFound("That replay has no picture. One is kept for a routine's newest replay, if that went wrong.")

    def close_to_mending(self, routine_id: str) -> None:
        """Its steps have changed, so the numbers in earlier replays may mean others."""
        with self._database.write() as session:
            session.exec(update(ReplayRow).where(col(ReplayRow.routine_id) == routine_id).values(can_be_mended=False))

    def running(self) -> list[Replay]:
        return self._select(-1, col(ReplayRow.status) == ReplayOutcome.RUNNING)

    def _select(self, limit: int, *conditions: ColumnElement[bool]) -> list[Replay]:
        query = select(ReplayRow, RoutineRow.name, RoutineRow.webapp_id).join(RoutineRow).where(*conditions)
        with self._database.read() as session:
            return [
                Replay(
                    **row.model_dump(exclude={"origin", "status", "exposure", "at", "ended_at"}),
                    routine=name,
                    webapp_id=webapp_id,
                    origin=Origin(row.origin),
                    status=ReplayOutcome(row.status),
                    exposure=Exposure(row.exposure),
                    at=row.at.astimezone(),
                    ended_at=row.ended_at and row.ended_at.astimezone(),
                )
                for row, name, webapp_id in session.exec(query.order_by(col(ReplayRow.at).desc()).limit(limit))
            ]
