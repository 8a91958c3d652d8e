"""All that a request reaches in one home: rows, the copies that runs and chats have, and files."""

from functools import cached_property

from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.quotations import Quotations
from autoclawd.app.archive.transcripts import known_to_run, values_in
from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Phrase
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.storage.traces.tracer import Tracer
from autoclawd.app.tasks.workspace import Workspace


def search_for(request: ForgetRequest) -> FileSearch | None:
    return FileSearch(request.is_in, request) if isinstance(request, Phrase) else None


class ForgetScope:
    """Works out `found` for one request. `search` looks for the same request in files, if it is a phrase."""

    def __init__(
        self, sql: IdSetSql, home: Home, rules: ForgettingRules, request: ForgetRequest, search: FileSearch | None
    ) -> None:
        self._sql = sql
        self._home = home
        self._rules = rules
        self._request = request
        self._search = search
        self._tracer = Tracer(sql, rules)
        self.found = self._tracer.find(request)
        if isinstance(request, Everything):
            return
        if search:
            self._find_files(search)
        self._find_runs()
        if not isinstance(request, Expired):
            self._find_what_models_were_told()
            for step in rules.after_search:
                step(sql, self.found)
            self.found.remarks = self._tracer.remarks_with(self._holds, self.found)
            gone = rules.folders_going(sql, self.found)
            self.found.files = {path for path in self.found.files if path.split("/")[1] not in gone}

    @cached_property
    def quotations(self) -> Quotations:
        return Quotations(Tally(self._sql).lines(self.found))

    def _has_phrase(self, text: str) -> bool:
        return isinstance(self._request, Phrase) and self._request.is_in(text)

    def _holds(self, text: str) -> bool:
        return self._has_phrase(text) or self.quotations.has_long_line_in(text)

    def _quotes(self, text: str, written_at: str | None = None) -> bool:
        return self._holds(text) or self.quotations.has_short_line_in(text, written_at)

    def _find_files(self, search: FileSearch) -> None:
        found = self.found
        home = self._home
        for folder in (each for folders in self._rules.row_folders for each in folders.within(home)):
            for file, finding in search.folder(folder):
                if finding is True:
                    found.files.add(file.relative_to(home.path).as_posix())
        for table in self._rules.tables:
            if table.file_folder:
                folder = table.file_folder(home)
                named = self._sql.rows(f"SELECT id, file FROM {table.name} WHERE file IS NOT NULL")
                found[table.name].update(id for id, name in named if search.file(folder / name) is True)
        # A run may have read the file in a form that cannot be searched, as it does a PDF.
        found.runs |= Tally(self._sql).runs_of(found.tasks_losing_files - found.tasks)

    def _find_runs(self) -> None:
        found = self.found
        near = self._tracer.runs_near(self.found)
        query = f"""SELECT r.id, summary, is_standalone, changes FROM runs r JOIN tasks t ON t.id = task_id
            WHERE t.id NOT IN {IDS} AND (? OR r.id IN {IDS})"""
        rows = list(self._sql.rows(query, found.tasks, isinstance(self._request, Phrase), near))
        for id, summary, is_standalone, changes in rows:
            holds = self._quotes if id in near else self._has_phrase
            if id in found.runs or any(map(holds, known_to_run(self._sql, self._home, id))):
                found.runs.add(id)
            # What was drawn from expired words stays.
            if isinstance(self._request, Expired):
                continue
            if is_standalone and self._is_in_result(id, changes):
                found.results.add(id)
                found.runs.add(id)
            # For a task with no project, the closing words are the work itself.
            is_spared = is_standalone and isinstance(self._request, Phrase) and not holds(summary)
            if id in found.runs and not is_spared:
                found.summaries.add(id)

    def _is_in_result(self, id: str, changes: str) -> bool:
        if isinstance(self._request, Phrase) and any(map(self._request.is_in_name, values_in(changes))):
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

    def _find_what_models_were_told(self) -> None:
        for table in self._rules.tables:
            if not table.told:
                continue
            reached = self.found[table.name]
            for query in table.words:
                for id, *texts in self._sql.rows(query):
                    if id not in reached and any(map(self._holds, filter(None, texts))):
                        reached.add(id)
            for id, at, result in self._sql.rows(table.told):
                if id not in reached and any(self._quotes(text, at) for text in values_in(result)):
                    reached.add(id)
