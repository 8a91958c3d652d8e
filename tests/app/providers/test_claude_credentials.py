"""Gateways, Bedrock and Vertex, with the real Claude Code, made-up credentials and loopback addresses."""

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.system.platform import Platform
from tests.app.providers.test_command_lines import command_lines
from tests.fixtures.anthropic_api import Fail, use
from tests.fixtures.environment import KEY, files_in

TOKEN, HEADER, AWS_SECRET = "made-up-gateway-token", "made-up-header-value", "made-up-aws-secret"
GATEWAY = {"ANTHROPIC_AUTH_TOKEN": TOKEN, "ANTHROPIC_CUSTOM_HEADERS": f"X-Team: shop\nX-Gate: Key {HEADER}"}
WRITE = use("Write", file_path="a.py", content="a")


@pytest.fixture(autouse=True)
def no_key(core, tmp_path):
    """A cloud's library must find neither a real user's files nor a metadata service."""
    (tmp_path / "user").mkdir()
    del core.environment["ANTHROPIC_API_KEY"]
    core.environment |= {"AWS_EC2_METADATA_DISABLED": "true", "METADATA_SERVER_DETECTION": "none"}
    core.environment["HOME"] = str(tmp_path / "user")


@pytest.fixture
def bedrock(core, api, tmp_path):
    (file := tmp_path / "aws").write_text(f"[work]\naws_access_key_id=MADEUPID\naws_secret_access_key={AWS_SECRET}\n")
    core.environment |= {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "eu-west-1", "AWS_PROFILE": "work"}
    core.environment |= {"ANTHROPIC_BEDROCK_BASE_URL": api.url, "AWS_ENDPOINT_URL": api.url}
    core.environment["AWS_SHARED_CREDENTIALS_FILE"] = str(file)
    return file


def kept(core):
    return b"".join(files_in(core.home.path).values()).decode(errors="replace")


def test_a_gateway_gets_its_token_and_headers_and_nothing_else_does(core, api, system_keyring):
    core.environment |= GATEWAY
    core.add_project()
    core.call("keys_set", provider="anthropic", key=KEY)
    api.script, api.silent_from_turn = [use("Bash", command="echo shell-$((1+1)); env; ps axeww | grep made-u[p]")], 1
    task = core.begin()
    core.once(task, lambda _: len(api.requests) == 2)
    seen = "\n".join([*command_lines(), *api.tool_results(), kept(core)])
    core.then("cancel", task)

    sent = api.headers[0]
    assert (sent["authorization"], sent["x-gate"], sent["x-api-key"]) == (f"Bearer {TOKEN}", f"Key {HEADER}", None)
    assert "shell-2" in seen
    assert [secret for secret in (TOKEN, HEADER, KEY) if secret in seen] == []


def test_with_no_sandbox_the_shell_still_has_no_credentials(core, api, bedrock, monkeypatch):
    core.environment |= {"AWS_BEARER_TOKEN_BEDROCK": TOKEN, "ANTHROPIC_CUSTOM_HEADERS": f"X-Gate: {HEADER}"}
    monkeypatch.setattr(type(core.get(Platform)), "sandbox_problem", lambda _: "There is no sandbox.")
    core.add_project()
    api.script = [use("Bash", command="env")]
    core.then("allow", core.run())
    assert api.headers[-1]["authorization"] == f"Bearer {TOKEN}"
    assert [each for each in ("PATH=", TOKEN, HEADER, "AWS_PROFILE") if each in api.tool_results()[0]] == ["PATH="]


def test_a_gateway_that_quotes_the_token_in_an_error_does_not_get_it_shown(core, api):
    core.environment |= GATEWAY
    core.add_project()
    api.status = Fail(422, f"No route for {TOKEN} and {HEADER}")
    assert "No route for $ANTHROPIC_AUTH_TOKEN and $ANTHROPIC_CUSTOM_HEADERS" in core.run().reason


@pytest.mark.slow
def test_set_up_doctor_and_chat_use_the_token_and_the_headers(core, api):
    core.environment |= GATEWAY | {"AUTOCLAWD_ASSISTANT__PROVIDER": "anthropic"}
    assert core.call("keys_test").variable == "ANTHROPIC_AUTH_TOKEN"
    [diagnosis] = core.call("doctor", only=["Anthropic key"])
    assert (diagnosis.ok, "ANTHROPIC_AUTH_TOKEN" in diagnosis.detail, "made-up" in diagnosis.detail) == (
        True,
        True,
        False,
    )

    from autoclawd.app.domain.chat import ChatRequest, UserMessage
    from autoclawd.app.providers.chat import anthropic_chat

    list(
        anthropic_chat.stream(
            core.get(ChatClient).service(), ChatRequest(instructions="", messages=(UserMessage("Hi"),))
        )
    )

    sent = [(each["authorization"], each["x-team"], each["x-api-key"]) for each in api.headers]
    assert sent == [(f"Bearer {TOKEN}", "shop", None)] * 2
    api.status = 401
    with pytest.raises(UserError, match="refused ANTHROPIC_AUTH_TOKEN"):
        core.call("keys_test")


def test_a_run_on_bedrock_is_signed_and_its_shell_cannot_read_the_credentials(core, api, bedrock):
    core.environment["ANTHROPIC_API_KEY"] = KEY
    core.add_project()
    api.script = [use("Bash", command=f"echo shell-$((1+1)); env; cat {bedrock}"), WRITE]
    task = core.run()
    assert (task.status, task.cost_usd > 0, api.keys) == ("review", True, {None})
    assert api.paths[-1].startswith("/model/eu.anthropic.claude-sonnet")
    assert "Credential=MADEUPID/" in api.headers[-1]["authorization"]
    assert ("shell-2" in api.tool_results()[0], AWS_SECRET in api.tool_results()[0] + kept(core)) == (True, False)
    with pytest.raises(UserError, match="never given"):
        core.call("grants_add", access="key", target="AWS_PROFILE", project="shop")


def test_credentials_that_bedrock_refuses_or_that_are_missing_fail_soon_with_the_cure(core, api, bedrock):
    core.add_project()
    api.status = 403
    task = core.run()
    assert task.reason.startswith("Amazon Bedrock refused the credentials (403). Renew your AWS credentials")
    assert len(api.requests) <= 3

    bedrock.unlink()
    assert core.then("retry", task).reason.startswith("Amazon Bedrock was given no valid credentials.")
    [diagnosis] = core.call("doctor", only=["Anthropic key"])
    assert (diagnosis.ok, "AWS_SHARED_CREDENTIALS_FILE" in diagnosis.detail) == (False, True)


def test_a_run_on_vertex_needs_no_key_and_set_up_and_doctor_say_so(core, api):
    core.environment |= {"CLAUDE_CODE_USE_VERTEX": "true", "ANTHROPIC_VERTEX_BASE_URL": f"{api.url}/v1"}
    core.environment |= {"CLOUD_ML_REGION": "europe-west1", "ANTHROPIC_VERTEX_PROJECT_ID": "made-up-project"}
    core.environment |= {"CLAUDE_CODE_SKIP_VERTEX_AUTH": "1", "ANTHROPIC_AUTH_TOKEN": TOKEN}
    core.add_project()
    api.script = [WRITE]
    assert core.run().status == "review"
    assert api.paths[-1].startswith("/v1/projects/made-up-project/locations/europe-west1/publishers/anthropic/")
    assert core.call("keys_list")[0].cloud == "Google Vertex AI"
    [diagnosis] = core.call("doctor", only=["Anthropic key"])
    assert (diagnosis.ok, "Google Vertex AI" in diagnosis.detail) == (True, True)
