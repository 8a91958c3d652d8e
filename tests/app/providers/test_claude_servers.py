"""MCP servers of Claude Code's local scope, which belong to one project."""

import json
import sys

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.claude_servers import discover
from tests.fixtures.anthropic_api import use

SERVER = """
from mcp.server import MCPServer
server = MCPServer("db")
server.tool("look")(lambda: "the shop's own")
server.run()
"""


def configured(folder, settings):
    (folder / ".claude.json").write_text(json.dumps(settings))
    return {"CLAUDE_CONFIG_DIR": str(folder), "XDG_CONFIG_HOME": str(folder)}


def test_a_local_server_is_listed_for_its_project_alone_and_starts_in_it(core, api, tmp_path):
    local = {"db": {"command": sys.executable, "args": ["db_server.py"]}, "own": {"command": "own"}}
    settings = {
        "mcpServers": {"db": {"command": "shared"}},
        "projects": {str(tmp_path / "shop"): {"mcpServers": local}},
    }
    core.environment |= configured(tmp_path, settings)
    core.add_project(files={"db_server.py": SERVER})
    core.add_project("blog")
    for project in ("shop", "blog"):
        core.call("grants_add", access="mcp", target="db", project=project)
    with pytest.raises(UserError, match="no MCP server called 'own'"):
        core.call("grants_add", access="mcp", target="own", project="blog")

    listed = [(each.name, each.project, [grant.project for grant in each.grants]) for each in core.call("mcp_servers")]
    assert listed == [("db", None, ["blog"]), ("db", "shop", ["shop"]), ("own", "shop", [])]

    api.script = [use("mcp__db__look")]
    core.run()
    assert "the shop's own" in api.tool_results()[0]


def test_a_package_has_the_servers_of_its_repository_and_not_of_a_folder_above_that(tmp_path):
    for folder in ("mono/.git", "mono/web"):
        (tmp_path / folder).mkdir(parents=True)
    scopes = {str(tmp_path / at): {"mcpServers": {name: {"command": "x"}}} for at, name in (("mono", "a"), ("", "b"))}
    environment = configured(tmp_path, {"projects": scopes | {str(tmp_path / "mono/web"): None}})
    assert list(discover(environment, tmp_path / "mono/web")) == ["a"]
