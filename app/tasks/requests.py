"""Turns what a run or the owner names into a request, or says why that can never be granted."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import THIS_COMPUTER, WEB, Access, AccessRequest
from autoclawd.app.domain.recipients import recipient
from autoclawd.app.system.paths import may_overlap
from autoclawd.app.tasks.held_back import is_secret

# These show other processes' memory and environment, keys included.
_SYSTEM_FOLDERS = (Path("/proc"), Path("/dev"), Path("/sys"))
# The sandbox would read these as a pattern, and open more than was shown.
_PATTERN_SIGNS = re.compile(r"[*?\[\]]")
_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_HOST = re.compile(rf"(\*\.{_LABEL}\.)?({_LABEL}\.)*{_LABEL}")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# With the runs' own key a command could spend past the caps. The others would change how a run is started.
_OUR_VARIABLES = ("ANTHROPIC_", "CLAUDE", "AUTOCLAWD_", "GIT_DIR")


@dataclass(frozen=True, kw_only=True)
class Grantable:
    """What there is to grant to the runs of one project. Paths are resolved.

    `reserved` is how the variables begin with which runs sign in to their cloud.
    """

    home: Path
    project: Path | None
    key: Callable[[str], str | None]
    servers: Callable[[], Collection[str]]
    registries: Callable[[], Collection[str]] = tuple
    reserved: tuple[str, ...] = ()

    def request(self, access: Access, target: str) -> AccessRequest:
        target = target.strip()
        match access:
            case Access.READ if secret := self._secret_file(target):
                return AccessRequest(access, str(secret))
            case Access.READ | Access.WRITE:
                return AccessRequest(access, self._place(target))
            case Access.HOST:
                if len(target) > 253 or not _HOST.fullmatch(host := target.lower().removesuffix(".")):
                    raise UserError("Give a host as example.com or *.example.com, with no scheme, port or path.")
                return AccessRequest(access, host)
            case Access.REGISTRIES:
                if not (hosts := self.registries()):
                    raise UserError("No file of the project names a package manager. Ask for each host instead.")
                return AccessRequest(access, ", ".join(hosts))
            case Access.SEARCH:
                return AccessRequest(access, WEB)
            case Access.LOCALHOST:
                return AccessRequest(access, THIS_COMPUTER)
            case Access.KEY:
                require_grantable_key(target, self.reserved)
                if not self.key(target):
                    raise UserError(f"There is no key {target[:80]!r}. Run: autoclawd secrets set {target[:80]}")
            case Access.MCP:
                if target not in (names := self.servers()):
                    cure = f"Choose from: {', '.join(names)}." if names else "Add one in Claude Code or Claude Desktop."
                    raise UserError(f"There is no MCP server called {target[:80]!r}. {cure}")
            case Access.WHATSAPP:
                return AccessRequest(access, recipient(target))
            case Access.SHELL:
                raise UserError("A command with no sandbox can only be allowed once, when a run asks.")
        return AccessRequest(access, target)

    def is_registry(self, host: str) -> bool:
        return any(host in (each, each.partition(":")[0]) for each in self.registries())

    def still_holds(self, granted: AccessRequest) -> bool:
        """A folder may have become a link since, and a key or a server may be gone."""
        if granted.access is Access.REGISTRIES:
            # It names its own hosts, whatever the project's files have come to say.
            return True
        try:
            return self.request(granted.access, granted.target) == granted
        except UserError:
            return False

    def objection(self, path: Path) -> str | None:
        if any(may_overlap(path, folder) for folder in (self.home, *_SYSTEM_FOLDERS)):
            return "That path is private, or holds a private one. Choose another."
        if self.project and may_overlap(path, self.project):
            return "That path is the original project, or holds it. Runs work in their copy."
        return None

    def _secret_file(self, target: str) -> Path | None:
        """All that can be lent of the original project. It may be named by its path within that."""
        if self.project is None or "\0" in target:
            return None
        named = Path(os.path.normpath(self.project / os.path.expanduser(target)))  # noqa: PTH111
        path = Path(os.path.realpath(named))
        inside = next((each for each in (named, path) if each.is_relative_to(self.project)), None)
        if inside is None or not os.path.isfile(path) or _PATTERN_SIGNS.search(str(path)):  # noqa: PTH113
            return None
        if not is_secret(self.project, inside.relative_to(self.project).as_posix()):
            return None
        # A link in the project may lead to a file that is nobody's to lend.
        return None if any(may_overlap(path, folder) for folder in (self.home, *_SYSTEM_FOLDERS)) else path

    def _place(self, target: str) -> str:
        given = os.path.expanduser(target) if "\0" not in target else ""  # noqa: PTH111
        if not Path(given).is_absolute():
            raise UserError(
                "Give the whole path, from the top of the disk or from ~, or name a secret file that the project has."
            )
        path = Path(os.path.realpath(given))
        if objection := self.objection(path):
            raise UserError(objection)
        if _PATTERN_SIGNS.search(str(path)) or not os.path.lexists(path):
            raise UserError(f"There is nothing at {path}, or its name holds one of *?[]. Choose another path.")
        return str(path)


def require_grantable_key(name: str, reserved: tuple[str, ...] = ()) -> None:
    if name.upper().startswith((*_OUR_VARIABLES, *reserved)):
        raise UserError("Runs are never given that variable. Use a key of the project's own.")
    if not _VARIABLE.fullmatch(name):
        raise UserError(f"There is no key {name[:80]!r}. Name an environment variable, such as GITHUB_TOKEN.")
