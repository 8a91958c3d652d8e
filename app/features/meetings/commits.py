"""The user's own commits in a project. Only commands that run no hook, filter, pager or signature check are used."""

from datetime import datetime
from pathlib import Path

from autoclawd.app.domain.text import plain
from autoclawd.app.tasks.git import git

MOST_COMMITS = 200
_SUBJECT_CHARACTERS = 200


def own_commits(folder: Path, since: datetime) -> list[str]:
    """Their subjects, oldest first, from every local branch. The user is whoever git would commit as there."""
    address = _output(folder, "config", "user.email").strip().casefold() if folder.is_dir() else ""
    if not address:
        return []
    options = ["--no-merges", f"--since=@{since.timestamp():.0f}", f"--max-count={MOST_COMMITS}", "--encoding=UTF-8"]
    mine = ["--fixed-strings", "--regexp-ignore-case", f"--author=<{address}>"]
    within = [] if (folder / ".git").exists() else ["."]
    listed = _output(folder, "rev-list", *options, *mine, "--format=>%at %s", "--branches", "HEAD", "--", *within)
    commits = [line[1:].partition(" ") for line in listed.split("\n") if line.startswith(">")]
    # A rebase gives old work a new commit date, but not a new author's date.
    subjects = [subject for at, _, subject in reversed(commits) if at.isdecimal() and int(at) >= since.timestamp()]
    return list(dict.fromkeys(plain(each)[:_SUBJECT_CHARACTERS] for each in subjects if each.strip()))


def _output(folder: Path, *arguments: str) -> str:
    done = git(*arguments, cwd=folder, ok=(0, 1, 128), as_user=True)
    return "" if done.returncode else done.stdout.decode(errors="replace")
