import json
import socket
import subprocess
import sys
import threading
from contextlib import closing

import genai_prices
import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.chat import ChatFailed, ChatTool, IllustratedResult, Steering, UserMessage
from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import now
from autoclawd.app.ledger import Ledger
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.settings.runs import RunSettings
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.keys import Keys
from tests.fixtures.chat_api import PROVIDERS, SIGNATURE, Answers, Writes
from tests.fixtures.core import give_a_database

CLOUDS = PROVIDERS[1:]
DIALECTS = PROVIDERS[:3]
SECRET = "the merger with Initech"


class Talker:
    def __init__(self, home, database, api):
        self.home, self.database, self.api = home, database, api
        self.stop = threading.Event()

    def turn(self, provider, *script, variables=None, origin=Origin.OWNER, earlier=(), **options):
        environment = self.api.chosen(provider) | (variables or {})
        self.api.script = list(script)
        settings = SettingsFile(self.home.settings, environment, print, FEATURES.settings_schema)
        self.ledger = Ledger(self.database, settings)
        chat = ChatClient(settings, Keys(environment, print), self.ledger, environment, self.stop)
        return chat.turn(
            origin, SpendingPurpose.CHAT, "Be brief.", [*earlier, UserMessage(f"When is {SECRET}?")], **options
        )

    def failure(self, *arguments, **options):
        with pytest.raises(ChatFailed) as caught:
            self.turn(*arguments, **options)
        assert "\n" not in str(caught.value) and SECRET not in str(caught.value)
        return str(caught.value)

    @property
    def spent(self):
        today = self.ledger.spending(now())
        assert today.reserved_usd == 0
        return today.spent_usd


@pytest.fixture
def talker(tmp_path, chat_api):
    home = Home.open(tmp_path / "home")
    give_a_database(home)
    with closing(Database(home.database, print)) as database:
        yield Talker(home, database, chat_api)


@pytest.fixture
def nowhere():
    """An address of ours at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def calendar(asked):
    def look(arguments):
        asked.append(arguments)
        if arguments["day"] == "Never":
            raise UserError("There is no such day.")
        return {"free": arguments["day"] == "Fredag ✓"}

    return ChatTool("calendar", "Is a day free?", {"type": "object", "properties": {"day": {"type": "string"}}}, look)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_text_arrives_while_it_is_being_written(talker, chat_api, provider):
    pieces = []

    def note(piece):
        pieces.append(piece)
        chat_api.go_on.set()

    turn = talker.turn(provider, Writes("På fredag, 星期五.", then="wait"), on_text=note)
    assert pieces == ["På", " fredag,", " 星期五."]
    assert turn.reply.text == "På fredag, 星期五."
    assert "Be brief." in json.dumps(chat_api.requests[0])
    assert provider == "ollama" or chat_api.keys.pop().endswith(f"made-up-for-{provider}")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_tools_are_run_and_the_model_is_told_what_they_gave(talker, chat_api, provider):
    asked = []
    calls = [("calendar", {"day": "Fredag ✓"}), ("calendar", {"day": "Never"}), ("shell", {})]
    turn = talker.turn(provider, Writes("Looking.", calls), Writes("Friday."), tools=[calendar(asked)])
    assert asked == [{"day": "Fredag ✓"}, {"day": "Never"}]
    told = ['{"free": true}', "There is no such day.", "There is no tool called shell."]
    assert [message.text for message in turn.messages] == ["Looking.", *told, "Friday."]
    first, second = map(json.dumps, chat_api.requests)
    assert "Is a day free?" in first
    assert all(json.dumps(text) in second for text in told)
    assert (SIGNATURE in second) == (provider in {"anthropic", "openrouter", "gemini"})
    assert not any("name" in message for message in chat_api.requests[1]["messages"])


def test_anthropic_gets_the_results_of_one_round_in_one_message(talker, chat_api):
    calls = [("calendar", {"day": "Monday"}), ("calendar", {"day": "Never"})]
    talker.turn("anthropic", Writes("Looking.", calls), Writes("No."), tools=[calendar([])])
    _, reply, results = chat_api.requests[1]["messages"]
    assert reply["content"][1] == {"type": "text", "text": "Looking."}
    assert [(b["tool_use_id"], b["is_error"]) for b in results["content"]] == [("toolu_0", False), ("toolu_1", True)]


@pytest.mark.parametrize("provider", DIALECTS)
def test_a_thread_goes_on_with_another_provider(talker, chat_api, provider):
    tools = [calendar([])]
    turn = talker.turn("gemini", Writes(calls=[("calendar", {"day": "Monday"})]), Writes("Busy."), tools=tools)
    talker.turn(provider, Writes("Yes."), earlier=[UserMessage("Monday?"), *turn.messages], tools=tools)
    sent = json.dumps(chat_api.requests[-1]["messages"])
    assert "Busy." in sent and "calendar" in sent and SIGNATURE not in sent


def test_arguments_that_are_not_json_go_back_to_the_model(talker):
    asked = []
    turn = talker.turn("openai", Writes(calls=[("calendar", '{"day": ')]), Writes("Sorry."), tools=[calendar(asked)])
    assert asked == [] and turn.messages[1].is_error


@pytest.mark.parametrize(
    ("provider", "ending"), [("ollama", "length"), ("anthropic", "max_tokens"), ("groq", "length")]
)
def test_a_call_that_was_cut_short_is_not_run(talker, provider, ending):
    asked = []
    cut = Writes(calls=[("calendar", {"day": "Mon"})], ending=ending)
    assert "ran out of room" in talker.failure(provider, cut, tools=[calendar(asked)])
    assert asked == []
    assert talker.turn(provider, Writes("On Fri", ending=ending)).reply.is_cut_short


def test_a_model_cannot_use_tools_for_ever(talker):
    script = [Writes(calls=[("calendar", {"day": "Monday"})])] * 3
    failure = talker.failure("ollama", *script, tools=[calendar(asked := [])], steering=Steering(rounds=2))
    assert "still using tools after 2 rounds" in failure and len(asked) == 2
    assert "Answer now" in talker.api.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_tools_picture_reaches_only_a_model_that_can_see(talker, provider):
    picture = Picture.of(b"these are pixels", "image/png")
    camera = ChatTool("camera", "Look.", {"type": "object"}, lambda _: IllustratedResult("A cat.", (picture,)))
    talker.turn(provider, Writes(calls=[("camera", {})] * 2), Writes("Yes."), tools=[camera])
    messages = talker.api.requests[-1]["messages"]
    sees = provider not in ("ollama", "groq")
    assert (picture.data in str(messages)) == sees != ("cannot see" in str(messages))
    if sees and provider != "anthropic":
        assert [each["role"] for each in messages[-3:]] == ["tool", "tool", "user"]


def test_ollama_is_asked_whether_its_model_can_see(talker):
    talker.api.capabilities.append("vision")
    old, new = (Picture.of(pixels, "image/png") for pixels in (b"old", b"new"))
    talker.turn("ollama", Writes("Yes."), earlier=[UserMessage("This", (old,)), UserMessage("That", (new,))])
    assert [each.get("images") for each in talker.api.requests[-1]["messages"][1:3]] == [None, [new.data]]


def error(**fields):
    return {"error": {"message": f"It failed on {SECRET}"} | fields}


ERRORS = {
    "ollama": [
        (400, {"error": "llama3.2:3b does not support tools"}, "cannot use tools"),
        (404, {"error": "model 'llama3.2:3b' not found"}, "ollama pull llama3.2:3b"),
        (500, {"error": "model requires more system memory"}, "may not fit in memory"),
        (503, {"error": "server busy"}, "overloaded"),
    ],
    "anthropic": [
        (400, error(type="invalid_request_error"), "refused the request"),
        (400, error(type="invalid_request_error", message="Your credit balance is too low"), "no credit"),
        (400, error(type="invalid_request_error", message="prompt is too long"), "too much text"),
        (401, error(type="authentication_error"), "refused the key"),
        (402, error(type="billing_error"), "no credit"),
        (403, error(type="permission_error"), "does not permit"),
        (404, error(type="not_found_error"), "Check assistant.model"),
        (413, error(type="request_too_large"), "too much text"),
        (429, error(type="rate_limit_error"), "limiting this key"),
        (500, error(type="api_error"), "has a fault"),
        (504, error(type="timeout_error"), "took too long"),
        (529, error(type="overloaded_error"), "overloaded"),
    ],
    "openai": [
        (400, error(code="context_length_exceeded"), "too much text"),
        (401, error(code="invalid_api_key"), "refused the key"),
        (403, error(code="unsupported_country_region_territory"), "region"),
        (404, error(code="model_not_found"), "Check assistant.model"),
        (429, error(code="insufficient_quota"), "no credit"),
        (429, error(code="rate_limit_exceeded"), "limiting this key"),
        (502, "<html>Bad gateway</html>", "has a fault"),
    ],
    "groq": [
        (400, error(code="tool_use_failed"), "could not use"),
        (400, error(code="model_decommissioned"), "Check assistant.model"),
        (413, error(), "too much text"),
        (422, error(), "could not use"),
        (498, error(), "overloaded"),
    ],
    "openrouter": [
        (402, error(code=402), "no credit"),
        (403, error(code=403, metadata={"flagged_input": SECRET}), "does not permit"),
        (408, error(code=408), "took too long"),
        (502, error(code=502), "has a fault"),
    ],
    "gemini": [
        (400, [error(status="INVALID_ARGUMENT", message="API key not valid.")], "refused the key"),
        (400, [error(status="FAILED_PRECONDITION")], "Enable billing"),
        (429, [error(status="RESOURCE_EXHAUSTED")], "limiting this key"),
        (503, [error(status="UNAVAILABLE")], "overloaded"),
    ],
}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_refusal_names_its_cause_and_costs_nothing(talker, chat_api, provider):
    for status, body, cause in ERRORS[provider]:
        line = talker.failure(provider, Answers(status, body))
        assert cause in line and f"({status})" in line
    assert len(chat_api.requests) == len(ERRORS[provider])
    assert talker.spent == 0


@pytest.mark.parametrize(
    ("provider", "then", "cause"),
    [
        ("ollama", {"error": "an error was encountered while running the model"}, "Ollama failed"),
        ("anthropic", {"type": "error"} | error(type="overloaded_error"), "overloaded"),
        ("openrouter", error(code=429) | {"choices": [{"finish_reason": "error"}]}, "limiting this key"),
        ("openai", error(code="server_error"), "has a fault"),
        *((provider, "hang up", "broke off") for provider in DIALECTS),
        *((provider, "wait", "silent for 1 s") for provider in DIALECTS),
    ],
)
def test_a_reply_that_fails_midway_is_not_taken_as_whole_or_as_free(talker, provider, then, cause):
    patience = {"AUTOCLAWD_ASSISTANT__TIMEOUT_SECONDS": "1" if then == "wait" else "60"}
    assert cause in talker.failure(provider, Writes("Friday at nine.", then=then), variables=patience)
    assert (talker.spent > 0) == (provider != "ollama")


@pytest.mark.parametrize("provider", DIALECTS)
def test_a_web_page_in_place_of_the_api_is_one_line(talker, provider):
    assert "made no sense" in talker.failure(provider, Answers(200, "<html>Sign in to the Wi-Fi</html>"))


@pytest.mark.parametrize(("provider", "ending"), [("anthropic", "refusal"), ("openai", "content_filter")])
def test_a_model_that_declines_is_still_paid(talker, provider, ending):
    assert "declined" in talker.failure(provider, Writes(ending=ending))
    assert talker.spent > 0


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_provider_out_of_reach_costs_nothing(talker, nowhere, provider):
    variables = {"ANTHROPIC_BASE_URL": nowhere, "AUTOCLAWD_ASSISTANT__URL": nowhere}
    assert "cannot be reached" in talker.failure(provider, variables=variables)
    assert talker.spent == 0


@pytest.mark.parametrize("provider", CLOUDS)
def test_the_ledger_holds_the_price_during_a_reply_and_settles_it_after(talker, chat_api, provider):
    held = []
    talker.turn(provider, lambda _: held.append(talker.ledger.spending(now()).reserved_usd) or Writes("Friday."))
    listed = genai_prices.calc_price(
        genai_prices.Usage(input_tokens=2000, output_tokens=200),
        chat_api.requests[0]["model"],
        provider_id=provider.replace("gemini", "google"),
    )
    assert held[0] > 0
    assert talker.spent == pytest.approx(0.0123 if provider == "openrouter" else float(listed.total_price))
    [sent] = talker.ledger.departures(1)
    assert (sent.purpose, sent.destination) == (SpendingPurpose.CHAT, "127.0.0.1")


def test_the_model_that_runs_use_has_its_own_price_in_chat(talker):
    talker.turn("anthropic", Writes("Friday."), variables={"AUTOCLAWD_ASSISTANT__MODEL": RunSettings().model})
    assert talker.spent == pytest.approx((2000 * 2 + 200 * 10) / 1e6)


@pytest.mark.parametrize(("model", "effort"), [("gpt-5.6-luna", "none"), ("gpt-6-sol", "none"), ("gpt-5.4-mini", None)])
def test_models_that_refuse_tools_while_they_reason_are_told_not_to_reason(talker, chat_api, model, effort):
    variables = {"AUTOCLAWD_ASSISTANT__MODEL": model}
    talker.turn("openai", Writes("Friday."), variables=variables, tools=[calendar([])])
    talker.turn("openai", Writes("Friday."), variables=variables)
    assert [request.get("reasoning_effort") for request in chat_api.requests] == [effort, None]


def test_a_model_with_no_known_price_is_not_free(talker):
    talker.turn("openai", Writes("Friday."), variables={"AUTOCLAWD_ASSISTANT__MODEL": "brand-new"})
    assert talker.spent == pytest.approx((2000 * 15 + 200 * 75) / 1e6)


def test_a_reply_that_tells_no_usage_costs_what_was_reserved(talker):
    held = []
    silent = Writes("Friday.", tells_usage=False)
    talker.turn("openai", lambda _: held.append(talker.ledger.spending(now()).reserved_usd) or silent)
    assert talker.spent == held[0] > 0


def test_nothing_is_sent_over_the_cap_or_without_a_key(talker, chat_api):
    assert "budget.day_usd" in talker.failure("groq", variables={"AUTOCLAWD_BUDGET__DAY_USD": "0"})
    assert "keys set gemini" in talker.failure("gemini", variables={"GEMINI_API_KEY": ""})
    assert chat_api.requests == []


def test_auto_is_ollama_and_never_a_cloud(talker, chat_api, nowhere):
    auto = {"AUTOCLAWD_ASSISTANT__PROVIDER": "auto", "GROQ_API_KEY": "made-up"}
    assert talker.turn("ollama", Writes("Friday."), variables=auto).reply.model == "llama3.2:3b"
    assert talker.ledger.departures(1) == []
    assert "provider to groq" in talker.failure("ollama", variables=auto | {"AUTOCLAWD_ANALYSIS__URL": nowhere})
    assert len(chat_api.requests) == 1


def test_an_agent_may_use_only_a_model_on_this_machine(talker, chat_api):
    chat_api.models.append("gpt-oss:120b-cloud")
    for provider in CLOUDS:
        assert "on this machine" in talker.failure(provider, origin=Origin.AGENT)
    passed_on = {"AUTOCLAWD_ASSISTANT__MODEL": "gpt-oss:120b-cloud"}
    assert "on this machine" in talker.failure("ollama", origin=Origin.AGENT, variables=passed_on)
    assert chat_api.requests == []
    assert talker.turn("ollama", Writes("Friday."), origin=Origin.AGENT).reply.text == "Friday."


def test_ollama_is_given_room_only_for_a_long_thread(talker, chat_api):
    talker.turn("ollama", Writes("Yes."))
    talker.turn("ollama", Writes("Yes."), earlier=[UserMessage("word " * 5000)])
    assert [request["options"].get("num_ctx") for request in chat_api.requests] == [None, 16384]


def test_quitting_does_not_wait_for_a_silent_model(talker):
    with pytest.raises(Stopped):
        talker.turn("openai", Writes("Friday at nine.", then="wait"), on_text=lambda _: talker.stop.set())
    assert talker.spent > 0


@pytest.mark.slow
def test_no_library_is_loaded_before_it_is_used():
    heavy = "{'anthropic', 'openai', 'ollama', 'genai_prices'}"
    code = f"import sys, autoclawd.app.runtime; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
