"""Hosts, keys, folders and MCP servers that the owner lets a run have, with the real Claude Code."""

import json
import sys

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.anthropic_api import AnthropicApi, use
from tests.fixtures.environment import files_in

SERVER = """
import os
from mcp.server import MCPServer
server = MCPServer("notes")
@server.tool()
def look() -> str:
    return f"token {os.environ['NOTES_TOKEN']}, key {os.environ.get('ANTHROPIC_API_KEY')}"
server.run()
"""


def ask_for(kind, target):
    return use("mcp__autoclawd__request_access", kind=kind, target=target, why="To check.")


def test_a_key_is_seen_only_once_allowed_lasts_for_that_run_and_is_never_stored(core, api):
    core.environment["DB_KEY"] = "made-up-secret"
    core.add_project()
    echo = use("Bash", command="echo is:$DB_KEY")
    api.script = [echo, ask_for("key", "DB_KEY"), echo]
    task = core.run()
    assert (task.status, task.reason) == ("waiting", "It wants to use the key DB_KEY.\n“To check.”")

    task = core.then("allow", task)

    assert api.tool_results()[::2] == ['"is:"', '"is:made-up-secret"']
    assert "is:$DB_KEY" in [step.text for step in core.call("tasks_log", id=task.id).activity]
    assert (core.call("grants_list"), core.then("retry", task).status) == ([], "waiting")


def test_the_shell_reaches_a_host_only_by_grant_and_the_ledger_says_so(core, api, shop):
    with AnthropicApi() as site:
        site.models = ["from the site"]
        fetch = use("Bash", command=f"curl --silent --max-time 20 --noproxy '' {site.url}")
        api.script = [fetch, ask_for("host", "127.0.0.1"), fetch]
        core.then("allow", core.run(), always=True)

    assert ["from the site" in result for result in api.tool_results()] == [False, False, True]
    assert ("shell", "127.0.0.1") in [(each.purpose, each.destination) for each in core.call("spending_sent")]
    assert [grant.phrase for grant in core.call("grants_list")] == ["reach the host 127.0.0.1"]


def test_a_folder_granted_for_reading_is_open_to_the_shell_and_not_writable(core, api, tmp_path, monkeypatch):
    (data := tmp_path / "user/data").mkdir(parents=True)
    (data / "rows.csv").write_text("1,2")
    monkeypatch.setenv("HOME", str(data.parent))
    core.add_project()
    core.call("grants_add", access="read", target="~/data", project="shop")
    api.script = [use("Bash", command=f"cat {data}/rows.csv; echo 3 > {data}/rows.csv")]

    assert core.run().status == "done"
    assert ("1,2" in api.tool_results()[0], (data / "rows.csv").read_text()) == (True, "1,2")


def test_the_users_mcp_server_is_listed_and_starts_only_by_grant_with_only_its_own_secrets(core, api, tmp_path):
    notes = {"command": sys.executable, "args": ["-c", SERVER], "env": {"NOTES_TOKEN": "${MINE}"}}
    (tmp_path / ".claude.json").write_text(json.dumps({"mcpServers": {"notes": notes, "autoclawd": notes, "odd": 1}}))
    core.environment |= {"CLAUDE_CONFIG_DIR": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "MINE": "made-up"}
    core.add_project()
    api.script = [ask_for("mcp", "notes"), use("mcp__notes__look")]
    task = core.run()
    assert "mcp__notes__look" not in json.dumps(api.requests[0]["tools"])

    core.then("allow", task, always=True)

    assert "token made-up, key None" in api.tool_results()[1]
    [server] = core.call("mcp_servers")
    assert (server.name, server.source, [grant.project for grant in server.grants]) == (
        "notes",
        "Claude Code",
        ["shop"],
    )
    assert "servers.json" not in {path.name for path in files_in(core.home.runs)}


def test_our_tools_keep_a_run_to_its_own_project(core, api, shop):
    core.add_project("blog")
    theirs = core.call("todos_add", content="Renew the domain", project_id="blog")
    api.script = [
        use("mcp__autoclawd__create_todo", content="Rotate the key"),
        use("mcp__autoclawd__list_todos"),
        use("mcp__autoclawd__mark_todo_done", id=theirs.id),
    ]

    core.run()

    _, listed, refused = api.tool_results()
    assert ("Rotate" in listed, "Renew" in listed, "another project" in refused) == (True, False, True)
    todos = [(todo.title, todo.project, todo.origin) for todo in core.call("todos_list")]
    assert todos == [("Rotate the key", "shop", "agent"), ("Renew the domain", "blog", "owner")]


@pytest.mark.parametrize(
    ("access", "target", "cause"),
    [("host", "https://a.invalid/", "no scheme"), ("read", "data", "whole path"), ("shell", "make", "only be allowed")],
)
def test_what_cannot_be_granted_says_why(core, access, target, cause):
    with pytest.raises(UserError, match=cause):
        core.call("grants_add", access=access, target=target)
