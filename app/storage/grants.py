"""Steps that runs are always allowed."""

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.grants import Access, AccessRequest, Grant
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import ProjectsChanged
from autoclawd.app.storage.approvals import ApprovalStore
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.tasks import GrantRow, ProjectRow


class GrantStore:
    """Keeps what the owner always allows the runs of a project to reach."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._approvals = ApprovalStore(database)

    def grants(self, *conditions: ColumnElement[bool]) -> list[Grant]:
        query = select(GrantRow, ProjectRow.name).outerjoin(ProjectRow).where(*conditions).order_by(GrantRow.target)
        with self._database.read() as session:
            return [
                Grant(id=row.id, project=name, access=Access(row.access), target=row.target)
                for row, name in session.exec(query)
            ]

    def granted(self, task: Task) -> frozenset[AccessRequest]:
        """A skill or a capability has its own grants, and none of its project's."""
        if task.recipe:
            return self._approvals.granted(task.recipe)
        grants = self.grants(col(GrantRow.project_id) == task.project_id)
        return frozenset(AccessRequest(grant.access, grant.target) for grant in grants)

    def keep(self, task: Task, request: AccessRequest) -> None:
        """For every later task like this one."""
        if task.recipe:
            self._approvals.keep(task.recipe, request)
        else:
            self.grant(task.project_id, request)

    def grant(self, project_id: str | None, request: AccessRequest) -> Grant:
        same = (
            col(GrantRow.project_id) == project_id,
            col(GrantRow.access) == request.access,
            col(GrantRow.target) == request.target,
        )
        with self._database.write() as session:
            if not self.grants(*same):
                session.add(GrantRow(id=new_id(), project_id=project_id, access=request.access, target=request.target))
                self._database.announce(ProjectsChanged())
            return self.grants(*same)[0]

    def revoke(self, grant_id: str) -> Grant:
        with self._database.write() as session:
            grant = next((grant for grant in self.grants() if grant.id == grant_id), None)
            if grant is None:
                raise NotFound(f"There is no grant {grant_id!r}. `autoclawd grants list` shows them.")
            session.delete(session.get_one(GrantRow, grant_id))
            self._database.announce(ProjectsChanged())
            return grant
