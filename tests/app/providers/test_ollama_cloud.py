"""Ollama passes some models' requests on to its cloud, though it answers on this machine."""

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.chat.client import ChatClient
from tests.fixtures.anthropic_api import use
from tests.fixtures.ollama_api import OllamaApi

CLOUD_MODELS = ["gpt-oss:120b-cloud", "glm-4.6:cloud", "renamed"]
TASK = "We need to add a health check endpoint to the shop project."


@pytest.fixture(params=CLOUD_MODELS)
def ollama(request, core):
    with OllamaApi(models=[*CLOUD_MODELS[:2], "renamed:latest"]) as ollama:
        ollama.details["renamed:latest"] = {"remote_model": "glm-4.6", "remote_host": "https://ollama.com:443"}
        core.environment |= {"AUTOCLAWD_ANALYSIS__URL": ollama.url, "AUTOCLAWD_ANALYSIS__MODEL": request.param}
        yield ollama


def use_both(core, provider):
    core.environment |= {"AUTOCLAWD_ANALYSIS__PROVIDER": provider, "AUTOCLAWD_ASSISTANT__PROVIDER": provider}
    core.add_project()
    core.hear(TASK)
    core.call("ask", question="What about the health check?")


def sent(core):
    return {(each.purpose, each.destination) for each in core.call("spending_sent")}


def test_what_a_cloud_model_reads_is_in_the_ledger(core, ollama):
    use_both(core, "ollama")
    assert sent(core) == {("analysis", "ollama.com"), ("answer", "ollama.com")}


def test_auto_sends_a_cloud_model_nothing_and_says_why(core, ollama):
    use_both(core, "auto")
    assert (ollama.requests, sent(core)) == ([], set())
    assert "auto never uses a cloud" in core.call("status").problems["language model"]
    with pytest.raises(UserError, match="auto never uses a cloud"):
        core.get(ChatClient).service()


def test_a_run_on_a_cloud_model_is_in_the_ledger(core, api):
    core.environment |= {"AUTOCLAWD_RUNS__PROVIDER": "ollama", "AUTOCLAWD_ANALYSIS__URL": api.url}
    core.environment["AUTOCLAWD_RUNS__OLLAMA_MODEL"] = CLOUD_MODELS[0]
    api.models, api.script = CLOUD_MODELS, [use("Write", file_path="a.py", content="a")]
    core.add_project()
    assert core.run().status == "review"
    assert sent(core) == {("run", "ollama.com")}
