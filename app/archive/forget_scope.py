"""All that a wish reaches in one home: rows, the copies that runs and chats have, and files."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.quotations import Quotations
from autoclawd.app.archive.transcripts import known_to_run, values_in
from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Phrase
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.traces.holdings import TOLD, WORDS
from autoclawd.app.storage.traces.sql import IDS, IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.storage.traces.tracer import Tracer
from autoclawd.app.tasks.workspace import Workspace


def search_for(wish: ForgetRequest) -> FileSearch | None:
    return FileSearch(wish.is_in, wish) if isinstance(wish, Phrase) else None


def owned_folders(home: Home) -> list[Path]:
    """Each has the files of one task or one chat, and is named by its id."""
    roots = (home.attachments, home.chats, home.workspaces)
    return [folder for root in roots for folder in sorted(root.glob("[!.]*")) if not folder.is_symlink()]


class ForgetScope:
    """Works out `found` for one wish. `search` looks for the same wish in files, if it is a phrase."""

    def __init__(self, sql: IdSetSql, home: Home, wish: ForgetRequest, search: FileSearch | None) -> None:
        self._sql, self._home, self._wish, self._search = sql, home, wish, search
        self._tracer = Tracer(sql)
        self.found = self._tracer.find(wish)
        if isinstance(wish, Everything):
            return
        if search:
            self._find_files(search)
        self._find_runs()
        if not isinstance(wish, Expired):
            self._find_chats()
            self.found.remarks = self._tracer.remarks_with(self._holds, self.found)
            gone = self.found.tasks | Tally(sql).threads(self.found)
            self.found.files = {path for path in self.found.files if path.split("/")[1] not in gone}

    @cached_property
    def quotations(self) -> Quotations:
        return Quotations(Tally(self._sql).lines(self.found))

    def _has_phrase(self, text: str) -> bool:
        return isinstance(self._wish, Phrase) and self._wish.is_in(text)

    def _holds(self, text: str) -> bool:
        return self._has_phrase(text) or self.quotations.has_long_line_in(text)

    def _quotes(self, text: str, written_at: str | None = None) -> bool:
        return self._holds(text) or self.quotations.has_short_line_in(text, written_at)

    def _find_files(self, search: FileSearch) -> None:
        found, home = self.found, self._home
        naming = """SELECT exchanges.id FROM exchanges, json_tree(json_array(json(attachments), json(rounds)))
            WHERE thread_id = ? AND key IN ('name', 'file') AND atom = ?"""
        for folder in owned_folders(home):
            for file, finding in search.folder(folder):
                if finding is True:
                    found.files.add(file.relative_to(home.path).as_posix())
                    found.exchanges |= self._sql.ids(naming, folder.name, file.name.encode(errors="replace").decode())
        for table in ("whatsapp_messages", "whatsapp_outbox"):
            waiting = self._sql.rows(f"SELECT id, file FROM {table} WHERE file IS NOT NULL")
            getattr(found, table).update(id for id, name in waiting if search.file(home.whatsapp_files / name) is True)
        # A run may have read the file in a form that cannot be searched, as it does a PDF.
        found.runs |= Tally(self._sql).runs_of(found.tasks_losing_files - found.tasks)

    def _find_runs(self) -> None:
        found, near = self.found, self._tracer.runs_near(self.found)
        query = f"""SELECT r.id, summary, is_standalone, changes FROM runs r JOIN tasks t ON t.id = task_id
            WHERE t.id NOT IN {IDS} AND (? OR r.id IN {IDS})"""
        rows = list(self._sql.rows(query, found.tasks, isinstance(self._wish, Phrase), near))
        for id, summary, is_standalone, changes in rows:
            holds = self._quotes if id in near else self._has_phrase
            if id in found.runs or any(map(holds, known_to_run(self._sql, self._home, id))):
                found.runs.add(id)
            # What was drawn from expired words stays.
            if isinstance(self._wish, Expired):
                continue
            if is_standalone and self._is_in_result(id, changes):
                found.results.add(id)
                found.runs.add(id)
            # For a task with no project, the closing words are the work itself.
            is_spared = is_standalone and isinstance(self._wish, Phrase) and not holds(summary)
            if id in found.runs and not is_spared:
                found.summaries.add(id)

    def _is_in_result(self, id: str, changes: str) -> bool:
        if isinstance(self._wish, Phrase) and any(map(self._wish.is_in_name, values_in(changes))):
            return True
        searches = [self._search] if self._search else []
        if id in self.found.runs and self.quotations:
            searches.append(FileSearch(self._quotes))
        folder = self._home.runs / id
        for search in searches:
            files = [*search.made_by(folder, with_earlier=True), *search.folder(Workspace(folder).copy)]
            if any(finding is True for _, finding in files):
                return True
        return False

    def _find_chats(self) -> None:
        found = self.found
        for table, told in TOLD.items():
            written: Iterable[tuple[str, str]] = (row for query in WORDS[table] for row in self._sql.rows(query))
            reached = getattr(found, table)
            reached.update([id for id, text in written if id not in reached and self._holds(text)])
            for id, at, result in self._sql.rows(told):
                if id not in reached and any(self._quotes(text, at) for text in values_in(result)):
                    reached.add(id)
        found.exchanges = self._tracer.with_all_later(found.exchanges, found.cards)
