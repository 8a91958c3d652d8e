"""Web apps and their routines. Either can be asked for by its id or by its name."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlmodel import col, delete, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.features.webapps.events import RoutinesChanged
from autoclawd.app.features.webapps.storage.replays import ReplayStore
from autoclawd.app.features.webapps.tables import BatchRunRow, RoutineRow, WebAppRow
from autoclawd.app.features.webapps.values.routines import Routine, RoutineStep, inputs_of, outputs_of
from autoclawd.app.features.webapps.values.webapps import WebApp
from autoclawd.app.storage.database import Database

_STEPS = TypeAdapter(tuple[RoutineStep, ...])


def _stored(steps: Sequence[RoutineStep]) -> Any:
    return _STEPS.dump_python(tuple(steps), mode="json", exclude_defaults=True)


class WebAppStore:
    """Keeps the list of web apps in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[WebApp]:
        with self._database.read() as session:
            return [
                WebApp(**row.model_dump(exclude={"created_at"}), created_at=row.created_at.astimezone())
                for row in session.exec(select(WebAppRow).order_by(col(WebAppRow.created_at)))
            ]

    def get(self, id: str) -> WebApp:
        found = [each for each in self.all() if id.casefold() in (each.id, each.name.casefold())]
        if len(found) != 1:
            many = "more than one" if found else "no"
            raise NotFound(f"There is {many} web app {id[:80]!r}. `autoclawd webapps list` shows their ids.")
        return found[0]

    def add(self, url: str, name: str) -> WebApp:
        id = new_id()
        with self._database.write() as session:
            session.add(WebAppRow(id=id, url=url, name=name, created_at=now()))
            self._database.announce(RoutinesChanged())
        return self.get(id)

    def grant(self, id: str, is_granted: bool) -> WebApp:
        with self._database.write() as session:
            id = self.get(id).id
            session.get_one(WebAppRow, id).is_granted = is_granted
            self._database.announce(RoutinesChanged())
        return self.get(id)

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            id = self.get(id).id
            routines = select(RoutineRow.id).where(RoutineRow.webapp_id == id)
            session.exec(delete(BatchRunRow).where(col(BatchRunRow.target).in_(routines)))
            session.delete(session.get_one(WebAppRow, id))
            self._database.announce(RoutinesChanged())


class RoutineStore:
    """Keeps routines and their steps in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, webapp_id: str | None = None) -> list[Routine]:
        query = select(RoutineRow).order_by(col(RoutineRow.created_at))
        with self._database.read() as session:
            rows = session.exec(query.where(RoutineRow.webapp_id == webapp_id) if webapp_id else query)
            return list(map(self._routine, rows.all()))

    def names(self) -> dict[str, str]:
        with self._database.read() as session:
            return dict(session.exec(select(RoutineRow.id, RoutineRow.name)).all())

    def get(self, id: str) -> Routine:
        with self._database.read() as session:
            found = [each for each, name in self.names().items() if id.casefold() in (each, name.casefold())]
            if len(found) != 1:
                many = "more than one" if found else "no"
                raise NotFound(f"There is {many} routine {id[:80]!r}. `autoclawd routines list` shows their ids.")
            return self._routine(session.get_one(RoutineRow, found[0]))

    def add(self, webapp_id: str, name: str, url: str, steps: Sequence[RoutineStep]) -> Routine:
        with self._database.write() as session:
            row = RoutineRow(
                id=new_id(), webapp_id=webapp_id, name=name, url=url, created_at=now(), steps=_stored(steps)
            )
            WebAppStore(self._database).get(webapp_id)
            session.add(row)
            self._database.announce(RoutinesChanged())
            return self._routine(row)

    def change(
        self,
        id: str,
        *,
        name: str | None = None,
        url: str | None = None,
        steps: Sequence[RoutineStep] | None = None,
        is_granted: bool | None = None,
    ) -> Routine:
        with self._database.write() as session:
            row = session.get_one(RoutineRow, self.get(id).id)
            row.name = name or row.name
            row.url = url or row.url
            row.steps = _stored(steps) if steps else row.steps
            row.is_granted = row.is_granted if is_granted is None else is_granted
            if steps:
                ReplayStore(self._database).close_to_mending(row.id)
            self._database.announce(RoutinesChanged())
            return self._routine(row)

    def sign_in_of(self, webapp_id: str) -> Routine | None:
        query = select(RoutineRow).where(RoutineRow.webapp_id == webapp_id, col(RoutineRow.is_sign_in))
        with self._database.read() as session:
            return next(map(self._routine, session.exec(query).all()), None)

    def mark_sign_in(self, id: str, is_sign_in: bool) -> Routine:
        """A web app has at most one."""
        with self._database.write() as session:
            row = session.get_one(RoutineRow, self.get(id).id)
            if is_sign_in and (earlier := self.sign_in_of(row.webapp_id)):
                session.get_one(RoutineRow, earlier.id).is_sign_in = False
            row.is_sign_in = is_sign_in
            self._database.announce(RoutinesChanged())
            return self._routine(row)

    def remove(self, id: str) -> None:
        with self._database.write() as session:
            id = self.get(id).id
            session.exec(delete(BatchRunRow).where(col(BatchRunRow.target) == id))
            session.delete(session.get_one(RoutineRow, id))
            self._database.announce(RoutinesChanged())

    def _routine(self, row: RoutineRow) -> Routine:
        steps = _STEPS.validate_python(row.steps)
        return Routine(
            **{name: getattr(row, name) for name in ("id", "webapp_id", "name", "url", "is_granted", "is_sign_in")},
            created_at=row.created_at.astimezone(),
            steps=steps,
            inputs=inputs_of(steps),
            outputs=outputs_of(steps),
            last_replay=next(iter(ReplayStore(self._database).newest(row.id, 1)), None),
        )
