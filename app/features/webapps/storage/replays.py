"""Every replay and its result, with a picture of the page where a routine last failed."""

import base64
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, update
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.webapps.tables import ReplayPictureRow, ReplayRow, ReplayTableRow, RoutineRow
from autoclawd.app.features.webapps.values.outputs import ReplayOutput
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome
from autoclawd.app.features.webapps.values.webapps import Exposure
from autoclawd.app.storage.database import Database

_OUTPUTS = TypeAdapter(dict[str, ReplayOutput])


class ReplayStore:
    """Keeps the history of replays in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def newest(self, routine_id: str | None, limit: int) -> list[Replay]:
        return self._select(limit, *([col(ReplayRow.routine_id) == routine_id] if routine_id else []))

    def get(self, id: str) -> Replay:
        """With the rows of its tables, which lists and events leave out."""
        return self._with_rows(self.brief(id))

    def brief(self, id: str) -> Replay:
        if found := self._select(1, col(ReplayRow.id) == id):
            return found[0]
        raise NotFound(f"There is no replay {id[:80]!r}. `autoclawd replays list` shows their ids.")

    def put(self, replay: Replay, picture: bytes = b"", words: str = "") -> None:
        """If its routine has been removed meanwhile, whoever follows it is only told."""
        brief = {name: output.without_rows() for name, output in replay.outputs.items()}
        with self._database.write() as session:
            self._database.announce(ReplayChanged(replace(replay, outputs=brief)))
            if not session.get(RoutineRow, replay.routine_id):
                return
            columns = {name: getattr(replay, name) for name in ReplayRow.model_fields}
            session.merge(ReplayRow(**columns | {"outputs": _OUTPUTS.dump_python(brief, mode="json")}))
            for name, output in replay.outputs.items():
                if output.rows:
                    session.flush()
                    session.merge(ReplayTableRow(replay_id=replay.id, name=name, cells=list(map(list, output.rows))))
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

    def later_alike(self, replay: Replay) -> list[Replay]:
        """Those of its routine that came after it, with the same inputs."""
        later = self._select(-1, col(ReplayRow.routine_id) == replay.routine_id, col(ReplayRow.at) > replay.at)
        return [each for each in later if each.inputs == replay.inputs]

    def ids(self) -> set[str]:
        with self._database.read() as session:
            return set(session.exec(select(ReplayRow.id)))

    def _with_rows(self, replay: Replay) -> Replay:
        outputs = dict(replay.outputs)
        with self._database.read() as session:
            for table in session.exec(select(ReplayTableRow).where(ReplayTableRow.replay_id == replay.id)):
                outputs[table.name] = replace(outputs[table.name], rows=tuple(map(tuple, table.cells)))
        return replace(replay, outputs=outputs)

    def _select(self, limit: int, *conditions: ColumnElement[bool]) -> list[Replay]:
        query = select(ReplayRow, RoutineRow.name, RoutineRow.webapp_id).join(RoutineRow).where(*conditions)
        with self._database.read() as session:
            return [
                Replay(
                    **row.model_dump(exclude={"origin", "status", "exposure", "at", "ended_at", "outputs"}),
                    outputs=_OUTPUTS.validate_python(row.outputs),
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
