"""The repository that a project is, or is a package of. It is only ever read."""

import os
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Self

from autoclawd.app.tasks.git import git
from autoclawd.app.tasks.listing import parents


@dataclass(frozen=True, kw_only=True)
class EnclosingRepository:
    """`prefix` is the project's path within `root`, and "" if it is the root. There is no `head` before a commit."""

    project: Path
    root: Path
    prefix: str
    git_folder: Path
    object_format: str
    head: str | None
    branch: str | None

    @classmethod
    def of(cls, project: Path) -> Self | None:
        """None for a folder that is in no repository, or that the one around it ignores."""
        facts = ("--show-prefix", "--git-common-dir", "--show-object-format", "HEAD", "--symbolic-full-name", "HEAD")
        found = git("rev-parse", "--is-inside-work-tree", *facts, cwd=project, ok=(0, 128), as_user=True)
        lines = os.fsdecode(found.stdout).split("\n")
        has_head = found.returncode == 0
        # A name with a line break in it gives more lines.
        if lines[0] != "true" or len(lines) != (7 if has_head else 6):
            return None
        prefix = lines[1].rstrip("/")
        if prefix and git("check-ignore", "-q", ".", cwd=project, ok=(0, 1, 128), as_user=True).returncode != 1:
            return None
        return cls(
            project=project,
            root=project.parents[prefix.count("/")] if prefix else project,
            prefix=prefix,
            git_folder=(project / lines[2]).resolve(),
            object_format=lines[3],
            head=lines[4] if has_head else None,
            branch=lines[5] if has_head and lines[5].startswith("refs/heads/") else None,
        )

    @property
    def objects(self) -> Path:
        return self.git_folder / "objects"

    def levels(self) -> list[str]:
        """The folders above the project, from the root down, each as the beginning of a path."""
        return ["", *(f"{folder}/" for folder in reversed(list(parents(self.prefix))))] if self.prefix else []

    def shallow(self) -> list[str]:
        """The commits whose parents a shallow clone lacks."""
        file = self.git_folder / "shallow"
        return file.read_text("ascii").split() if file.exists() else []

    def ignore_files(self) -> dict[str, bytes]:
        """Those in the folders above the project, by their level."""
        files = {level: self.root / level / ".gitignore" for level in self.levels()}
        return {level: file.read_bytes() for level, file in files.items() if file.is_file() and not file.is_symlink()}

    def outer_rules(self) -> bytes:
        """The rules from outside the project, as near as a repository that begins at the project can state them."""
        rules = []
        for level, text in (("", self.excludes), *self.ignore_files().items()):
            way = self.prefix.removeprefix(level).split("/") if self.prefix else []
            rules += [rule for line in os.fsdecode(text).splitlines() if (rule := _seen_from(way, line))]
        return os.fsencode("\n".join(rules))

    @cached_property
    def excludes(self) -> bytes:
        """The ignore rules that are the user's own, and in no .gitignore."""
        named = git("config", "--path", "core.excludesFile", cwd=self.project, ok=(0, 1, 128), as_user=True).stdout
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")
        files = (self.root / os.fsdecode(named.strip()) if named.strip() else usual, self.git_folder / "info/exclude")
        return b"\n".join(file.read_bytes() for file in files if file.is_file())


def _seen_from(way: list[str], rule: str) -> str | None:
    """An ignore rule, for the folder that these names lead to. None if it is about another."""
    if rule.startswith("#") or "/" not in rule.rstrip("/ "):
        return rule
    negation = "!" if rule.startswith("!") else ""
    parts = rule.removeprefix(negation).lstrip("/").split("/")
    for name in way:
        if parts[0] == "**":
            break
        if not fnmatchcase(name, parts.pop(0)) or not any(parts):
            return None
    return f"{negation}/{'/'.join(parts)}"
