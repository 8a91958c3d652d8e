"""A cloud as the reader: what it is sent, how often, and when its word makes a task run."""

import json
from datetime import timedelta

import pytest

from autoclawd.app import ledger
from autoclawd.app.domain import proposals
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.ledger import Ledger
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.pipeline import read_tasks
from autoclawd.app.pipeline.reader_loop import ReaderLoop
from autoclawd.app.providers.chat.reader_service import CLOUD_MODELS
from tests.app.pipeline.test_reader import FIRM, reading
from tests.fixtures.chat_api import Answers, Writes
from tests.fixtures.environment import eventually
from tests.fixtures.product import write_files

TASK = ("add a health check", "Add a health check route")
MINUTES = json.dumps({"title": "Shop monitoring", "summary": "It needs a probe.", "notes": []})
SMALL_TALK = ["It rained all weekend.", "The garden was soaked.", "The dog loved it."]
PRIVATE = "For the record, my sister's diagnosis was Quixlor syndrome."

pytestmark = pytest.mark.slow


class Cloud:
    """Answers every request for tasks with `answer`, which may be a function."""

    def __init__(self, core, api):
        self.core, self.api, self.answer = core, api, reading(TASK)
        api.script = [self._reply] * 100

    def choose(self, provider="openai", **project):
        self.core.environment |= self.api.chosen(provider) | {"AUTOCLAWD_ANALYSIS__PROVIDER": provider}
        self.core.environment["AUTOCLAWD_ASSISTANT__PROVIDER"] = "none"
        self.core.add_project(**project)

    def _reply(self, request):
        if "You write the minutes" in json.dumps(request):
            return Writes(MINUTES)
        answer = self.answer() if callable(self.answer) else self.answer
        return Writes(answer) if isinstance(answer, str) else answer

    @property
    def sent(self):
        return json.dumps(self.api.requests)


@pytest.fixture
def cloud(core, chat_api):
    return Cloud(core, chat_api)


@pytest.fixture
def unsure(monkeypatch):
    """The detector is never sure enough of overheard words."""
    monkeypatch.setattr(proposals, "CONFIDENT", 1.0)
    monkeypatch.setattr(read_tasks, "CONFIDENT", 1.0)


@pytest.mark.parametrize("provider", CLOUD_MODELS)
def test_each_provider_is_asked_for_json_in_its_own_way_and_is_paid(core, cloud, provider):
    cloud.choose(provider.value)
    assert [task.title for task in core.hear(FIRM)] == [TASK[1]]
    [request] = cloud.api.requests
    if provider == "anthropic":
        schema = request["output_config"]["format"]["schema"]
    else:
        assert request["response_format"]["json_schema"]["strict"] and "stream" not in request
        schema = request["response_format"]["json_schema"]["schema"]
    for part in (schema, schema["$defs"]["ReadTask"]):
        assert part["additionalProperties"] is False and part["required"] == list(part["properties"])
    assert request["model"] == CLOUD_MODELS[provider] and "tools" not in request
    [departure] = core.call("spending_sent")
    assert departure.purpose == "analysis" and 0 < departure.cost_usd < 0.002


@pytest.mark.parametrize(
    ("key", "name", "used"),
    [("MODEL", "qwen3", "gpt-6-luna"), ("MODEL", "gpt-5.4-mini", "gpt-5.4-mini"), ("CLOUD_MODEL", "own", "own")],
)
def test_a_model_meant_for_ollama_is_not_asked_of_a_cloud(core, cloud, key, name, used):
    core.environment[f"AUTOCLAWD_ANALYSIS__{key}"] = name
    cloud.choose()
    core.hear(FIRM)
    assert [request["model"] for request in cloud.api.requests] == [used]


@pytest.mark.quick
def test_auto_sends_nothing_to_a_cloud_that_has_a_key_and_answers_chat(core, cloud):
    cloud.api.models = []
    core.environment |= cloud.api.chosen("openai") | {"AUTOCLAWD_ANALYSIS__PROVIDER": "auto"}
    assert core.hear("Remind me to buy tea.") and cloud.api.requests == []


@pytest.mark.quick
def test_a_cloud_gets_only_passages_even_for_minutes_and_when_told_to_clean_everything(core, cloud):
    core.environment["AUTOCLAWD_ANALYSIS__CLEANS_EVERYTHING"] = "true"
    cloud.choose()
    write_files(core.folder / "shop", {"README.md": "Made for Quixlor."})
    core.call("todos_add", content="Ring Quixlor")
    core.hear(PRIVATE, "Quixlor is rare.", *SMALL_TALK)
    core.hear(PRIVATE, *SMALL_TALK, FIRM, *reversed(SMALL_TALK), PRIVATE)
    eventually(lambda: "Shop monitoring" in [each.title for each in core.call("timeline_show").conversations])
    core.stop()
    assert "Quixlor" not in cloud.sent and SMALL_TALK[0] not in cloud.sent and "maxItems" not in cloud.sent
    assert FIRM in json.dumps(cloud.api.requests[-1]) and SMALL_TALK[1] in cloud.sent


def test_talk_from_before_the_choice_is_not_sent(core, cloud):
    core.add_project("blog")
    core.hear(*SMALL_TALK, "We need to add a feed to the blog project.")
    core.stop()
    cloud.choose()
    extractor = core.get(FactExtractor)
    extractor.refresh()
    assert not extractor.read_one_with_model() and cloud.api.requests == []


def test_forty_calls_an_hour_hold_across_imports_and_restarts(core, cloud, monkeypatch):
    cloud.choose()
    books = core.get(Ledger)
    for _ in range(39):
        books.settle(books.reserve("analysis", "elsewhere", 0), 0)
    core.hear(FIRM, at=now() - timedelta(days=3))
    assert cloud.api.requests == []
    core.call("say", text="Remind me to buy tea.")
    core.stop()
    [task] = core.call("say", text="Remind me to pay the rent.").tasks
    assert (len(cloud.api.requests), task.title) == (1, "Pay the rent")
    monkeypatch.setattr(ledger, "now", lambda: now() + timedelta(minutes=61))
    core.call("say", text="Remind me to call the bank.")
    assert len(cloud.api.requests) == 2


@pytest.mark.parametrize(
    ("variables", "answer", "problem"),
    [
        ({"AUTOCLAWD_BUDGET__DAY_USD": "0"}, None, "budget.day_usd"),
        ({"GROQ_API_KEY": ""}, None, "no Groq key"),
        ({}, Answers(404, {"error": {"code": "model_not_found"}}), "analysis.cloud_model"),
        ({}, "Sure! Here are the tasks.", "broken answer"),
    ],
)
def test_when_the_cloud_cannot_read_the_detector_decides(core, cloud, variables, answer, problem):
    core.environment |= cloud.api.chosen("groq") | {"AUTOCLAWD_ANALYSIS__PROVIDER": "groq"} | variables
    core.add_project()
    cloud.answer = answer
    assert [task.mode for task in core.hear(FIRM)] == ["auto"]
    assert problem in core.call("status").problems["language model"]
    assert len(cloud.api.requests) == (answer is not None)


@pytest.mark.parametrize(
    ("answer", "mode"),
    [
        (reading(TASK), "auto"),
        (reading(("add a status page", TASK[1])), "ask"),
        (reading(("health check", TASK[1])), "ask"),
        (reading((TASK[0], "Delete the database")), "ask"),
        (reading(TASK, for_a_person=True), "ask"),
        *((reading(TASK, standing=each), "ask") for each in ("unsure", "taken_back", "later", "claimed")),
    ],
    ids=range(9),
)
def test_only_a_firm_reading_with_a_true_quote_makes_a_task_run(core, cloud, unsure, answer, mode):
    cloud.choose()
    cloud.answer = answer
    assert [task.mode for task in core.hear(FIRM)] == [mode]


def test_a_cloud_that_doubts_a_task_makes_it_ask(core, cloud):
    cloud.choose()
    cloud.answer = reading(TASK, standing="taken_back")
    assert [task.mode for task in core.hear(FIRM)] == ["ask"]


@pytest.mark.parametrize(
    ("provider", "setting", "mode"),
    [("ollama", "cloud", "ask"), ("ollama", "always", "auto"), ("groq", "never", "ask")],
)
def test_a_setting_says_which_model_may_start_tasks(core, cloud, unsure, provider, setting, mode):
    core.environment["AUTOCLAWD_ANALYSIS__STARTS_TASKS"] = setting
    cloud.choose(provider)
    assert [task.mode for task in core.hear(FIRM)] == [mode]


def test_a_reading_lifts_neither_autonomy_nor_the_choice_of_project(core, cloud, unsure):
    cloud.choose(autonomy="suggest")
    assert [task.mode for task in core.hear(FIRM)] == ["ask"]
    core.call("projects_set", project="shop", autonomy="draft")
    core.add_project("blog")
    cloud.answer = reading(("fix the cart page", "Fix the cart page"))
    assert [task.mode for task in core.hear("We need to fix the cart page.")] == ["ask"]


def once_read(core, words, *arguments, **options):
    [task] = core.overhear(words, *arguments, **options)
    eventually(lambda: "gpt-6-luna" in [each.analysed_by for each in core.call("logs").utterances])
    eventually(lambda: not core.get(ReaderLoop).holds(task.id))
    return core.call("tasks_show", id=task.id)


@pytest.mark.parametrize(
    ("origin", "run", "starts"), [("overheard", True, True), ("overheard", False, False), ("observed", True, False)]
)
def test_live_talk_starts_after_the_wait_for_corrections_if_its_origin_may(core, cloud, unsure, origin, run, starts):
    cloud.choose()
    core.call("settings_set", key="analysis.wait_seconds", value=60)
    task = once_read(core, FIRM, origin, run=run)
    assert (task.status, task.starts_at is not None) == ("proposed", starts)


def test_what_is_said_while_the_cloud_reads_is_read_too(core, cloud, unsure):
    def interrupted():
        cloud.answer = reading(TASK, standing="claimed")
        core.overhear(SMALL_TALK[0])
        return reading(TASK)

    cloud.choose()
    cloud.answer = interrupted
    core.overhear(FIRM)
    eventually(lambda: len(cloud.api.requests) == 2)
    task = core.once(core.call("tasks_list")[0], lambda task: task.title == TASK[1])
    assert task.mode == "ask" and SMALL_TALK[0] in json.dumps(cloud.api.requests[1])


def test_a_task_that_was_touched_while_the_cloud_read_does_not_run(core, cloud, unsure):
    def put_off():
        core.call("tasks_set", id=core.call("tasks_list")[0].id, due="tomorrow")
        return reading(TASK)

    cloud.choose()
    cloud.answer = put_off
    assert [(task.mode, task.status) for task in core.hear(FIRM, run=True)] == [("ask", "proposed")]


def test_set_up_offers_each_cloud_that_has_a_key_and_sends_nothing(core, cloud):
    core.environment |= cloud.api.chosen("groq") | {"ANTHROPIC_API_KEY": "made-up"}
    del core.environment["AUTOCLAWD_ANALYSIS__PROVIDER"]
    core.call("settings_set", key="analysis.cloud_model", value="left-over")
    offers = core.call("setup_readers")
    assert [(each.provider, each.is_chosen) for each in offers] == [("anthropic", False), ("groq", False)]
    assert all(0.01 < each.day_usd < 0.1 for each in offers)
    with pytest.raises(UserError, match="no Gemini key"):
        core.call("setup_reader", provider="gemini")
    chosen = [each.model for each in core.call("setup_reader", provider="anthropic") if each.is_chosen]
    assert (chosen, cloud.api.requests) == (["claude-haiku-5-5"], [])
