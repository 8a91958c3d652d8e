"""A diff's way into git."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Commit:
    """A run's diff on a branch of its own. `base` is the branch that it grew from, and `pull_request` an address."""

    id: str
    branch: str
    base: str | None
    pull_request: str | None = None


@dataclass(frozen=True, kw_only=True)
class CommitBase:
    """What a project had checked out when a run began. A detached one has no branch."""

    branch: str | None
    commit: str


@dataclass(frozen=True, kw_only=True)
class CommitPreview:
    """How a diff stands to its project now.

    `conflicts` are the files that would stop Apply, and `moved` says so if another branch is checked out.
    `branch` and `message` are what Commit would use; a project that is not in git has neither.
    Once it is committed, `remote` is where it would be pushed, with `unpushed` earlier commits of the user's.
    """

    conflicts: tuple[str, ...] = ()
    moved: str = ""
    branch: str | None = None
    message: str | None = None
    remote: str | None = None
    unpushed: int = 0
