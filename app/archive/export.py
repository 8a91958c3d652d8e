"""Everything that is kept, as Markdown to read and JSON for programs."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

from sqlalchemy import LargeBinary, MetaData
from sqlmodel import Session, col, select

from autoclawd.app.archive.drafts import copy_folder, drafting
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import escaped
from autoclawd.app.feature import Features
from autoclawd.app.registry import as_json
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home, unused
from autoclawd.app.storage.tables.memory import AnswerRow, ConversationRow, ObservationRow
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.paths import is_within


@dataclass(frozen=True)
class Exporter:
    """Writes all that is kept to a new folder outside the home."""

    home: Home
    database: Database
    features: Features

    def export(self, parent: Path) -> Path:
        if not parent.is_dir():
            raise UserError(f"There is no folder at {parent}. Choose one that exists.")
        if is_within(parent.resolve(), self.home.path):
            raise UserError(f"{parent} is in AutoClawd's own folder, where forgetting would miss it. Choose another.")
        with drafting(self.home, parent, "nothing was exported") as folder:
            with self.database.read() as session:
                _tables(session, self.features.database_schema, folder / "json")
                _timeline(session, folder / "timeline")
                _write(folder / "answers.md", _answers(session))
            _write(folder / "tasks.md", _tasks(TaskStore(self.database)))
            for feature in self.features:
                for name, lines in feature.export(self.database).items():
                    _write(folder / name, lines)
            for kept in filter(Path.is_dir, self.features.folders.kept(self.home)):
                copy_folder(kept, folder / kept.name)
            return folder.rename(unused(parent, f"autoclawd-export-{now():%Y%m%d}"))


def _write(file: Path, lines: Iterable[str]) -> None:
    file.parent.mkdir(exist_ok=True)
    with file.open("w", encoding="utf-8") as opened:
        opened.writelines(f"{line}\n" for line in lines)


def _tables(session: Session, schema: MetaData, folder: Path) -> None:
    """An array for each table, written row by row. The search index and the vectors of voices are left out."""
    for name, table in schema.tables.items():
        if not name.startswith("search_"):
            columns = [each for each in table.columns if not isinstance(each.type, LargeBinary)]
            rows = session.connection().execute(table.select().with_only_columns(*columns)).mappings()
            lines = (json.dumps(as_json(dict(row)), ensure_ascii=False) for row in rows)
            _write(folder / f"{name}.json", _array(lines))


def _array(items: Iterable[str]) -> Iterator[str]:
    yield "["
    yield from (f"{',' if place else ' '}{item}" for place, item in enumerate(items))
    yield "]"


def _timeline(session: Session, folder: Path) -> None:
    query = select(ObservationRow, ConversationRow).outerjoin(ConversationRow).order_by(col(ObservationRow.at))
    rows = session.exec(query.execution_options(yield_per=1000))
    for day, of_day in groupby(rows, lambda pair: pair[0].at.astimezone().date()):
        talks: dict[str | None, list[str]] = {}
        for line, talk in of_day:
            heading = (
                [f"\n## {escaped(talk.title) or 'Talk'}\n", escaped(talk.summary), ""] if talk else ["\n## Episodes\n"]
            )
            who = line.speaker if talk else line.kind
            said = f"{who}: {line.text}" if who else line.text
            talks.setdefault(line.conversation_id, heading).append(f"- {line.at.astimezone():%H:%M:%S} {escaped(said)}")
        _write(folder / f"{day}.md", [f"# {day}", *(line for lines in talks.values() for line in lines)])


def _moment(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def _answers(session: Session) -> Iterator[str]:
    yield "# Questions and answers"
    for row in session.exec(select(AnswerRow).order_by(col(AnswerRow.at))):
        yield f"\n## {escaped(row.question)}\n\n{_moment(row.at)}\n\n{escaped(row.answer)}"


def _tasks(tasks: TaskStore) -> Iterator[str]:
    yield "# Tasks"
    for task in reversed(tasks.newest()):
        facts = ", ".join(filter(None, (_moment(task.created_at), task.status, task.project)))
        yield f"\n## {escaped(task.title)}\n\n{escaped(facts)}"
        yield from (f"\n> {escaped(quote.text)}" for quote in task.quotes)
        yield from (f"\n{escaped(text)}" for text in (task.details, *(run.summary for run in task.runs)) if text)
