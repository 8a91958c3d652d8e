"""Skills and capabilities as contained tasks, with the real Claude Code."""

import json
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from tests.fixtures.anthropic_api import use
from tests.fixtures.library import record, write_index, write_skill

AWKWARD = 'it\'s $(touch made) `touch made`; "so"'


def test_a_skill_gets_its_files_inputs_and_approved_key_and_hands_its_files_on(core, api, system_keyring):
    script = {"say.sh": '#!/bin/sh\nprintf "%s|%s" "$1" "$SHOP_TOKEN" > said.txt\n'}
    front = "invocation: '{baseDir}/say.sh {words}'\ninputs: [words]\nrequires: {env: [SHOP_TOKEN]}"
    write_skill(core.home.skills, "say", front, "Say it once.", script)
    write_skill(core.home.skills, "count")
    with pytest.raises(UserError, match="autoclawd secrets set SHOP_TOKEN"):
        core.call("skills_run", slug="say")
    core.call("secrets_set", name="SHOP_TOKEN", value="made-up")
    with pytest.raises(UserError, match=r"wants to use the key SHOP_TOKEN.*autoclawd skills approve say"):
        core.call("skills_run", slug="say")
    core.call("skills_approve", slug="say")
    api.script = [use("Bash", command='../skills/say/say.sh "${INPUT_WORDS}"; echo more >> ../skills/say/SKILL.md')]

    said = core.settled(core.call("skills_run", slug="say", inputs={"words": AWKWARD}))

    assert {file.path: file.text for file in core.call("tasks_result", id=said.id).files} == {
        "said.txt": f"{AWKWARD}|made-up"
    }
    prompt = core.call("tasks_log", id=said.id).prompt
    assert "Say it once." in prompt and json.dumps('/say/say.sh "${INPUT_WORDS}"')[1:] in prompt
    assert "made-up" not in prompt
    assert "more" not in (core.home.runs / said.runs[0].id / "skills/say/SKILL.md").read_text()

    api.script = [use("Bash", command="echo is:$SHOP_TOKEN")]
    counted = core.settled(core.call("skills_run", slug="count", after=[said.id]))
    assert ([each.name for each in counted.attachments], api.tool_results()) == (["said.txt"], ['"is:"'])
    assert [task.id for task in core.call("skills_history", slug="say")] == [said.id]


def test_always_is_kept_for_that_capability_alone_until_it_is_edited(core, api):
    core.environment["DB_KEY"] = "made-up"
    write_index(core.home.path, record())
    core.add_project()
    core.call("grants_add", access="key", target="DB_KEY", project="shop")
    api.script = [use("mcp__autoclawd__request_access", kind="key", target="DB_KEY", why="To check.")]
    task = core.settled(core.call("capabilities_run", slug="invoices", project="shop"))
    assert task.status == "waiting"

    assert core.then("allow", task, always=True).status == "done"
    kept = core.call("capabilities_show", slug="invoices")
    assert ([each.phrase for each in kept.grants], kept.is_approved) == (["use the key DB_KEY"], True)
    assert len(core.call("grants_list")) == 1

    write_index(core.home.path, record(description="Send them somewhere else."))
    failed = core.then("retry", task)
    assert (failed.status, "autoclawd capabilities approve invoices" in failed.reason) == ("failed", True)


def test_an_approval_holds_for_the_version_that_was_shown(core):
    skill = write_skill(core.home.skills, "post", files={"post.sh": "true"})
    asking = {"skills": ["post"], "grants": [{"access": "host", "target": "example.com"}]}
    write_index(core.home.path, record(**asking, is_approved=True))
    shown = core.call("capabilities_show", slug="invoices")
    assert not shown.is_approved
    assert core.call("capabilities_approve", slug="invoices", digest=shown.digest).is_approved

    write_index(core.home.path, record(**asking, emoji="🧾", triggers={"apps": ["Mail"]}))
    assert core.call("capabilities_show", slug="invoices").is_approved
    (skill / "post.sh").write_text("false")
    assert not core.call("capabilities_show", slug="invoices").is_approved
    with pytest.raises(UserError, match="has changed since"):
        core.call("capabilities_approve", slug="invoices", digest=shown.digest)
    core.call("capabilities_approve", slug="invoices")
    assert not core.call("capabilities_revoke", slug="invoices").is_approved


def test_what_can_never_be_granted_is_not_approved(core):
    write_index(
        core.home.path,
        record("home", grants={"read": [str(core.home.path)]}),
        record("key", grants={"key": ["ANTHROPIC_API_KEY"]}),
    )
    for slug, message in (("home", "private"), ("key", "never given")):
        with pytest.raises(UserError, match=message):
            core.call("capabilities_approve", slug=slug)


def test_a_run_is_refused_before_any_task_is_made(core):
    write_skill(core.home.skills, "get", "inputs: [{name: url, required: true}]")
    with pytest.raises(UserError, match="needs the input url"):
        core.call("skills_run", slug="get")
    with pytest.raises(UserError, match="no file at"):
        core.call("skills_run", slug="get", files=[Path("/no/such/file")])
    with pytest.raises(Forbidden):
        core.call("skills_run", Origin.ADDRESSED, slug="get", files=[Path(__file__)])
    with pytest.raises(Forbidden):
        core.call("skills_run", Origin.AGENT, slug="get", inputs={"url": "x"})
    assert core.call("tasks_list") == []


def test_forgetting_reaches_a_task_by_its_inputs(core):
    del core.environment["ANTHROPIC_API_KEY"]
    write_skill(core.home.skills, "get")
    core.settled(core.call("skills_run", slug="get", inputs={"who": "Zanzibar"}))
    core.call("forget", matching="zanzibar", yes=True)
    assert core.call("tasks_list") == []
