"""How the core and each feature tell forgetting where their words are stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.sql import IdSetSql

TraceStep = Callable[[IdSetSql, Traces], None]


@dataclass(frozen=True)
class Expiry:
    """Rows go if they meet the condition `where`, whose `?` is the moment that the setting keep.LIMIT_days gives."""

    limit: str
    where: str


@dataclass(frozen=True, kw_only=True)
class TracedTable:
    """A table that has an `id` and holds the user's words. A row goes if it has the words, or is from the time."""

    name: str
    # What the preview calls one row. With "web app", rows are counted as `web_apps`.
    noun: str
    # Queries that give a row's id and then words in it. JSON is taken apart first, since it escapes letters.
    words: tuple[str, ...]
    # Expressions for a row's moment, and for its text in the preview. With no text, rows are not listed.
    at: str
    shown: str | None
    expiry: Expiry | None = None
    goes_with_its_time: bool = True
    is_counted: bool = True
    # If not, a `tidy` step empties the rows that were found.
    is_deleted: bool = True
    # For what a model wrote or was told, which may quote forgotten lines. It gives an id, a moment and a text or JSON.
    told: str | None = None
    # The column `file` names a file in this folder, which is searched and erased with its row.
    file_folder: Callable[[Home], Path] | None = None

    @property
    def counted_as(self) -> str:
        return f"{self.noun.lower().replace(' ', '_')}s"


@dataclass(frozen=True)
class Remark:
    """A column of our own sentences, which may quote the user. One that has the words is emptied, and its row stays.

    `at` dates it. `owner` is the table and the column of the row that it goes with, if that is not its own.
    """

    table: str
    column: str
    at: str
    owner: tuple[str, str] | None = None

    @property
    def prefix(self) -> str:
        """In `Traces.remarks`, the row's id follows it."""
        return f"{self.table}.{self.column}/"


@dataclass(frozen=True)
class RowFolders:
    """A folder with one for each row, named by its id. Their files are searched, and those that `going` names go whole.

    `cure` tells the user how to be rid of a file that cannot be searched.
    """

    root: Callable[[Home], Path]
    going: Callable[[IdSetSql, Traces], set[str]]
    cure: str

    def within(self, home: Home) -> list[Path]:
        return [folder for folder in sorted(self.root(home).glob("[!.]*")) if not folder.is_symlink()]


@dataclass(frozen=True, kw_only=True)
class ForgettingRules:
    """All that forgetting and retention have to know of some tables and their files.

    A test requires every table to be in `tables`, `dependent_tables` or `wordless_tables`.
    """

    tables: tuple[TracedTable, ...] = ()
    # Their rows go through a foreign key, a trigger or a `tidy` step.
    dependent_tables: tuple[str, ...] = ()
    # They hold nothing but the owner's choices, or no words at all.
    wordless_tables: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()
    row_folders: tuple[RowFolders, ...] = ()
    # These add the rows that were derived from those found. Retention skips them, as it does `after_search`.
    derived: tuple[TraceStep, ...] = ()
    # These add more once files and what models were told have been searched.
    after_search: tuple[TraceStep, ...] = ()
    # These run after the rows are deleted, in the same transaction.
    tidy: tuple[TraceStep, ...] = ()
    # These give the keyring's names for passwords that rows use, so that none outlasts a forgetting that is killed.
    passwords: tuple[Callable[[Database], set[str]], ...] = ()

    def joined(self, others: Iterable["ForgettingRules"]) -> "ForgettingRules":
        whole = dict(vars(self))
        for other in others:
            for name, rules in vars(other).items():
                whole[name] += rules
        return ForgettingRules(**whole)

    @property
    def nouns(self) -> dict[str, str]:
        return {table.counted_as: table.noun for table in self.tables}

    def folders_going(self, sql: IdSetSql, found: Traces) -> set[str]:
        return {id for folders in self.row_folders for id in folders.going(sql, found)}
