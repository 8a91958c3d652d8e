"""A project's own instructions for an agent: CLAUDE.md, AGENTS.md, rules and what they import.

Claude Code loads these only together with the project's hooks and servers, so they are gathered here.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

from autoclawd import resources
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.held_back import is_secret

FILE_CHARACTERS = 40_000
ALL_CHARACTERS = 80_000
IMPORT_HOPS = 5
MOST_NAMED = 100

_CLAUDES = ("CLAUDE.md", ".claude/CLAUDE.md")
_NOTES = re.compile(r"(?:(.*?)/)??(?:(?:\.claude/)?CLAUDE\.md|CLAUDE\.local\.md|AGENTS\.md|\.claude/rules/.+\.md)")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<![^\s(*])@((?:\\ |[^\s#])+)")


def project_notes(copy: Path, top: Path, files: Iterable[str]) -> str:
    """`files` are the copy's. `top` is the copy, or the stand-in for the monorepo around it."""
    folders = {found[1] or "" for path in files if (found := _NOTES.fullmatch(path))}
    above = [folder for folder in reversed(copy.parents) if folder.is_relative_to(top)]
    inner = [copy / folder for folder in sorted(folders - {""}, key=lambda folder: (folder.count("/"), folder))]
    seen: set[Path] = set()
    text = ""
    unread = []
    for folder in (copy, *above, *inner):
        bound = top if folder in above else copy
        for start in _notes_in(folder):
            for file, content in _with_imports(start, bound, seen, IMPORT_HOPS):
                name = printable(Path(os.path.relpath(file, copy)).as_posix())
                if is_room := len(text) + len(content) <= ALL_CHARACTERS:
                    text += f"\nContents of {name}:\n\n{content}\n"
                if not is_room or len(content) == FILE_CHARACTERS:
                    unread.append(name)
    if unread:
        paths = json.dumps(unread[:MOST_NAMED], ensure_ascii=False)
        text += "\n" + Template(resources.prompt("run_more_notes")).substitute(paths=paths)
    return text and f"\n{resources.prompt('run_notes')}{text}"


def _notes_in(folder: Path) -> list[Path]:
    """As in Claude Code, a CLAUDE.md that wants AGENTS.md says so."""
    main = [folder / name for name in _CLAUDES if (folder / name).is_file()] or [folder / "AGENTS.md"]
    return [*main, *sorted(folder.glob(".claude/rules/**/*.md")), folder / "CLAUDE.local.md"]


def _with_imports(named: Path, bound: Path, seen: set[Path], hops: int) -> Iterator[tuple[Path, str]]:
    """A lent secret is a link that leads out of `bound`, and so is not followed."""
    try:
        file = Path(os.path.realpath(named))
        if file in seen or not file.is_relative_to(bound) or not file.is_file():
            return
        inside = file.relative_to(bound)
        is_import = hops < IMPORT_HOPS or file != named
        if ".git" in inside.parts or (is_import and is_secret(bound, inside.as_posix())):
            return
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            content = opened.read(FILE_CHARACTERS)
    except (OSError, ValueError):
        return
    if is_import and "\0" in content:
        return
    seen.add(file)
    yield named if hops == IMPORT_HOPS else file, content
    for path in _IMPORT.findall(_CODE.sub(" ", content)) if hops else ():
        # It may stand at the end of a sentence.
        for spelling in dict.fromkeys((path, path.rstrip(".,;:!?)*"))):
            yield from _with_imports(file.parent / spelling.replace("\\ ", " "), bound, seen, hops - 1)
