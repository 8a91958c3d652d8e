"""Pushing a committed diff, and opening its pull request with the user's own `gh`."""

import re
from collections.abc import Callable

from autoclawd.app.domain.commits import Commit
from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.user_repository import GitRefused, UserRepository, without_credentials

_HOST_AND_OWNER = re.compile(r"(?:\w+://)?(?:[^@/]+@)?(?P<host>[^:/]+)(?::\d+(?=/))?[:/](?P<owner>[^/]+)/[^/]+/?")
_ADDRESS = re.compile(r"https?://\S+/pull/\d+")


def remote_for(commit: Commit, repository: UserRepository) -> str | None:
    """Where `git push` would send the branch that it grew from."""
    remotes = repository.ask("remote").splitlines()
    settings = (f"branch.{commit.base}.pushRemote", "remote.pushDefault", f"branch.{commit.base}.remote")
    names = [*(repository.ask("config", each) for each in settings), "origin", *(remotes if len(remotes) == 1 else ())]
    return next((name for name in names if name in remotes), None)


def unpushed(commit: Commit, repository: UserRepository) -> int:
    """How many other commits, which no remote is known to have, a push of the branch would publish."""
    listing = repository.ask("rev-list", f"refs/heads/{commit.branch}", "--not", "--remotes", "--")
    return len({*listing.split()} - {commit.id})


def open_pull_request(
    commit: Commit, repository: UserRepository, note_departure: Callable[[str], object], *, with_unpushed: bool
) -> str:
    """Gives its address. Whatever can be known to stop it is checked before anything is sent."""
    if not repository.resolve(f"refs/heads/{commit.branch}"):
        raise UserError(f"The branch {commit.branch!r} is gone. Commit the diff again.")
    if (remote := remote_for(commit, repository)) is None:
        raise UserError("The repository has no remote to push to. Add one: git remote add origin ADDRESS")
    if not repository.find("gh"):
        raise UserError("A pull request needs GitHub's gh, so nothing was pushed. Install it, and run: gh auth login")
    if not with_unpushed and (count := unpushed(commit, repository)):
        raise UserError(
            f"The branch also holds commits of yours that were never pushed ({count:,}), so nothing was sent. "
            "Push those first, or add --with-unpushed."
        )
    address = without_credentials(repository.ask("remote", "get-url", "--push", remote))
    place = _HOST_AND_OWNER.fullmatch(address)
    note_departure(place["host"] if place else address)
    _push(commit.branch, remote, repository)
    # In a fork, gh looks for a bare branch name in the upstream repository.
    has_upstream = len(repository.ask("remote").splitlines()) > 1
    return _create(commit, f"{place['owner']}:{commit.branch}" if place and has_upstream else commit.branch, repository)


def _push(branch: str, remote: str, repository: UserRepository) -> None:
    ref = f"refs/heads/{branch}"
    # The lease lets it only create the branch, or move on from what this repository has pushed there itself.
    is_ours = repository.ask("config", f"branch.{branch}.remote") == remote
    lease = [] if is_ours else [f"--force-with-lease={ref}:"]
    options = ("--set-upstream", "--no-follow-tags", "--recurse-submodules=no", *lease)
    try:
        repository.run(["git", "push", *options, "--", remote, f"{ref}:{ref}"])
    except GitRefused as cause:
        if "stale info" in str(cause):
            raise UserError(f"{remote} has a branch {branch!r} already. Commit again under another name.") from None
        raise UserError(f"The push to {remote} failed ({cause}). Fix that, then try again.") from None


def _create(commit: Commit, head: str, repository: UserRepository) -> str:
    message = repository.git("log", "-1", "--no-show-signature", "--format=%s%n%b", commit.id, "--")
    title, _, body = message.partition(b"\n")
    pushed = repository.ask("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").splitlines()
    base = [f"--base={commit.base}"] if commit.base in pushed else []
    command = ["gh", "pr", "create", f"--head={head}", *base, f"--title={title.decode(errors='replace')}"]
    try:
        answer = repository.run([*command, "--body-file=-"], body.strip()).decode(errors="replace")
    except GitRefused as cause:
        # gh refuses to open a second one, and names the first.
        answer = str(cause)
        if "already exists" not in answer:
            raise UserError(
                f"The branch was pushed, but gh opened no pull request ({cause}). Fix that, and retry."
            ) from None
    if found := _ADDRESS.search(answer):
        return found[0]
    raise UserError("The branch was pushed, but gh named no pull request. Look for it with: gh pr status")
