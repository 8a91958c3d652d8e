"""Keeps the world model and its Markdown files alike. Where the user has changed a file, the file wins."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import explain
from autoclawd.app.domain.limits import FACT_CHARACTERS
from autoclawd.app.domain.memory import Fact, FactFinding, FactKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import escaped
from autoclawd.app.memory import markdown
from autoclawd.app.memory.markdown import Block
from autoclawd.app.memory.world import WorldModel
from autoclawd.app.storage.home import write_atomically
from autoclawd.app.storage.projects import ProjectStore

GENERAL = "you"
GENERAL_TITLE = "You"
# An editor may empty a file for a moment while it saves.
SAVING_SECONDS = 2


@dataclass
class _Page:
    """`key` is a project's id, or GENERAL. `text` is None if there is no file."""

    key: str
    path: Path
    text: str | None
    blocks: list[Block]

    @property
    def project_id(self) -> str | None:
        return None if self.key == GENERAL else self.key


class WorldModelFiles:
    """Each fact records the page and the words that it was last written with, which is how an edit is recognised."""

    def __init__(self, folder: Path, world: WorldModel, projects: ProjectStore) -> None:
        self._folder = folder
        self._world = world
        self._facts = world.facts
        self._projects = projects
        self._seen: object = None
        self._is_unsettled = False
        self._problem: str | None = None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For a change that comes after any edit to the files, and is in them when it ends."""
        self.sync()
        yield
        self.sync()

    def sync(self) -> str | None:
        """Returns what is wrong with any file that had to be left alone."""
        with self._facts.transaction():
            if self._seen != (state := self._state()):
                self._seen = None
                self._is_unsettled = False
                self._problem = self._sync()
                self._seen = None if self._is_unsettled else state
            return self._problem

    def _sync(self) -> str | None:
        problems = []
        pages = {}
        for key, title in {GENERAL: GENERAL_TITLE, **{each.id: each.name for each in self._projects.all()}}.items():
            path = self._path(key, title)
            try:
                text = _read(path)
            except UnicodeDecodeError:
                problems.append(f"{path} is not UTF-8 text, so it is left alone. Save it again as UTF-8.")
                continue
            except OSError as error:
                problems.append(explain(error))
                continue
            if text != "" or time.time() - path.stat().st_mtime > SAVING_SECONDS:
                pages[key] = _Page(key, path, text, markdown.parse(text or f"# {escaped(title)}\n"))
            else:
                self._is_unsettled = True
        self._take_edits(pages)
        facts = self._facts.all(with_quotes=False)
        written = self._facts.written()
        for page in pages.values():
            self._write(page, {fact.id: fact for fact in facts if fact.project_id == page.project_id}, written)
        return "\n".join(problems) or None

    def _path(self, key: str, title: str) -> Path:
        if key == GENERAL:
            return self._folder / f"{GENERAL}.md"
        slug = "-".join(re.findall(r"\w+", title.casefold()))[:40]
        return next(self._folder.glob(f"*-{key}.md"), self._folder / f"{slug}-{key}.md")

    def _state(self) -> object:
        files = {path: path.stat() for path in self._folder.glob("*.md") if path.exists()}
        stamps = {path: (found.st_mtime_ns, found.st_size, found.st_ino) for path, found in files.items()}
        return stamps, self._facts.changes, self._projects.all()

    def _take_edits(self, pages: dict[str, _Page]) -> None:
        facts = {fact.id: fact for fact in self._facts.all(with_quotes=False)}
        written = self._facts.written()
        found = set()
        for page in pages.values():
            for block in page.blocks:
                if block.id in facts and block.id not in found and block.text:
                    found.add(block.id)
                    self._take_edit(facts[block.id], written.get(block.id), page, block)
                elif block.kind and block.text and (block.id is None or block.id in found):
                    self._take_new(block.kind, page, block)
        for id, was in written.items():
            page_was = pages.get(was.partition("\t")[0])
            if id in facts and id not in found and page_was and page_was.text is not None:
                self._facts.remove(facts[id])

    def _take_edit(self, fact: Fact, was: str | None, page: _Page, block: Block) -> None:
        key, section, text = was.split("\t", 2) if was else (page.key, block.section, fact.text)
        if page.key != key:
            self._facts.amend(fact.id, project_id=page.project_id, is_edited=True)
        if block.section != section and block.kind:
            self._facts.amend(fact.id, kind=block.kind, superseded_by=None, is_edited=True)
        if block.text != text:
            self._world.reword(fact, block.text[:FACT_CHARACTERS])

    def _take_new(self, kind: FactKind, page: _Page, block: Block) -> None:
        finding = FactFinding(
            kind=kind,
            text=block.text[:FACT_CHARACTERS],
            project_id=page.project_id,
            origin=Origin.OWNER,
            at=now(),
            quotes=(),
        )
        block.mark(self._facts.add(finding, is_edited=True).id)

    def _write(self, page: _Page, facts: dict[str, Fact], written: dict[str, str]) -> None:
        blocks = []
        placed = {}
        for block in page.blocks:
            if block.id is None:
                blocks.append(block)
            elif (fact := facts.get(block.id)) and fact.id not in placed and _belongs(fact, block):
                is_same = block.text[:FACT_CHARACTERS] == fact.text
                blocks.append(block if is_same else Block([markdown.bullet(fact)], block.section))
                placed[fact.id] = f"{page.key}\t{block.section}\t{blocks[-1].text}"
        for fact in facts.values():
            if fact.id not in placed:
                markdown.append(blocks, markdown.section_of(fact), markdown.bullet(fact))
                placed[fact.id] = f"{page.key}\t{markdown.section_of(fact).casefold()}\t{fact.text}"
        text = markdown.joined(blocks)
        if (facts or page.text is not None) and text != markdown.joined(markdown.parse(page.text or "")):
            self._folder.mkdir(exist_ok=True)
            self._is_unsettled = True
            if _read(page.path) != page.text:
                # Saved again since it was read. The next round takes that in.
                return
            write_atomically(page.path.resolve(), text.encode())
        for id, mark in placed.items():
            if written.get(id) != mark:
                self._facts.mark_written(id, mark)


def _belongs(fact: Fact, block: Block) -> bool:
    """A bullet that the user has put under a heading of their own stays there, until it is superseded."""
    if fact.superseded_by or block.section == markdown.EARLIER.casefold():
        return block.section == markdown.section_of(fact).casefold()
    return block.kind in (None, fact.kind)


def _read(path: Path) -> str | None:
    try:
        return path.read_text("utf-8-sig")
    except FileNotFoundError:
        return None
