"""What git knows of a project. Only commands that run no hook, filter, pager or signature check are used."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.tasks.git import git

MOST_SUBJECTS, MOST_AUTHORS = 3_000, 12
_COMMITS_FOR_AUTHORS = 300
_AUTHOR = re.compile(r">[^\W\d_]{2,20}(?:[ -][^\W\d_]{1,20}){0,3}")
# How far back a project that is one folder of a large repository is looked for.
_MOST_COMMITS_WALKED = 20_000
_SUBJECT_CHARACTERS, _REFLOG_BYTES = 200, 16_000
_REFLOG_ENTRY = re.compile(rb"> (\d+) [+-]\d{4}(?:\t(commit)?.*)?$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Head:
    """`committed_at` is the last commit made in this folder, and `checked_out_at` when git last wrote files in it."""

    commit: str = ""
    branch: str = ""
    committed_at: float = 0
    checked_out_at: float = 0


def read_head(folder: Path) -> Head:
    """An empty one for a folder with no commits, or one that the repository around it ignores."""
    is_ignored = git("check-ignore", "-q", ".", cwd=folder, ok=(0, 1, 128), as_user=True).returncode == 0
    lines = _lines(folder, "rev-parse", "--git-path", "logs/HEAD", "HEAD", "--abbrev-ref", "HEAD")
    if len(lines) != 3 or (is_ignored and not (folder / ".git").exists()):
        return Head()
    reflog, commit, branch = lines
    entries = _REFLOG_ENTRY.findall(_end_of(folder / reflog))
    # In a repository of several projects, a commit may have been to any of them.
    is_whole = (folder / ".git").exists()
    return Head(
        commit=commit,
        branch="" if branch == "HEAD" else branch,
        committed_at=max((int(at) for at, is_commit in entries if is_commit and is_whole), default=0),
        checked_out_at=max((int(at) for at, is_commit in entries if not is_commit), default=0),
    )


def read_subjects(folder: Path, commit: str) -> list[str]:
    """Newest first."""
    if not commit:
        return []
    span = [commit, "--"]
    if not (folder / ".git").exists():
        oldest = _lines(folder, "rev-list", "--max-count=1", f"--skip={_MOST_COMMITS_WALKED}", commit, "--")
        span = [commit, *(f"^{each}" for each in oldest), "--", "."]
    options = ["--no-merges", f"--max-count={MOST_SUBJECTS}", "--encoding=UTF-8", "--format=>%s"]
    return [line[1:_SUBJECT_CHARACTERS] for line in _lines(folder, "rev-list", *options, *span) if line[0] == ">"]


def read_authors(folder: Path, commit: str) -> list[str]:
    """Who made most of the latest commits."""
    options = ["--no-merges", f"--max-count={_COMMITS_FOR_AUTHORS}", "--encoding=UTF-8", "--format=>%an"]
    lines = _lines(folder, "rev-list", *options, commit, "--") if commit else []
    names = Counter(line[1:] for line in lines if _AUTHOR.fullmatch(line))
    return [name for name, _ in names.most_common(MOST_AUTHORS)]


def _lines(folder: Path, *arguments: str) -> list[str]:
    done = git(*arguments, cwd=folder, ok=(0, 128), as_user=True)
    lines = done.stdout.decode(errors="replace").split("\n")
    return [] if done.returncode else [line for line in lines if line]


def _end_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        opened.seek(max(0, file.stat().st_size - _REFLOG_BYTES))
        return opened.read()
