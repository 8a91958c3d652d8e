"""What a run changed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import Autonomy
from autoclawd.app.domain.runs import Run

# Files that other programs execute or obey without the user starting them: hooks, CI, agent and editor
# settings, and dependency manifests.
_SENSITIVE = re.compile(
    r"""(^|/)(
        \.(github|gitlab|circleci|buildkite|ci|husky|githooks|claude|cursor|vscode|idea|devcontainer|cargo)/.*
      | hooks/[^/.]+
      | \.(gitlab-ci|travis|drone|pre-commit-config|lefthook|yarnrc)\.ya?ml
      | (azure-pipelines|bitbucket-pipelines|lefthook|environment|pubspec|pnpm-lock)\.ya?ml
      | \.(envrc|env|npmrc|gitattributes|gitmodules|cursorrules|mcp\.json)
      | (claude|claude\.local|agents|gemini)\.md
      | jenkinsfile | dockerfile | gemfile | pipfile | podfile | pom\.xml | package\.swift | mix\.exs
      | (package|package-lock|composer|deno)\.json | (pyproject|cargo|uv)\.toml | setup\.(py|cfg)
      | (requirements|constraints)[^/]*\.(txt|in) | requirements/.* | go\.(mod|sum)
      | [^/]+\.(lock|gemspec|gradle|gradle\.kts|csproj|pth)
    )$""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class ChangeKind(StrEnum):
    """What a run did to one file."""

    ADDED = "added"
    MODIFIED = "modified"
    DELETED = "deleted"


@dataclass(frozen=True, kw_only=True)
class Change:
    """One that `is_left_out` was not among the files that were chosen for the last Apply."""

    path: str
    kind: ChangeKind
    added: int
    removed: int
    is_binary: bool
    is_link: bool
    is_left_out: bool = False

    @property
    def is_sensitive(self) -> bool:
        return self.is_link or bool(_SENSITIVE.search(self.path))


@dataclass(frozen=True)
class FileDiff:
    """It `is_stale` when the user has changed the file since the run's copy was made, so Apply has to merge.

    A file that was `renamed_from` another stands for both, and counts only the lines that differ.
    """

    change: Change
    patch: str
    is_stale: bool = False
    renamed_from: str | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.renamed_from, self.change.path) if self.renamed_from else (self.change.path,)


def may_be_applied(status: TaskStatus, run: Run) -> bool:
    """A task that is done because its diff was committed can still be applied."""
    return status.may_become(TaskStatus.APPLIED) and (status is not TaskStatus.DONE or run.commit is not None)


def may_apply_itself(changes: Iterable[Change], autonomy: Autonomy) -> bool:
    return autonomy is Autonomy.APPLY and not any(change.is_sensitive for change in changes)
