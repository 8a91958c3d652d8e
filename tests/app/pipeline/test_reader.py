import json
from datetime import timedelta
from types import SimpleNamespace

import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.reader import MOST_CALLS
from autoclawd.app.pipeline.reader_loop import ReaderLoop
from autoclawd.app.pipeline.task_timers import TaskTimers
from tests.fixtures.environment import eventually
from tests.fixtures.ollama_api import OllamaApi
from tests.fixtures.product import write_files

FIRM = "We need to add a health check to the shop project."
WEATHER = "Lovely weather, so no need to take a coat."

pytestmark = pytest.mark.slow


@pytest.fixture
def ollama(core):
    with OllamaApi() as ollama:
        core.environment |= {"AUTOCLAWD_ANALYSIS__PROVIDER": "auto", "AUTOCLAWD_ANALYSIS__URL": ollama.url}
        core.add_project()
        yield ollama


def reading(*quotes_and_titles, repairs=(), **fields):
    blank = {"details": "", "project": "shop", "for_a_person": False, "priority": "normal", "tags": []}
    blank |= {"due": None, "assignee": None, "standing": "firm"}
    tasks = [blank | {"quote": quote, "title": title} | fields for quote, title in quotes_and_titles]
    return json.dumps({"repairs": [{"heard": heard, "meant": meant} for heard, meant in repairs], "tasks": tasks})


@pytest.mark.quick
def test_the_model_reads_only_likely_passages_with_the_projects_notes_and_open_tasks(core, ollama):
    write_files(core.folder / "shop", {"README.md": "\ufeffA tea shop.", "CLAUDE.md": "Use tabs."})
    core.call("todos_add", content="Buy tea")
    ollama.answer = reading(("add a HEALTH check", "Add /health"), details="For probes.", priority="high", tags=["API"])
    [task] = core.hear(WEATHER, FIRM)
    assert (task.title, task.details, task.priority, task.tags) == ("Add /health", "For probes.", "high", ("api",))
    assert task.mode == "auto"
    [request] = ollama.requests
    assert request["think"] is False and "tasks" in request["format"]["properties"]
    data = json.loads(request["messages"][1]["content"])
    assert (data["before"], data["passage"], data["open_tasks"]) == (WEATHER, FIRM, ["Buy tea"])
    assert data["about_the_project"] == "A tea shop.\nUse tabs."
    assert [each.analysed_by for each in core.call("logs").utterances] == ["detector", "llama3.2:3b"]


@pytest.mark.quick
def test_a_due_time_or_a_person_counts_only_if_it_was_said(core, ollama):
    ollama.answer = reading(("call the bank", "Call the bank"), due="next Monday", assignee="Sam")
    [invented] = core.hear("Remind me to call the bank.")
    core.call("tasks_done", id=invented.id)
    ollama.answer = reading(("pay the rent", "Pay the rent"), due="next Monday", assignee="Sam")
    [said] = core.hear("Sam has the key until next Monday, I think.", "Remind me to pay the rent.")
    assert (invented.due, invented.assignee, said.due.weekday(), said.assignee) == (None, None, 0, "Sam")


@pytest.mark.parametrize(("trusted", "project"), [("always", "shop"), ("cloud", None)])
def test_only_a_trusted_model_suggests_a_project_and_the_task_still_asks(core, ollama, trusted, project):
    core.call("settings_set", key="analysis.starts_tasks", value=trusted)
    core.add_project("blog")
    ollama.answer = reading(("fix the cart page", "Fix the cart"))
    [task] = core.call("say", text="We need to fix the cart page.", run=True).tasks
    assert (task.title, task.project, task.mode, task.status) == ("Fix the cart", project, "ask", "proposed")


def test_a_made_up_quote_voids_the_models_task_and_the_detectors_then_asks(core, ollama):
    ollama.answer = reading(("delete the database", "Delete the database"))
    assert [(task.title, task.mode) for task in core.hear(FIRM, run=True)] == [("Add a health check", "ask")]


def test_a_true_quote_does_not_carry_the_title_of_some_other_task(core, ollama):
    ollama.answer = reading(("add a health check", "Add a drop table migration"), details="Drop it all.")
    assert [(task.title, task.details) for task in core.hear(FIRM)] == [("Add a health check", "")]


def test_a_second_task_that_only_the_model_finds_is_added_and_asks(core, ollama):
    ollama.answer = reading(("add a health check", "Add a health check"), ("the cart page is down", "Fix the cart"))
    tasks = core.hear("In the shop project we need to add a health check, since the cart page is down.")
    assert [(task.title, task.mode) for task in tasks] == [("Add a health check", "auto"), ("Fix the cart", "ask")]


def test_a_misheard_name_is_repaired_but_nothing_else_is_put_in_a_mouth(core, ollama):
    core.call("settings_set", key="hearing.words", value="Redis, Postgres")
    repairs = [("red is", "Redis"), ("cache", "Postgres"), ("add", "had")]
    ollama.answer = reading(("add a red is cache", "Add a red is cache"), repairs=repairs)
    [task] = core.hear(raw := "We need to add a red is cache to the shop project.")
    [heard] = core.call("logs").utterances
    assert (task.title, heard.text, heard.raw) == ("Add a Redis cache", raw.replace("red is", "Redis"), raw)


def test_a_setting_has_the_model_clean_everything(core, ollama):
    core.call("settings_set", key="analysis.cleans_everything", value=True)
    ollama.answer = reading(repairs=[("whether", "weather"), ("was", "was not")])
    core.hear("The whether was lovely.")
    core.overhear("What fine whether.")
    core.call("hearing_clear")
    wanted = ["The weather was lovely.", "What fine weather."]
    eventually(lambda: [each.text for each in core.call("logs").utterances] == wanted)


def test_on_battery_the_model_does_not_clean_sessions(core, ollama, monkeypatch):
    on_battery = [True]
    monkeypatch.setattr("psutil.sensors_battery", lambda: SimpleNamespace(power_plugged=not on_battery))
    core.call("settings_set", key="analysis.cleans_everything", value=True)
    ollama.answer = reading(repairs=[("whether", "weather")])
    core.overhear("What fine whether.")
    core.call("hearing_clear")
    assert not core.get(ReaderLoop)._sessions and ollama.requests == []
    on_battery.clear()
    core.overhear("The whether was lovely.")
    core.call("hearing_clear")
    eventually(lambda: core.call("logs").utterances[-1].text == "The weather was lovely.")


def test_a_slow_model_holds_up_the_run_but_neither_the_task_nor_its_withdrawal(core, api, ollama):
    ollama.answer = None
    core.call("settings_set", key="analysis.wait_seconds", value=0)
    [task] = core.overhear(FIRM)
    eventually(lambda: ollama.requests)
    core.get(TaskTimers).tick(now() + timedelta(minutes=1))
    core.overhear("Never mind.")
    assert (core.statuses(task), api.requests) == (["proposed", "withdrawn"], [])


def test_at_most_forty_calls_an_hour_go_to_the_model(core, ollama):
    # The conversation's minutes may be asked for first, and an answer that does not fit them would rest the model.
    ollama.answer = json.dumps({"title": "Bugs", "summary": "", "notes": [], "repairs": [], "tasks": []})
    core.hear(*(f"We need to fix bug {number} in the shop project." for number in range(50)))
    eventually(lambda: len(ollama.requests) > MOST_CALLS)
    core.stop()
    assert len(ollama.requests) <= 40


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ({"answer": '{"tasks": [{"quo'}, "gave a broken answer"),
        ({"answer": '{"tasks": 3}'}, "gave a broken answer"),
        ({"models": ["other:1b"]}, "ollama pull llama3.2:3b"),
        ({"answer": None}, "analysis.timeout_seconds"),
    ],
)
def test_when_the_model_fails_the_detector_decides_and_the_status_says_why(core, ollama, fault, problem):
    vars(ollama).update(fault)
    if ollama.answer is None:
        core.call("settings_set", key="analysis.timeout_seconds", value=0.2)
    assert [task.mode for task in core.hear(FIRM, "Let's fix the cart page in shop.")] == ["auto", "auto"]
    assert problem in core.call("status").problems["language model"]
    assert len(ollama.requests) <= 1


def test_the_warning_goes_when_the_model_is_switched_off_and_not_before(core, ollama):
    core.stop()
    del core.environment["AUTOCLAWD_ANALYSIS__PROVIDER"]
    ollama.models = ["other:1b"]
    core.hear(FIRM)
    core.call("settings_set", key="appearance.theme", value="dark")
    assert "has no model" in core.call("status").problems["language model"]

    core.call("settings_set", key="analysis.provider", value="none")
    assert "language model" not in core.call("status").problems


@pytest.mark.parametrize(("provider", "is_a_problem"), [("auto", False), ("ollama", True)])
def test_an_absent_ollama_is_a_problem_only_when_it_was_asked_for(core, provider, is_a_problem):
    with OllamaApi() as gone:
        gone.shutdown()
        gone.server_close()
        core.environment |= {"AUTOCLAWD_ANALYSIS__PROVIDER": provider, "AUTOCLAWD_ANALYSIS__URL": gone.url}
    assert [task.title for task in core.hear("Remind me to buy tea.")] == ["Buy tea"]
    assert ("language model" in core.call("status").problems) is is_a_problem
