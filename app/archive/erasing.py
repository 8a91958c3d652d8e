"""Erases what a request reaches from one home: the live one, or a backup, which has the same shape."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.forget_scope import ForgetScope
from autoclawd.app.domain.forgetting import Everything, ForgetRequest, Phrase
from autoclawd.app.memory import markdown
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.home import Home, remove_locked, write_atomically
from autoclawd.app.storage.search_index import scrub
from autoclawd.app.storage.traces.deletion import delete
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.tasks.workspace import Workspace

OUR_PAGE = re.compile(r"you\.md|.*-[0-9a-f]{10}\.md")


@dataclass(frozen=True)
class Eraser:
    """Deletes the rows and files that a request reaches, in one transaction."""

    home: Home
    database: Database
    rules: ForgettingRules

    def erase(
        self, request: ForgetRequest, search: FileSearch | None, note: Callable[[Traces], Traces]
    ) -> dict[str, int]:
        """The write-ahead log is left for the caller to empty.

        `note` journals what was found before any of it goes, and adds what an attempt that was killed had found.
        """
        with self.database.write() as session:
            sql = IdSetSql(connection_of(session))
            found = note(ForgetScope(sql, self.home, self.rules, request, search).found)
            counts = Tally(sql).counts(found, self.rules)
            self._erase_files(sql, found)
            self._erase_from_pages(found, request)
            delete(sql, found, request, self.rules)
            if found:
                scrub(connection_of(session))
        return counts

    def _erase_files(self, sql: IdSetSql, found: Traces) -> None:
        """They go before their rows, which alone say where they are."""
        tally = Tally(sql)
        for id in found.runs:
            remove_locked(Workspace(self.home.runs / id).agent_state)
        for id in tally.runs_of(found.tasks) | found.results:
            remove_locked(self.home.runs / id)
        for folders in self.rules.row_folders:
            for id in folders.going(sql, found):
                remove_locked(folders.root(self.home) / id)
        for path in found.files:
            self._erase_file(path)
        for table in self.rules.tables:
            if table.file_folder:
                for name in sql.ids(f"SELECT file FROM {table.name} WHERE id IN {IDS}", found[table.name]):
                    (table.file_folder(self.home) / name).unlink(missing_ok=True)
        for number in tally.with_audio(found):
            self.home.sound_of(str(number)).unlink(missing_ok=True)
        for number in tally.with_picture(found):
            self.home.screenshot_of(str(number)).unlink(missing_ok=True)

    def _erase_file(self, path: str) -> None:
        """The words may have been in the name of a folder that it is in."""
        file = self.home.path / path
        owners = self.home.path.joinpath(*path.split("/")[:2])
        file.unlink(missing_ok=True)
        for folder in file.parents[: file.parents.index(owners)]:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()

    def _erase_from_pages(self, found: Traces, request: ForgetRequest) -> None:
        for page in (each for each in self.home.world_model.glob("*.md") if OUR_PAGE.fullmatch(each.name)):
            if isinstance(request, Everything):
                page.unlink()
                continue
            blocks = markdown.parse(page.read_text("utf-8-sig", "surrogateescape"))
            kept = [block for block in blocks if block.id not in found.facts and not is_named_prose(block, request)]
            if len(kept) < len(blocks):
                write_atomically(page.resolve(), markdown.joined(kept).encode(errors="surrogateescape"))


def is_named_prose(block: markdown.Block, request: ForgetRequest) -> bool:
    """One of the user's own lines in the Markdown, which has the words."""
    return isinstance(request, Phrase) and block.is_prose and request.is_in(block.text)
