"""Names what forgetting leaves although it holds the words, or may, and says why."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from autoclawd.app.archive.erasing import OUR_PAGE
from autoclawd.app.archive.file_search import FileSearch
from autoclawd.app.archive.file_text import UnreadableFile
from autoclawd.app.archive.forget_scope import ForgetScope
from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest, Phrase
from autoclawd.app.feature import Features
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules
from autoclawd.app.storage.traces.sql import IDS, IdSetSql


def remainder(
    sql: IdSetSql,
    home: Home,
    settings: SettingsFile,
    features: Features,
    request: ForgetRequest,
    reach: ForgetScope,
    search: FileSearch | None,
) -> tuple[str, ...]:
    if isinstance(request, Everything | Expired):
        return ()
    left = list(_in_runs(sql, home, reach, search))
    if search and isinstance(request, Phrase):
        left += _unreadable(sql, home, features.forgetting, reach.found, search)
        left += _in_own_files(home, features.folders.users(home), search)
        left += _in_choices(sql, settings, request)
    return tuple(os.fsencode(each).decode(errors="replace") for each in dict.fromkeys(left))


def _unreadable(sql: IdSetSql, home: Home, rules: ForgettingRules, found: Traces, search: FileSearch) -> Iterator[str]:
    for folders in rules.row_folders:
        gone = folders.going(sql, found)
        staying = (folder for folder in folders.within(home) if folder.name not in gone)
        for file, finding in chain.from_iterable(map(search.folder, staying)):
            if isinstance(finding, UnreadableFile):
                yield f"{file} could not be searched, because it {finding.reason}. {folders.cure} if it has the words."


def _in_runs(sql: IdSetSql, home: Home, reach: ForgetScope, search: FileSearch | None) -> Iterator[str]:
    found = reach.found
    quoted = FileSearch(
        lambda text: reach.quotations.has_long_line_in(text) or reach.quotations.has_short_line_in(text)
    )
    query = f"""SELECT r.id, t.id, is_standalone FROM runs r JOIN tasks t ON t.id = task_id
        WHERE t.id NOT IN {IDS} AND r.id NOT IN {IDS} AND changes != '[]' ORDER BY started_at DESC"""
    for id, task, is_standalone in list(sql.rows(query, found.tasks, found.results)):
        searches = filter(None, (search, quoted if id in found.runs else None))
        for path, finding in (each for one in searches for each in one.made_by(home.runs / id)):
            if finding is True:
                yield (
                    f"{path}, in the diff of task {task}, has the words. It stays because it is work on your project. "
                    "Forget that task's title to erase its diff too."
                )
            elif finding and is_standalone:
                yield f"{path}, in the result of task {task}, could not be searched, because it {finding.reason}."


def _in_own_files(home: Home, folders: list[Path], search: FileSearch) -> Iterator[str]:
    def is_erased_from(file: Path) -> bool:
        return file.parent == home.world_model and bool(OUR_PAGE.fullmatch(file.name))

    for folder in folders:
        for file, finding in search.folder(folder):
            if finding is True and not is_erased_from(file):
                yield f"{file} has the words. It stays because it is a file that you keep. Edit it yourself."


def _in_choices(sql: IdSetSql, settings: SettingsFile, phrase: Phrase) -> Iterator[str]:
    for key, declared in settings.schema.declarations.items():
        value = settings.get(key) if declared.has_users_words else ()
        if phrase.is_in(*([value] if isinstance(value, str) else value)):
            yield f"The setting {key} has the words. It stays because you chose it. Change it in Settings."
    named = "SELECT p.name, value FROM projects p, json_each(json_insert(aliases, '$[#]', p.name))"
    for project in sorted({name for name, word in sql.rows(named) if phrase.is_in(word)}):
        yield f"The project {project} is named with the words. It stays because you added it. Rename or remove it."
    for (target,) in sql.rows("SELECT target FROM grants"):
        if phrase.is_in(target):
            yield f"The grant of {target} has the words. It stays because you gave it. Revoke it in Settings."
