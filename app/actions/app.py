"""The app as a whole."""

from __future__ import annotations

import shlex
import sys
from typing import TYPE_CHECKING, Any

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.events import DashboardRequested, Publish
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.status import StatusReporter
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.settings_file import SettingsFile

MCP = CommandGroup("mcp", HelpSection.CONNECTIONS, "Connect Claude Code and other MCP clients.")


@action(
    HelpSection.EVERYDAY,
    needs=Right.READ,
    chat=ChatOffer(ToolGroup.STATS, "Checking the status", "is_running hearing screen tasks spending"),
)
def status(reporter: StatusReporter) -> AppStatus:
    """Show what is really running."""
    return reporter.status()


@action(HelpSection.EVERYDAY, needs=Right.CONFIGURE)
def dashboard(process: Process, publish: Publish) -> None:
    """Bring up the dashboard of the running app."""
    process.require_app()
    publish(DashboardRequested())


@action(MCP, needs=Right.CONFIGURE)
def mcp_config(home: Home, settings: SettingsFile) -> dict[str, Any]:
    """Show what Claude Code, Claude Desktop and other MCP clients need in order to connect."""
    url = f"{home.app_url() or f'http://127.0.0.1:{settings.current.server.port}'}/mcp"
    bearer = f"Bearer {home.agent_token()}"
    adding = ["claude", "mcp", "add", "--scope", "user", "--transport", "http", "autoclawd", url]
    # Claude Desktop's file can only name programs, so it gets one that speaks MCP on its standard streams.
    program = {
        "command": sys.executable,
        "args": ["-P", "-m", "autoclawd.ui.main", "mcp", "stdio"],
        "env": {"AUTOCLAWD_HOME": str(home.path)},
    }
    return {
        "url": url,
        "headers": {"Authorization": bearer},
        "claude_code": shlex.join([*adding, "--header", f"Authorization: {bearer}"]),
        "claude_desktop": {"mcpServers": {"autoclawd": program}},
    }
