"""Erases what a wish reaches from one home: the live one, or a backup, which has the same shape."""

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
from autoclawd.app.storage.traces.holdings import Traces
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.storage.traces.tally import Tally
from autoclawd.app.tasks.workspace import Workspace

OUR_PAGE = re.compile(r"you\.md|.*-[0-9a-f]{10}\.md")


@dataclass(frozen=True)
class Eraser:
    """Erases from one home."""

    home: Home
    database: Database

    def erase(self, wish: ForgetRequest, search: FileSearch | None, note: Callable[[Traces], Traces]) -> dict[str, int]:
        """The write-ahead log is left for the caller to empty.

        `note` journals what was found before any of it goes, and adds what an attempt that was killed had found.
        """
        with self.database.write() as session:
            tally = Tally(sql := IdSetSql(connection_of(session)))
            found = note(ForgetScope(sql, self.home, wish, search).found)
            counts = tally.counts(found)
            self._erase_files(tally, found)
            self._erase_from_pages(found, wish)
            delete(sql, found, wish)
            if found:
                scrub(connection_of(session))
        return counts

    def _erase_files(self, tally: Tally, found: Traces) -> None:
        """They go before their rows, which alone say where they are."""
        for id in found.runs:
            remove_locked(Workspace(self.home.runs / id).agent_state)
        for id in tally.runs_of(found.tasks) | found.results:
            remove_locked(self.home.runs / id)
        for id in found.tasks:
            remove_locked(self.home.attachments / id)
        for id in tally.threads(found):
            remove_locked(self.home.chats / id)
            remove_locked(self.home.workspaces / id)
        for path in found.files:
            self._erase_file(path)
        for name in tally.whatsapp_files(found):
            (self.home.whatsapp_files / name).unlink(missing_ok=True)
        for number in tally.with_audio(found):
            self.home.sound_of(str(number)).unlink(missing_ok=True)
        for number in tally.with_picture(found):
            self.home.screenshot_of(str(number)).unlink(missing_ok=True)

    def _erase_file(self, path: str) -> None:
        """The words may have been in the name of a folder that it is in."""
        file, owners = self.home.path / path, self.home.path.joinpath(*path.split("/")[:2])
        file.unlink(missing_ok=True)
        for folder in file.parents[: file.parents.index(owners)]:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()

    def _erase_from_pages(self, found: Traces, wish: ForgetRequest) -> None:
        for page in (each for each in self.home.world_model.glob("*.md") if OUR_PAGE.fullmatch(each.name)):
            if isinstance(wish, Everything):
                page.unlink()
                continue
            blocks = markdown.parse(page.read_text("utf-8-sig", "surrogateescape"))
            kept = [block for block in blocks if block.id not in found.facts and not is_named_prose(block, wish)]
            if len(kept) < len(blocks):
                write_atomically(page.resolve(), markdown.joined(kept).encode(errors="surrogateescape"))


def is_named_prose(block: markdown.Block, wish: ForgetRequest) -> bool:
    """One of the user's own lines in the Markdown, which has the words."""
    return isinstance(wish, Phrase) and block.is_prose and wish.is_in(block.text)
