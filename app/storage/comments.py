"""Comments on diffs that have not been sent yet."""

from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlmodel import col, select

from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.tasks import UnsentCommentRow
from autoclawd.app.storage.tasks import TaskStore

_COMMENT = TypeAdapter(Comment)


class UnsentComments:
    """Keeps each task's, so that they outlast the app."""

    def __init__(self, database: Database, tasks: TaskStore) -> None:
        self._database = database
        self._tasks = tasks

    def of(self, task_id: str) -> list[Comment]:
        return [_COMMENT.validate_python(row.comment) for row in self._rows(task_id)]

    def keep(self, task_id: str, comments: Sequence[Comment]) -> None:
        """In the place of those that it has. One that is unchanged keeps its time, which forgetting goes by."""
        wanted = [_COMMENT.dump_python(each, mode="json") for each in comments]
        with self._database.write() as session:
            for row in self._rows(task_id):
                if row.comment in wanted:
                    wanted.remove(row.comment)
                else:
                    session.delete(row)
            session.add_all(UnsentCommentRow(id=new_id(), task_id=task_id, comment=each, at=now()) for each in wanted)

    def _rows(self, task_id: str) -> Sequence[UnsentCommentRow]:
        query = select(UnsentCommentRow).where(UnsentCommentRow.task_id == self._tasks.get(task_id).id)
        with self._database.read() as session:
            return session.exec(query.order_by(col(UnsentCommentRow.at))).all()
