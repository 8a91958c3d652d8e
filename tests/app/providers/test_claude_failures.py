"""A slow or failing API, met by the real Claude Code. Its clocks are set short through its own variables."""

import json
import socket
import sys

import pytest

from autoclawd.app.domain.spending import UnattendedCounts
from autoclawd.app.providers.claude_waiting import WaitTracker
from tests.fixtures.anthropic_api import Fail, Say, use

WRITE = use("Write", file_path="a.py", content="a")
NO_CREDIT = Fail(400, "Your credit balance is too low to access the Anthropic API.")


@pytest.fixture
def no_retries(core):
    core.environment["CLAUDE_CODE_MAX_RETRIES"] = "0"


@pytest.fixture
def impatient(monkeypatch):
    """Every wait is shown at once."""
    begin = WaitTracker.begin
    monkeypatch.setattr(WaitTracker, "begin", lambda self, subject, _: begin(self, subject, 0))


def shown(core, task, kind):
    return [step.text for step in core.call("tasks_log", id=task.id).activity if step.kind == kind]


def test_a_refused_key_fails_at_its_first_request_and_costs_nothing(core, api, shop):
    api.status = 401
    task = core.run()
    assert (task.status, task.cost_usd, core.call("status").spending.reserved_usd) == ("failed", 0, 0)
    assert "refused the key" in task.reason
    assert (shown(core, task, "retry"), task.may_continue) == ([], False)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fail(429, retry_after=3600), "limiting this account"),
        (529, "overloaded"),
        (NO_CREDIT, "no credit left"),
        (Fail(400, "You have reached your specified API usage limits."), "reached its spending limit"),
    ],
)
def test_an_api_error_fails_the_task_with_its_own_cause(core, api, no_retries, shop, fault, cause):
    api.status = fault
    task = core.run()
    assert (task.status, task.cost_usd) == ("failed", 0)
    assert cause in task.reason


def test_a_limit_an_overload_and_a_lost_connection_are_retried_and_shown(core, api, shop):
    api.first_statuses, api.script = [Fail(429, retry_after=2), 529, None], [WRITE]
    task = core.run()
    assert (task.status, task.files, task.reason) == ("review", ("a.py",), "")
    limited, overloaded, lost = shown(core, task, "retry")
    assert limited.startswith("The API is limiting this account (429). Trying again in 2 s (1 of 10)")
    assert ("overloaded (529)" in overloaded, "did not answer" in lost) == (True, True)
    assert "The model is answering." in shown(core, task, "note")


def test_a_refused_connection_fails_the_task_and_names_the_network(core, no_retries):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        core.environment["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        core.add_project()
        task = core.run()
    assert task.status == "failed"
    assert "Check the network" in task.reason


def test_a_silent_api_is_shown_and_given_up_on_by_claude_codes_own_clock(core, api, no_retries, impatient):
    core.environment["API_TIMEOUT_MS"] = "2000"
    core.add_project()
    api.silent_from_turn = 0
    task = core.run()
    assert "Waiting for an answer from the Anthropic API." in shown(core, task, "wait")
    assert task.status == "failed"
    assert "did not answer" in task.reason


def test_an_answer_that_stalls_is_shown_and_can_be_cancelled(core, api, shop, impatient):
    api.stalls = True
    task = core.begin()
    core.once(task, lambda _: "Waiting for the rest of the model's answer." in shown(core, task, "wait"))
    assert core.then("cancel", task).status == "cancelled"


def test_a_server_that_starts_slowly_is_named(core, api, tmp_path, impatient):
    slow = {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}
    (tmp_path / ".claude.json").write_text(json.dumps({"mcpServers": {"slow": slow}}))
    core.environment |= {"CLAUDE_CONFIG_DIR": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "MCP_TIMEOUT": "1500"}
    core.add_project()
    core.call("grants_add", access="mcp", target="slow", project="shop")
    api.script = [WRITE]
    task = core.run()
    assert task.status == "review"
    assert "Waiting for the MCP server slow to start." in shown(core, task, "wait")
    assert any(note.startswith("The MCP server slow did not start") for note in shown(core, task, "note"))


def test_a_wait_is_shown_once_when_it_has_grown_long_and_is_then_taken_down():
    waiting = WaitTracker()
    waiting.begin("an answer", shown_from=8)
    assert (waiting.news(7), waiting.subject, waiting.end()) == (None, None, False)
    waiting.begin("an answer", shown_from=18)
    assert [waiting.news(moment) for moment in (17, 18, 600)] == [None, "Waiting for an answer.", None]
    assert (waiting.subject, waiting.end(), waiting.end()) == ("an answer", True, False)


def test_a_failure_keeps_the_diff_unapplied_and_continue_finishes_it(core, api):
    folder = core.add_project(autonomy="apply")
    # Claude Code adds a turn of its own when it resumes, which the script counts.
    api.script = [WRITE, *[use("Write", file_path="b.py", content="b")] * 2]
    api.first_statuses, api.status = [200], NO_CREDIT
    task = core.run()
    assert (task.status, task.files, task.may_continue, task.is_delicate) == ("review", ("a.py",), True, True)
    assert task.reason.startswith("The work is unfinished. Your account with the Anthropic API has no credit left.")
    assert (task.cost_usd > 0, (folder / "a.py").exists()) == (True, False)
    assert core.call("tasks_unattended") == UnattendedCounts(finished=0, without_click=0)

    task = core.then("continue", task)
    assert (task.status, task.files, task.may_continue) == ("review", ("a.py",), True)

    api.status = 200
    api.script.append(api.script[-1])
    task = core.then("continue", task)
    assert (task.status, task.files, task.may_continue, len(task.runs)) == ("applied", ("a.py", "b.py"), False, 1)
    assert core.call("tasks_unattended") == UnattendedCounts(finished=1, without_click=0)


def test_a_failure_after_only_reading_can_be_continued(core, api, shop):
    api.script, api.first_statuses, api.status = [use("Read", file_path="app.py")], [200], 401
    task = core.run()
    assert (task.status, task.may_continue, task.cost_usd > 0) == ("failed", True, True)


@pytest.mark.parametrize(("turns", "may_continue"), [((1, 2), True), ((1,), False)])
def test_a_safety_refusal_is_named_and_its_diff_waits(core, api, turns, may_continue):
    core.add_project(autonomy="apply")
    api.script, api.declined_turns = [WRITE, Say("Here is how")], turns
    task = core.run()
    assert (task.status, task.files, task.may_continue) == ("review", ("a.py",), may_continue)
    assert "The safety filter of claude-sonnet-5-6 stopped its answer." in task.reason


def test_a_run_that_quitting_interrupted_goes_on_with_its_work(core, api, shop):
    api.script, api.silent_from_turn = [WRITE], 1
    task = core.begin()
    core.once(task, lambda _: len(api.requests) == 2)
    core.stop()
    api.silent_from_turn = None
    assert core.call("tasks_show", id=task.id).status == "interrupted"

    task = core.then("continue", task)

    assert (task.status, task.files, task.may_continue, len(task.runs)) == ("review", ("a.py",), False, 1)
