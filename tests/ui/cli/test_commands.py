"""Help and output for people, in this process."""

import signal

import pytest

from autoclawd.app.assembly.actions import ACTIONS
from autoclawd.ui.cli.commands import run_command
from tests.fixtures.anthropic_api import use
from tests.fixtures.product import make_project


@pytest.fixture
def autoclawd(product, monkeypatch, capsys):
    """Runs a command that succeeds, and gives the words that it printed."""
    for name, value in product.environment.items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        with pytest.raises(SystemExit, match="0"):
            run_command(list(map(str, arguments)), lambda: 0)
        return " ".join(capsys.readouterr().out.split())

    before = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, before)


def test_every_action_is_a_command_whose_help_is_its_description(autoclawd):
    for action in ACTIONS.values():
        assert " ".join(action.description.split()[:4]) in autoclawd(*action.words, "--help")


@pytest.mark.quick
def test_no_summary_in_the_help_is_cut_short(autoclawd):
    for group in ([], ["tasks"], ["projects"], ["mcp"]):
        assert "..." not in autoclawd(*group, "--help").partition("Commands:")[2]


@pytest.mark.quick
def test_results_are_shown_for_people(autoclawd, product, api):
    assert autoclawd("tasks", "list") == "None yet."
    assert "name shop" in autoclawd("projects", "add", make_project(product.folder / "shop"))
    api.script = [use("Write", file_path="health.py", content="OK = True\n")]
    id = autoclawd("say", "Add a [bold]health\x1b page to shop", "--run").split(" review ")[0].split()[-1]

    assert autoclawd("tasks", "list") == f"ID STATUS MODE PROJECT TITLE {id} review auto shop Add a [bold]health page"
    assert "file health.py +1 -0 cost $0.0" in autoclawd("tasks", "show", id)
    assert "tool Write health.py" in autoclawd("tasks", "log", id)
    assert "tasks 1 review" in autoclawd("status")
    assert "budget.day_usd 5" in autoclawd("settings", "list")
    assert autoclawd("settings", "get", "hearing.enabled") == "false"
    assert "claude mcp add" in autoclawd("mcp", "config")


@pytest.mark.quick
def test_the_help_leads_with_everyday_commands_and_leaves_plumbing_out(autoclawd):
    first = autoclawd("--help").split("Everyday:")[1].split("Memory:")[0]
    assert {"say", "tasks", "ask"} <= set(first.split()) and " pill " not in first
    assert "partials" not in autoclawd("hearing", "--help")
