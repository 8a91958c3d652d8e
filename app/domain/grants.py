"""Steps that a run may take only with the owner's word."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePath

WEB = "the web"
THIS_COMPUTER = "this computer"


class Access(StrEnum):
    """The kinds of thing that a run can be granted."""

    READ = "read"  # a file, or a folder with all that is in it
    WRITE = "write"  # the same; it includes reading
    SHELL = "shell"  # one command, on a machine where no sandbox works
    HOST = "host"  # a name on the network, for fetching pages and for the shell
    REGISTRIES = "registries"  # the hosts of a project's package managers, joined by ", ", for the shell
    SEARCH = "search"  # web search, whose target is always WEB
    LOCALHOST = "localhost"  # every port of THIS_COMPUTER, for the shell on macOS
    KEY = "key"  # an environment variable, for the shell
    MCP = "mcp"  # one of the user's own MCP servers, with all its tools
    WHATSAPP = "whatsapp"  # messages to one number or group, or to "me", the self-chat


_PHRASES = {
    Access.READ: "read {}",
    Access.WRITE: "write {}",
    Access.SHELL: "run this with no sandbox: {}",
    Access.HOST: "reach the host {}",
    Access.REGISTRIES: "install from this project's package registries ({})",
    Access.SEARCH: "search {}",
    Access.LOCALHOST: "listen on ports, and reach every server on {}",
    Access.KEY: "use the key {}",
    Access.MCP: "use your MCP server {}",
    Access.WHATSAPP: "send WhatsApp messages to {}",
}


@dataclass(frozen=True)
class AccessRequest:
    """Allowed once, it holds for one step or, if it `is_for_the_run`, until that run is over.

    `why` is the run's own account, or the address or words that it is about to send. It is never to be trusted.
    """

    access: Access
    target: str
    why: str = field(default="", compare=False)
    is_for_the_run: bool = field(default=False, compare=False)

    @property
    def may_be_standing(self) -> bool:
        # The same unsandboxed command does something else once a run has edited the files that it starts.
        return self.access is not Access.SHELL

    @property
    def phrase(self) -> str:
        """What follows "It wants to" or "Runs may"."""
        return _PHRASES[self.access].format(self.target)

    def covers(self, other: "AccessRequest") -> bool:
        if other.access in (Access.READ, Access.WRITE):
            return self.access in (other.access, Access.WRITE) and PurePath(other.target).is_relative_to(self.target)
        if self.access is other.access is Access.HOST and self.target.startswith("*."):
            return other.target.endswith(self.target[1:])
        if self.access is other.access is Access.REGISTRIES:
            return set(other.target.split(", ")) <= set(self.target.split(", "))
        return self == other


class GrantAnswer(StrEnum):
    """What the owner said to a run's request for access."""

    ALLOW = "allow"
    DENY = "deny"


@dataclass(frozen=True, kw_only=True)
class Grant:
    """A request that is always allowed in one project or, with none, in tasks that have no project."""

    id: str
    project: str | None
    access: Access
    target: str

    @property
    def phrase(self) -> str:
        return AccessRequest(self.access, self.target).phrase


@dataclass(frozen=True, kw_only=True)
class McpServer:
    """One of the user's own. `starts` is its program or host, without arguments, which may hold secrets.

    With a `project`, it is of Claude Code's local scope, and only that project's runs can have it.
    """

    name: str
    source: str
    starts: str
    grants: tuple[Grant, ...]
    project: str | None = None
