"""The user's own repository, with their settings, name and credentials. Only their own click leads to a write."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.text import plain

# Long enough for a hook that runs tests, or for typing the passphrase of a key.
PATIENCE_SECONDS = 300

# An app that was started from a git hook inherits these, and they would name another repository.
_ELSEWHERE = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR\w+)|GH_REPO"
)
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GH_PROMPT_DISABLED": "1", "NO_COLOR": "1"}
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_CAUSE_CHARACTERS = 300


class GitRefused(UserError):
    """A program failed, and its message is the cause."""


@dataclass(frozen=True)
class UserRepository:
    """`folder` may be anywhere within the working tree."""

    folder: Path
    environment: Mapping[str, str]

    def git(self, *arguments: str, given: bytes = b"", index: Path | None = None) -> bytes:
        """With no hooks, and if it needs an index, with this one."""
        settings = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "core.splitIndex=false")
        options = [word for setting in settings for word in ("-c", setting)]
        variables = {"GIT_INDEX_FILE": str(index)} if index else {}
        return self.run(["git", *options, *arguments], given, variables)

    def ask(self, *arguments: str) -> str:
        """Nothing, where there is no repository or no such thing in it."""
        try:
            return os.fsdecode(self.git(*arguments)).removesuffix("\n")
        except GitRefused:
            return ""

    def resolve(self, name: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}") or None

    def find(self, program: str) -> str | None:
        return shutil.which(program, path=self.environment.get("PATH", os.defpath))

    def run(self, command: Sequence[str], given: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
        name, *arguments = command
        if (program := self.find(name)) is None:
            raise UserError(f"{name} is not installed. Install it, then try again.")
        inherited = {key: value for key, value in self.environment.items() if not _ELSEWHERE.fullmatch(key)}
        try:
            done = subprocess.run(
                [program, *arguments],
                cwd=self.folder,
                env={**inherited, **_UNATTENDED, **(variables or {})},
                input=given,
                capture_output=True,
                timeout=PATIENCE_SECONDS,
                # Or ssh would ask its questions on whichever terminal started the app.
                start_new_session=True,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise GitRefused(f"{name} did not finish in {PATIENCE_SECONDS // 60} minutes") from None
        if done.returncode:
            raise GitRefused(_cause(done.stderr or done.stdout) or f"{name} ended with status {done.returncode}")
        return done.stdout


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def _cause(errors: bytes) -> str:
    lines = [line for line in errors.decode(errors="replace").splitlines() if not line.startswith("hint:")]
    return plain(without_credentials(" ".join(lines)))[-_CAUSE_CHARACTERS:].rstrip(".")
