"""The project's .gitignore files as they were when a run began, so that it cannot hide a file by editing them."""

from collections.abc import Iterable
from pathlib import Path

from autoclawd.app.tasks.baseline import Baseline
from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.git import git, joined, split
from autoclawd.app.tasks.listing import ALWAYS_IGNORED


class FrozenIgnoreRules:
    """`prefix` is the project's place in its repository, and `snapshots` the git folder that reads the rules."""

    def __init__(self, run_folder: Path, prefix: str, snapshots: Path) -> None:
        self.folder = run_folder / "ignore-rules"
        self._prefix = prefix
        self._snapshots = snapshots

    def freeze(self, baseline: Baseline, copied: list[str], enclosing: EnclosingRepository | None) -> None:
        own = self.folder / self._prefix
        own.mkdir(parents=True)
        baseline.restore([path for path in copied if f"/{path}".endswith("/.gitignore")], own)
        if enclosing:
            for level, rules in enclosing.ignore_files().items():
                (self.folder / level / ".gitignore").write_bytes(rules)
            always = "\n".join(("", *ALWAYS_IGNORED)).encode()
            (self._snapshots / "info/exclude").write_bytes(enclosing.excludes + always)

    def ignored_among(self, paths: Iterable[str]) -> set[str]:
        within = f"./{self._prefix}/" if self._prefix else "./"
        given = joined(within + path for path in paths)
        checking = ("--git-dir", self._snapshots, "--work-tree", ".", "check-ignore", "--no-index", "-z", "--stdin")
        matched = split(git(*checking, cwd=self.folder, given=given, ok=(0, 1)).stdout)
        return {path.removeprefix(within) for path in matched}
