from pathlib import Path

from sqlmodel import select

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.events import ProjectsChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.tables.tasks import ProjectRow

_PINNED = "projects.pinned"


class ProjectStore:
    """Keeps the user's projects, and refuses two with the same name."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._flags = FlagStore(database)

    def all(self) -> list[Project]:
        with self._database.read() as session:
            pinned = self._flags.get(_PINNED)
            return [
                Project(
                    id=row.id,
                    name=row.name,
                    path=Path(row.path),
                    autonomy=Autonomy(row.autonomy),
                    aliases=tuple(row.aliases),
                    is_pinned=row.id == pinned,
                    chosen_check=row.chosen_check,
                )
                for row in session.exec(select(ProjectRow).order_by(ProjectRow.name))
            ]

    def get(self, name_or_id: str) -> Project:
        projects = self.all()
        for project in projects:
            if name_or_id.casefold() in (project.id, *_names(project)):
                return project
        names = ", ".join(project.name for project in projects)
        cure = f"Choose from: {names}." if names else "Add one with: autoclawd projects add PATH"
        raise NotFound(f"There is no project called {name_or_id!r}. {cure}")

    def save(self, project: Project) -> Project:
        with self._database.write() as session:
            for other in self.all():
                if other.id != project.id and other.path == project.path:
                    raise UserError(f"{project.path} is already the project {other.name}. Use that one.")
                if other.id != project.id and (taken := _names(other) & _names(project)):
                    raise UserError(f"The project {other.name} is already called {min(taken)}. Choose another name.")
            session.merge(
                ProjectRow(
                    id=project.id,
                    name=project.name,
                    path=str(project.path),
                    autonomy=project.autonomy,
                    aliases=list(project.aliases),
                    chosen_check=project.chosen_check,
                    was_offered_apply=self.was_offered_apply(project),
                )
            )
            self._database.announce(ProjectsChanged())
        return project

    def was_offered_apply(self, project: Project) -> bool:
        with self._database.read() as session:
            return bool(session.exec(select(ProjectRow.was_offered_apply).where(ProjectRow.id == project.id)).first())

    def note_apply_offered(self, project: Project) -> None:
        with self._database.write() as session:
            session.get_one(ProjectRow, project.id).was_offered_apply = True

    def pin(self, project: Project | None) -> None:
        with self._database.write():
            self._flags.set(_PINNED, project.id if project else None)
            self._database.announce(ProjectsChanged())

    def remove(self, project: Project) -> None:
        with self._database.write() as session:
            session.delete(session.get_one(ProjectRow, project.id))
            self._database.announce(ProjectsChanged())


def _names(project: Project) -> set[str]:
    return {name.casefold() for name in (project.name, *project.aliases)}
