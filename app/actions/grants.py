"""What runs are always allowed."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.grants import Access, Grant, McpServer
from autoclawd.app.domain.rights import Right
from autoclawd.app.registry import action


@action(needs=Right.READ)
def grants_list(context: Context) -> list[Grant]:
    """List the steps that runs are always allowed."""
    return context.workshop.grants.grants()


@action(needs=Right.CONFIGURE)
def grants_add(
    context: Context,
    access: Access,
    target: Annotated[
        str, Field(description="A path, host, variable, MCP server or phone number. For search, any word.")
    ],
    project: Annotated[str | None, Field(description="Without one, it is for tasks that have no project.")] = None,
) -> Grant:
    """Always allow a project's runs a folder, a secret file, a host, web search, a key or one of your MCP servers."""
    chosen = context.projects.get(project) if project else None
    request = context.workshop.outfitter().grantable(chosen).request(access, target)
    return context.workshop.grants.grant(chosen.id if chosen else None, request)


@action(needs=Right.CONFIGURE)
def mcp_servers(context: Context) -> list[McpServer]:
    """List your own MCP servers, from Claude Code and Claude Desktop, and which projects' runs may use them."""
    return context.workshop.outfitter().servers()


@action(needs=Right.CONFIGURE)
def grants_revoke(context: Context, id: str) -> Grant:
    """Make runs ask about a step again."""
    return context.workshop.grants.revoke(id)
