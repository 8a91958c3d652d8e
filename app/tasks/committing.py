"""Commit: a diff on a new branch, made without the working tree, the index or the current branch."""

import itertools
import re
import textwrap
from collections.abc import Sequence

from autoclawd.app.domain.commits import Commit, CommitBase
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.tasks import Task
from autoclawd.app.tasks.commit_tree import Inseparable, tree_with
from autoclawd.app.tasks.edits import Edit
from autoclawd.app.tasks.user_repository import GitRefused, UserRepository

_PREFIX = "autoclawd"
_NAME_CHARACTERS = 40
_LONGEST_NAME = 200
# Without this, git makes up a name and an address from the account and the machine.
_NO_GUESSING = ("-c", "user.useConfigOnly=true")


def is_committable(repository: UserRepository) -> bool:
    """A folder that only lies within some repository, as in a home folder that is under git, is not."""
    return bool(repository.ask("ls-tree", "--name-only", "HEAD"))


def suggested_message(task: Task) -> str:
    """The words that were heard are left out, since a commit may be published."""
    return "\n\n".join(filter(None, [task.title, task.runs[-1].summary.strip()]))


def suggested_branch(task: Task, repository: UserRepository) -> str:
    words = " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", task.title.lower()))) or task.id
    taken = repository.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines()
    taken += repository.ask("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").splitlines()
    separator = "-" if _PREFIX in taken else "/"
    name = _PREFIX + separator + textwrap.wrap(words, _NAME_CHARACTERS)[0].replace(" ", "-")
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(each for each in names if each not in taken)


def commit(edits: Sequence[Edit], repository: UserRepository, start: CommitBase, branch: str, message: str) -> Commit:
    _require_free(branch, repository)
    _require_identity(repository)
    try:
        parent, tree = _parent_and_tree(edits, repository, start)
        if tree == repository.ask("rev-parse", f"{parent}^{{tree}}"):
            raise UserError("Your commits already have this change, so there is nothing to commit.")
        signing = ["-S"] if repository.ask("config", "--type=bool", "commit.gpgSign") == "true" else []
        making = (*_NO_GUESSING, "-c", "i18n.commitEncoding=UTF-8", "commit-tree", *signing, "-p", parent, tree)
        id = repository.git(*making, given=f"{message}\n".encode()).decode().strip()
        # The empty value makes it fail if the branch has appeared meanwhile.
        repository.git("update-ref", "-m", "commit: from AutoClawd", f"refs/heads/{branch}", id, "")
    except GitRefused as cause:
        raise UserError(f"git could not make the commit ({cause}), so nothing was changed.") from None
    return Commit(id=id, branch=branch, base=start.branch)


def _parent_and_tree(edits: Sequence[Edit], repository: UserRepository, start: CommitBase) -> tuple[str, str]:
    """The newest commit of the run's branch, or if the diff conflicts with that, the one that the run began on."""
    newest = repository.resolve(f"refs/heads/{start.branch}") if start.branch else None
    *preferred, last = [*dict.fromkeys(filter(None, [newest, repository.resolve(start.commit)]))] or ["HEAD"]
    for parent in preferred:
        try:
            return parent, tree_with(edits, repository, parent)
        except Inseparable:
            continue
    parent = repository.resolve(last) or last
    return parent, tree_with(edits, repository, parent)


def _require_free(branch: str, repository: UserRepository) -> None:
    is_plain = branch.isprintable() and len(branch) <= _LONGEST_NAME and branch != "@"
    # git answers with another name for shorthand such as @{-1}.
    if not (is_plain and branch and repository.ask("check-ref-format", "--branch", branch) == branch):
        raise UserError(f"{branch[:80]!r} cannot be a branch's name. Use letters, digits, dashes and slashes.")
    if repository.resolve(f"refs/heads/{branch}"):
        raise UserError(f"The branch {branch!r} exists already. Choose a new name.")
    if repository.ask("symbolic-ref", "--quiet", "HEAD") == f"refs/heads/{branch}":
        raise UserError(f"The branch {branch!r} is checked out. Choose a new name.")


def _require_identity(repository: UserRepository) -> None:
    if not all(repository.ask(*_NO_GUESSING, "var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER")):
        raise UserError(
            "git does not know your name and address, and the commit is made under them. "
            "Run: git config --global user.name NAME, and git config --global user.email ADDRESS"
        )
