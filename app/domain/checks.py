"""A project's check, and what it says of a diff."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from autoclawd.app.domain.diffs import Change, ChangeKind

FILES_NAMED = 5

_TESTS = re.compile(
    r"""(^|/)(?i:tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e)/
      | (^|/)(test[_-][^/]*|tests?\.\w+)$
      | [._-](tests?|specs?)\.\w+$
      | [a-z0-9](Tests?|Spec|IT)\.(java|kt|scala|cs|php|swift)$
      | \.snap$""",
    re.VERBOSE,
)
_WORD = r"""[^\s;&|()<>"']+"""
# A command's first word, and the file that an interpreter is given.
_SCRIPTS = (
    re.compile(rf"""(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*["']?({_WORD})"""),
    re.compile(rf"""\b(?:python[\d.]*|(?:ba|z)?sh|node|tsx|ruby|perl|php|source|run)\s+(?:-\S+\s+)*["']?({_WORD})"""),
)
# By a word of the command, the files that decide what that program runs.
_CONFIGURATION = {
    r"pytest|tox|nox": r"\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|conftest\.py|pytest\.py",
    r"npm|npx|pnpm|yarn|bun|jest|vitest|mocha": (
        r"package\.json|pnpm-workspace\.yaml|turbo\.json|nx\.json|\.mocharc\.\w+"
        r"|(jest|vitest|vite|ava|karma|playwright)\.(config|conf|workspace|setup)\.\w+"
    ),
    r"deno": r"deno\.jsonc?",
    r"cargo": r"cargo\.toml",
    r"mvnw?": r"pom\.xml",
    r"gradlew?": r"[^/]+\.gradle(\.kts)?",
    r"make": r"(gnu)?makefile|[^/]+\.mk",
    r"just": r"\.?justfile",
    r"rake|rspec|rails": r"rakefile|\.rspec",
    r"composer|phpunit": r"composer\.json|phpunit\.xml(\.dist)?",
}


class CheckStatus(StrEnum):
    """How a project's check went, where `failed_before` means that it fails without the diff too."""

    PASSED = "passed"
    FAILED = "failed"
    FAILED_BEFORE = "failed_before"
    NOT_RUN = "not_run"


_HEADLINES = {
    CheckStatus.PASSED: "Check passed",
    CheckStatus.FAILED: "Check failed",
    CheckStatus.FAILED_BEFORE: "Check already failing",
    CheckStatus.NOT_RUN: "Not checked",
}


@dataclass(frozen=True, kw_only=True)
class Check:
    """The verdict on a diff. `output` is the end of what the command printed, and `reason` explains the status.

    One that is `not_run` `is_unavailable` if no diff of this project could have been checked on this machine.
    `changed_tests` and `changed_check` are the diff's files that have a say in their own verdict.
    """

    command: str
    status: CheckStatus
    output: str = ""
    reason: str = ""
    seconds: float = 0
    is_unavailable: bool = False
    changed_tests: tuple[str, ...] = ()
    changed_check: tuple[str, ...] = ()
    had_second_round: bool = False

    @property
    def headline(self) -> str:
        return _HEADLINES[self.status]

    @property
    def remarks(self) -> list[str]:
        """Whole sentences, to follow the headline."""
        remarks = [self.reason] if self.reason else []
        if self.changed_check:
            remarks.append(f"The diff changes the check itself: {_named(self.changed_check)}.")
        if self.changed_tests:
            remarks.append(f"The diff changes tests: {_named(self.changed_tests)}.")
        return remarks

    def objection(self, changes: Iterable[Change]) -> str | None:
        """Why the diff has to be read before it is applied, as a sentence with no full stop."""
        match self.status:
            case CheckStatus.FAILED:
                return "Its check failed"
            case CheckStatus.FAILED_BEFORE:
                return "Its check fails, as it did before the diff"
            case CheckStatus.NOT_RUN:
                return None if self.is_unavailable else "It was not checked"
        if self.changed_check:
            return "It changes the check that it passed"
        if any(change.path in self.changed_tests and _takes_away(change) for change in changes):
            return "It rewrites or removes tests of the check that it passed"
        return None


def unchecked(command: str | None, changes: Sequence[Change], reason: str) -> Check | None:
    """What stands until a check has ended. None if there is no command, or no diff."""
    if not (command and changes):
        return None
    own_files = _changed_check(changes, command)
    tests = tuple(change.path for change in changes if is_test(change.path) and change.path not in own_files)
    status = CheckStatus.NOT_RUN
    return Check(command=command, status=status, reason=reason, changed_tests=tests, changed_check=own_files)


def is_test(path: str) -> bool:
    return bool(_TESTS.search(path))


def _changed_check(changes: Iterable[Change], command: str) -> tuple[str, ...]:
    """The scripts that the command runs, and the files that configure a program which it names."""
    scripts = {script.removeprefix("./") for pattern in _SCRIPTS for script in pattern.findall(command)}
    programs = {word.rpartition("/")[2] for word in re.findall(_WORD, command)}
    patterns = [
        files for program, files in _CONFIGURATION.items() if any(re.fullmatch(program, each) for each in programs)
    ]

    def has_a_say(path: str) -> bool:
        name = path.rpartition("/")[2].lower()
        return path in scripts or any(re.fullmatch(pattern, name) for pattern in patterns)

    return tuple(change.path for change in changes if has_a_say(change.path))


def _takes_away(change: Change) -> bool:
    return change.kind is not ChangeKind.ADDED and (change.removed > 0 or change.is_binary)


def _named(paths: tuple[str, ...]) -> str:
    more = f" and {len(paths) - FILES_NAMED:,} more" if len(paths) > FILES_NAMED else ""
    return ", ".join(paths[:FILES_NAMED]) + more
