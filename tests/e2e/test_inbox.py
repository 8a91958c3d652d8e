"""The Inbox's cards, with a real pointer and keyboard and the real Claude Code."""

import json
from datetime import timedelta

from autoclawd.app.domain.stamps import now
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.user import DASHBOARD, MENU, TOAST, User

OPTIONS = [{"label": "Plain", "description": "As /health"}, {"label": "Kubernetes", "description": "As /healthz"}]
QUESTION = {"question": "Which <b>style</b>?", "header": "Style", "options": OPTIONS, "multiSelect": False}


def test_a_run_asks_is_answered_and_granted_and_the_ledger_and_settings_show_it(product, api, display):
    (product.folder / ".claude.json").write_text(json.dumps({"mcpServers": {"notes": {"command": "notes-server"}}}))
    product.environment["CLAUDE_CONFIG_DIR"] = str(product.folder)
    api.script = [
        use("AskUserQuestion", questions=[QUESTION]),
        use("mcp__autoclawd__request_access", kind="host", target="docs.example.invalid", why="To read the docs."),
        use("Write", file_path="app.py", content="VERSION = 2\n"),
    ]
    user, shop = User(product, display), make_project(product.folder / "shop")
    with user.at_the_app():
        product.act("projects_add", path=shop)
        user.opens("Inbox")
        user.enters(DASHBOARD, "Add a task", "Add a health check to the shop project")
        user.waits_for(DASHBOARD, "Which <b>style</b>?")
        user.finds_no_flaw()
        user.clicks(DASHBOARD, "Kubernetes")
        user.waits_for(DASHBOARD, "It wants to reach the host docs.example.invalid.")
        assert "Kubernetes" in api.tool_results()[0]
        (shop / "app.py").write_text("VERSION = 3\n")
        user.clicks(DASHBOARD, "Always allow")
        user.waits_for(DASHBOARD, "You have changed this file since")
        user.waits_for(DASHBOARD, "0 of 1 finished with no click")

        user.clicks(DASHBOARD, "Spending")
        user.waits_for(DASHBOARD, "Today · $0.0")
        user.clicks(DASHBOARD, "What was sent")
        user.waits_for(DASHBOARD, "Add a health check · $")
        assert user.sees(DASHBOARD, "127.0.0.1 · ")
        user.clicks(DASHBOARD, "Settings")
        user.enters(DASHBOARD, "Search settings", "always allowed")
        user.waits_for(DASHBOARD, "Runs in shop may reach the host docs.example.invalid.")
        user.clicks(DASHBOARD, "Revoke")
        user.waits_until_gone(DASHBOARD, "Runs in shop may")
        user.enters(DASHBOARD, "Search settings", "mcp servers")
        user.clicks(DASHBOARD, "Allow for…")
        user.clicks(MENU, "shop")
        user.waits_for(DASHBOARD, "notes-server, from Claude Code. Allowed for shop.")


def test_a_task_is_corrected_given_a_screenshot_and_run_for_a_result_and_todos_are_cleared(product, api, display):
    api.script = [Say("Three names: <i>Kettle</i>, Teapot, Urn.")]
    user = User(product, display)
    with user.at_the_app():
        for name in ("shop", "blog"):
            product.act("projects_add", path=make_project(product.folder / name), autonomy="suggest")
        user.opens("Inbox")
        user.enters(DASHBOARD, "Add a task", "Rename the main module")
        user.waits_for(DASHBOARD, "It is for")
        user.clicks(DASHBOARD, "Rename the main module, Which project?")
        user.ask("copy an image")
        user.presses("ctrl+v")
        user.waits_for(DASHBOARD, "screenshot.png")
        user.clicks(DASHBOARD, "Run")
        user.clicks(MENU, "No project")
        user.waits_for(DASHBOARD, "Three names: <i>Kettle</i>")
        assert "screenshot.png" in json.dumps(api.requests[0]["messages"])
        user.finds_no_flaw()

        user.enters(DASHBOARD, "Add a task", "Fix the login test")
        user.clicks(DASHBOARD, "blog")
        user.waits_for(DASHBOARD, "blog · your choice")

        todo = product.act("todos_add", content="Call the dentist")
        product.act("tasks_set", id=todo["id"], due=(now() + timedelta(seconds=3)).isoformat())
        user.waits_for(TOAST, "Reminder")
        user.clicks(TOAST, "Snooze")
        user.waits_until_gone(TOAST)

        user.clicks(DASHBOARD, "Fix the login test, ")
        user.presses("ctrl+a Delete")
        eventually(lambda: len(product.act("tasks_list", status=["dismissed"])) == 2)
