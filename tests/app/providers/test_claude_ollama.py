"""Runs on a local model, with the real Claude Code and a loopback server in Ollama's place."""

import json

import pytest

from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import KEY

WRITE = use("Write", file_path="a.py", content="a")


@pytest.fixture(autouse=True)
def local(core, api):
    del core.environment["ANTHROPIC_BASE_URL"]
    core.environment |= {"AUTOCLAWD_RUNS__PROVIDER": "ollama", "AUTOCLAWD_ANALYSIS__URL": api.url}
    core.environment["AUTOCLAWD_BUDGET__DAY_USD"] = "0"
    api.models = ["qwen3-coder:latest"]
    core.add_project()


def test_a_run_needs_its_model_and_neither_a_key_nor_money(core, api):
    api.models = []
    task = core.run()
    assert (task.status, task.reason) == ("failed", "Ollama has no model qwen3-coder. Run: ollama pull qwen3-coder")

    api.models, api.script = ["qwen3-coder:latest"], [WRITE]
    task = core.then("retry", task)

    assert (task.status, task.cost_usd, core.call("spending_sent")) == ("review", 0, [])
    assert ({request["model"] for request in api.requests}, KEY in api.keys) == ({"qwen3-coder"}, False)
    copy = core.home.runs / task.runs[-1].id / "copy"
    assert f"The working directory is {copy}." in json.dumps(api.requests[0]["system"])


@pytest.mark.parametrize(
    ("tokens", "shown", "cure"),
    [
        (4096, {}, "/set parameter num_ctx 64000"),
        (8192, {"model_info": {"general.architecture": "llama", "llama.context_length": 8192}}, "8,192 tokens at most"),
        (65536, {"capabilities": ["completion"]}, "cannot use tools"),
    ],
)
def test_a_model_that_cannot_hold_a_run_is_refused_with_the_cure_before_any_request(core, api, tokens, shown, cure):
    api.context_tokens, api.shown = tokens, shown
    task = core.run()
    assert (task.status, api.requests) == ("failed", [])
    assert cure in task.reason


def test_a_run_is_summarised_before_it_outgrows_the_context_and_that_is_shown(core, api):
    api.script, api.input_tokens = [use("Read", file_path="app.py"), WRITE], {1: 60_000}
    api.script += [use("Glob", pattern="*")]
    task = core.run()
    waits = [step.text for step in core.call("tasks_log", id=task.id).activity if step.kind == "wait"]
    assert "Waiting for a summary of the work so far, as the model's context is full." in waits
    assert task.status == "review"


def test_a_model_that_loads_slowly_is_waited_for_and_the_wait_can_be_cancelled(core, api):
    api.loaded.clear()
    task = core.once(core.begin(), lambda task: task.status == "running")
    assert core.then("cancel", task).status == "cancelled"

    api.script = [WRITE]
    core.call("tasks_retry", id=task.id)
    core.once(task, lambda task: task.status == "running")
    api.loaded.set()
    assert core.settled(task).status == "review"
