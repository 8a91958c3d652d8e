"""What the shell of a run can see and reach."""

import shlex
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from autoclawd.app.system.paths import mac_spellings

if TYPE_CHECKING:
    from claude_agent_sdk import SandboxSettings

# The sandbox of macOS shares the machine's ports, and so refuses them all. That of Linux has a network of its own.
IS_SEATBELT = sys.platform == "darwin"

# The user's folder is hidden from the shell, except where these keep compilers, interpreters and packages.
# Several lie beside a file of credentials, which is why their parents are not named.
_TOOLCHAINS = (
    *(".local/bin", ".local/lib", ".local/share/mise", ".asdf", ".nix-profile"),
    *(".pyenv", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx/venvs", ".local/pipx/venvs"),
    *(".local/share/pypoetry/venv", "Library/Application Support/pypoetry/venv"),
    *("Library/Application Support/pipx/venvs", "Library/Application Support/fnm", "Library/Java", ".jdks"),
    *(".virtualenvs", ".local/share/virtualenvs", ".cache/pypoetry/virtualenvs", "Library/Caches/pypoetry/virtualenvs"),
    *("Library/Python", ".conda/envs", ".pixi/bin", ".pixi/envs"),
    *(
        f"{conda}/{part}"
        for conda in ("miniconda3", "anaconda3", "miniforge3", "micromamba")
        for part in ("bin", "lib", "envs")
    ),
    *(".nvm/versions", ".volta", ".bun/bin", ".deno/bin", ".local/share/fnm", ".local/share/pnpm", "Library/pnpm"),
    *(".rustup", ".cargo/bin", ".cargo/registry", ".cargo/git", "go/pkg", "go/bin", ".rbenv", ".gem/ruby"),
    *(".sdkman/candidates", ".m2/repository", ".gradle/wrapper", ".dotnet/sdk", ".nuget/packages", ".ghcup"),
)
_HARMLESS = {
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TZ", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"),
    *("SYSTEMROOT", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
    *("JAVA_HOME", "GOROOT", "GOPATH", "CARGO_HOME", "RUSTUP_HOME", "PYENV_ROOT", "DOTNET_ROOT", "DEVELOPER_DIR"),
}


@dataclass(frozen=True, kw_only=True)
class SandboxAccess:
    """Beyond its working folder. `lent` are the project's dependency folders, and `keys` the granted variables.

    `programs` go first on the PATH. They, `exports` and the script `setup` are for commands only: Claude Code itself
    has no sandbox, and must start nothing that a run wrote.
    """

    hidden: tuple[Path, ...]
    readable: tuple[Path, ...] = ()
    lent: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    hosts: tuple[str, ...] = ()
    has_localhost: bool = False
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    programs: tuple[Path, ...] = ()
    exports: Mapping[str, str] = field(default_factory=dict)
    setup: str = ""


@dataclass(frozen=True, kw_only=True)
class SandboxedShell:
    """A run's shell, for whatever else has to start a command as a run would.

    `variables` is its whole environment, and `preamble` is run before the command, inside the sandbox. The disk can be
    read, except what is `hidden`; what is `readable` can be read even there.
    """

    variables: Mapping[str, str] = field(repr=False)
    preamble: str
    hidden: tuple[Path, ...]
    readable: tuple[Path, ...]
    writable: tuple[Path, ...]


def shell_for(reach: SandboxAccess, folder: Path, scratch: Path, environment: Mapping[str, str]) -> SandboxedShell:
    return SandboxedShell(
        variables={**harmless(environment), **reach.variables, **reach.keys, "TMPDIR": str(scratch)},
        preamble=preamble_for(reach),
        hidden=reach.hidden,
        readable=_readable(reach, folder, scratch),
        writable=(folder, scratch, *reach.writable),
    )


def harmless(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name.upper() in _HARMLESS}


def preamble_for(reach: SandboxAccess) -> str:
    lines = [f"export {name}={shlex.quote(value)}" for name, value in reach.exports.items()]
    lines += [f'export PATH={shlex.quote(str(folder))}:"$PATH"' for folder in reversed(reach.programs)]
    return "".join(f"{line}\n" for line in lines) + reach.setup


def _readable(reach: SandboxAccess, folder: Path, scratch: Path) -> tuple[Path, ...]:
    toolchains = [place for name in _TOOLCHAINS if (place := Path.home() / name).is_dir()]
    return tuple(dict.fromkeys((folder, scratch, *toolchains, *reach.readable, *reach.lent, *reach.writable)))


def _spelt(places: Iterable[Path]) -> list[str]:
    """Seatbelt compares paths as text."""
    return [str(each) for place in places for each in (mac_spellings(place) if IS_SEATBELT else (place,))]


def sandbox_for(reach: SandboxAccess, folder: Path, scratch: Path, unset: Iterable[str]) -> "SandboxSettings":
    import claude_agent_sdk

    # Claude Code starts its own program inside the sandbox, and that is usually under the user's folder.
    program = Path(claude_agent_sdk.__file__).parent.resolve()
    readable = (program, *_readable(reach, folder, scratch))
    # The sandbox sets the proxy variables and git's for itself, to send all traffic through its filter.
    own = ("_PROXY", "PWD", "GIT_SSH_COMMAND", "GIT_CONFIG_PARAMETERS")
    return {
        "enabled": True,
        "failIfUnavailable": True,
        "autoAllowBashIfSandboxed": False,
        "allowUnsandboxedCommands": False,
        "network": {
            "strictAllowlist": True,
            "allowedDomains": list(reach.hosts),
            "allowLocalBinding": reach.has_localhost,
        },
        "filesystem": {
            "denyRead": _spelt(reach.hidden),
            "allowRead": _spelt(readable),
            "allowWrite": _spelt(reach.writable),
        },
        "credentials": {
            "envVars": [
                {"name": name, "mode": "deny"}
                for name in dict.fromkeys(unset)
                if name.isidentifier() and not name.upper().endswith(own)
            ]
        },
    }
