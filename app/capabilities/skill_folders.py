"""The skills on disk: the user's, and under them the built-in ones. Each is read again whenever it has changed."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autoclawd.app.capabilities.needs.reading import with_needs
from autoclawd.app.capabilities.skill_file import parse_skill
from autoclawd.app.domain.errors import NotFound, UserError, explain
from autoclawd.app.domain.limits import SKILL_BYTES, SKILL_FILES
from autoclawd.app.domain.skills import Skill, is_slug
from autoclawd.app.storage.home import remove, write_atomically, write_files

MAIN = "SKILL.md"
NEVER_PART = ("node_modules", "__pycache__")


def main_file(folder: Path) -> Path | None:
    """It may be a link, but only to other Markdown: an imported one could name a private key."""
    files = (folder / name for name in (MAIN, MAIN.lower(), "Skill.md"))
    return next((file for file in files if os.path.isfile(file) and file.resolve().suffix == ".md"), None)  # noqa: PTH113


def files_of(folder: Path) -> dict[str, Path]:
    """By their paths within it. Hidden files are no part of a skill, nor are links, which could lead anywhere."""
    main = main_file(folder)
    found = {MAIN: main} if main else {}
    size = main.stat().st_size if main else 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in NEVER_PART]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.is_file() and not file.is_symlink() and not (main and file.samefile(main)):
                found[file.relative_to(folder).as_posix()] = file
                size += file.stat().st_size
            if len(found) > SKILL_FILES or size > SKILL_BYTES:
                raise UserError(f"It is over the limit of {SKILL_FILES} files or {SKILL_BYTES // 10**6} MB. Trim it.")
    return dict(sorted(found.items()))


def contents_of(folder: Path) -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in files_of(folder).items()}


def skill_of(slug: str, contents: Mapping[str, bytes]) -> Skill:
    try:
        text = contents[MAIN].decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("It is not UTF-8 text. Save it again as UTF-8.") from None
    hashes = [(name, hashlib.sha256(content).hexdigest()) for name, content in sorted(contents.items())]
    return replace(parse_skill(slug, text), digest=hashlib.sha256(ascii(hashes).encode()).hexdigest())


def write_folder(folder: Path, contents: Mapping[str, bytes]) -> None:
    """A new folder, which appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".autoclawd-") as scratch:
        write_files(Path(scratch, "draft"), contents)
        Path(scratch, "draft").rename(folder)


class SkillFolders:
    """Reads and writes skills' folders, where one of the user's hides a built-in one with the same slug."""

    def __init__(self, own: Path, built_in: Path) -> None:
        self.own = own
        self._built_in = built_in
        self._read: dict[Path, tuple[object, Skill]] = {}

    def load(self) -> tuple[dict[str, Skill], list[str]]:
        """The sound skills by slug, and what is wrong with the others."""
        skills = {}
        problems = []
        for slug, folder in self._folders().items():
            try:
                skills[slug] = self._skill(folder)
            except UserError as error:
                problems.append(str(error))
        return skills, problems

    def get(self, slug: str) -> Skill:
        return self._skill(self.folder(slug))

    def folder(self, slug: str) -> Path:
        if folder := self._find(slug):
            return folder
        raise NotFound(f"There is no skill {slug[:100]!r}. `autoclawd skills list` shows them.")

    def text(self, slug: str) -> str:
        return contents_of(self.folder(slug))[MAIN].decode("utf-8-sig", "replace")

    def has(self, slug: str) -> bool:
        return self._find(slug) is not None

    def is_built_in(self, slug: str) -> bool:
        """In any case of its letters, since most disks ignore that."""
        return main_file(self._built_in / slug.casefold()) is not None

    def add(self, slug: str, contents: Mapping[str, bytes]) -> Skill:
        """`contents` are its files by their paths, SKILL.md among them. It may stand in for a built-in skill."""
        if not is_slug(slug):
            raise UserError(f"{slug[:100]!r} cannot name a skill. Use letters, digits and dashes.")
        if os.path.lexists(self.own / slug):
            raise UserError(f"You already have a skill called {slug}. Remove it first, or choose another name.")
        if MAIN not in contents or any(Path(name).anchor or ".." in Path(name).parts for name in contents):
            raise UserError(f"The skill {slug} needs a {MAIN}, and all of its files inside its own folder.")
        skill_of(slug, contents)
        write_folder(self.own / slug, contents)
        return self.get(slug)

    def rewrite(self, slug: str, text: str) -> Skill:
        """Or write a new one. A built-in skill is copied, so that the user's own stands in for it."""
        parse_skill(slug, text)
        if not self.has(slug):
            return self.add(slug, {MAIN: text.encode()})
        if (folder := self.folder(slug)).parent != self.own:
            return self.add(slug, contents_of(folder) | {MAIN: text.encode()})
        write_atomically((main_file(folder) or folder / MAIN).resolve(), text.encode())
        return self.get(slug)

    def remove(self, slug: str) -> None:
        if (folder := self.folder(slug)).parent != self.own:
            raise UserError(f"{slug} is built in, and cannot be removed. A skill of yours by that name replaces it.")
        remove(folder)

    def _find(self, slug: str) -> Path | None:
        is_name = slug.isprintable() and Path(slug).name == slug and slug[:1] not in ("", ".")
        return next((root / slug for root in (self.own, self._built_in) if is_name and main_file(root / slug)), None)

    def _folders(self) -> dict[str, Path]:
        found = (each for root in (self._built_in, self.own) for each in root.glob("[!.]*") if main_file(each))
        return dict(sorted({each.name: each for each in found if each.name.isprintable()}.items()))

    def _skill(self, folder: Path) -> Skill:
        try:
            states = {name: file.stat() for name, file in files_of(folder).items()}
            stamp = {name: (at.st_mtime_ns, at.st_ctime_ns, at.st_size, at.st_ino) for name, at in states.items()}
            if (known := self._read.get(folder)) is None or known[0] != stamp:
                contents = contents_of(folder)
                skill = with_needs(skill_of(folder.name, contents), contents)
                known = self._read[folder] = stamp, replace(skill, folder=folder, is_built_in=folder.parent != self.own)
        except (UserError, OSError) as error:
            raise UserError(f"{folder / MAIN} is skipped. {explain(error)}") from None
        return known[1]
