"""The user's own MCP servers, as Claude Code and Claude Desktop have them configured. Those files are only read."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from autoclawd.app.system.folders import claude_desktop_settings

log = logging.getLogger(__name__)

OURS = "autoclawd"


class _Program(BaseModel):
    command: str
    args: list[str] = []
    env: dict[str, str | int | float | bool] = {}


class _Remote(BaseModel):
    type: Literal["http", "sse"]
    url: str
    headers: dict[str, str] = {}


@dataclass(frozen=True)
class UserMcpServer:
    """One of Claude Code's local scope serves one project only, and starts in `folder`, for which it was added."""

    name: str
    source: str
    config: _Program | _Remote = field(repr=False)
    folder: Path | None = None

    @property
    def starts(self) -> str:
        if isinstance(self.config, _Program):
            return self.config.command
        return re.sub(r"^\w+://([^/?#]*@)?([^/?#]*).*", r"\2", self.config.url, flags=re.DOTALL)


def tool_prefix(server: str) -> str:
    return f"mcp__{_plain(server)}__"


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_")


def discover(environment: Mapping[str, str], project: Path | None = None) -> dict[str, UserMcpServer]:
    """By name: Claude Code's for this project, its others, and then Claude Desktop's.

    Ours is left out, since through it a run could read every project.
    """
    claude_code = _settings(Path(environment.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json")
    scopes: list[tuple[str, Any, Path | None]] = [
        *(("Claude Code", settings, folder) for folder, settings in _local_scopes(claude_code, project)),
        ("Claude Code", claude_code, None),
        ("Claude Desktop", _settings(claude_desktop_settings(environment)), None),
    ]
    found: dict[str, UserMcpServer] = {}
    for source, settings, folder in scopes:
        for name, entry in _section(settings, "mcpServers").items():
            try:
                config = (_Program if "command" in entry else _Remote).model_validate(entry)
            except (ValidationError, TypeError):
                log.warning("An MCP server of %s is of an unknown form", source)
                continue
            if _plain(name).lower() not in ("", OURS) and _plain(name) not in map(_plain, found):
                found[name] = UserMcpServer(name, source, config, folder)
    return found


def _local_scopes(settings: Any, project: Path | None) -> list[tuple[Path, Any]]:
    """Claude Code files a project's servers under the root of its repository, or else under its folder."""
    if project is None:
        return []
    root = next((each for each in (project, *project.parents) if (each / ".git").exists()), project)
    by_folder = {Path(folder): scope for folder, scope in _section(settings, "projects").items()}
    return [(folder, by_folder[folder]) for folder in dict.fromkeys((project, root)) if folder in by_folder]


def _settings(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError):
        log.warning("%s cannot be read, so its MCP servers are left out", file)
        return {}


def _section(settings: Any, name: str) -> dict[str, Any]:
    section = settings.get(name) if isinstance(settings, dict) else None
    return section if isinstance(section, dict) else {}


def configuration(servers: Iterable[UserMcpServer], environment: Mapping[str, str], basics: Iterable[str]) -> str:
    """For Claude Code's --mcp-config. A program gets the variables named in `basics`, and its own."""

    def filled(text: object) -> str:
        # Claude Code would do this itself, but the variables that it has are blank.
        text = text if isinstance(text, str) else json.dumps(text)
        return re.sub(r"\$\{(\w+)(?::-([^}]*))?\}", lambda name: environment.get(name[1]) or name[2] or "", text)

    def entry(server: UserMcpServer) -> dict[str, Any]:
        config = server.config
        if isinstance(config, _Remote):
            headers = {name: filled(value) for name, value in config.headers.items()}
            return {"type": config.type, "url": filled(config.url), "headers": headers}
        launcher = ["-P", "-m", "autoclawd.app.system.launcher", ",".join([*basics, *config.env])]
        folder = str(server.folder or Path.home())
        return {
            "command": sys.executable,
            "args": [*launcher, folder, *map(filled, [config.command, *config.args])],
            "env": {name: filled(value) for name, value in config.env.items()},
        }

    return json.dumps({"mcpServers": {_plain(server.name): entry(server) for server in servers}})
