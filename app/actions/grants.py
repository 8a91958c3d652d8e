"""What runs are always allowed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions.app import MCP
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.grants import Access, Grant, McpServer
from autoclawd.app.domain.rights import Right

if TYPE_CHECKING:
    from autoclawd.app.storage.grants import GrantStore
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.tasks.run_config import RunConfigBuilder

GRANTS = CommandGroup("grants", HelpSection.SETUP, "Steps that runs are always allowed.")


@action(GRANTS, needs=Right.READ)
def grants_list(grants: GrantStore) -> list[Grant]:
    """List the steps that runs are always allowed."""
    return grants.grants()


@action(GRANTS, needs=Right.CONFIGURE)
def grants_add(
    projects: ProjectStore,
    run_config: RunConfigBuilder,
    grants: GrantStore,
    *,
    access: Access,
    target: Annotated[
        str, Field(description="A path, host, variable, MCP server or phone number. For search or localhost, any word.")
    ],
    project: Annotated[str | None, Field(description="Without one, it is for tasks that have no project.")] = None,
) -> Grant:
    """Always allow a project's runs a folder, a secret file, a host, web search, a key or one of your MCP servers."""
    chosen = projects.get(project) if project else None
    request = run_config.grantable(chosen).request(access, target)
    return grants.grant(chosen.id if chosen else None, request)


@action(MCP, needs=Right.CONFIGURE)
def mcp_servers(run_config: RunConfigBuilder) -> list[McpServer]:
    """List your own MCP servers, from Claude Code and Claude Desktop, and which projects' runs may use them."""
    return run_config.servers()


@action(GRANTS, needs=Right.CONFIGURE)
def grants_revoke(grants: GrantStore, *, id: str) -> Grant:
    """Make runs ask about a step again."""
    return grants.revoke(id)
