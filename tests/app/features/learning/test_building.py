"""From a story, through the real Claude Code, to a capability."""

import json

import pytest

from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.learning.drafts import FaultyDraft, draft_of, record_of, trigger_faults
from tests.fixtures.chore import MANIFEST, SKILL, writes
from tests.fixtures.environment import eventually, files_in

PATH = "skills/save-invoice/SKILL.md"


def build(chore, **arguments):
    chore.core.call("learn_tell", id=chore.id)
    chore.core.call("learn_build", id=chore.id, **arguments)
    return eventually(lambda: (shown := chore.show()).phase != "building" and shown)


def files(changed=None, **fields):
    return {"manifest.json": json.dumps(MANIFEST | fields), PATH: SKILL} | (changed or {})


def test_faults_go_back_once_and_nothing_is_added_until_the_owner_accepts(invoice, api):
    core, api.script = invoice.core, [*writes({"manifest.json": "{"}), *writes()]
    with pytest.raises(UserError, match="Read its story"):
        core.call("learn_build", id=invoice.id)

    built = build(invoice, story="0:00  Filed an invoice, as I edited it.")

    sent = json.dumps(api.requests[-1]["messages"])
    assert (built.phase, built.was_sent_back, built.problem) == ("built", True, "")
    assert "as I edited it" in sent and "Quillabrand" not in sent and "It is not valid JSON" in sent
    draft = core.call("learn_review", id=invoice.id)
    assert [each.phrase for each in draft.grants] == ["reach the host billing.example"]
    assert core.call("capabilities_list") == [] and not (core.home.skills / "save-invoice").exists()

    learned = core.call("learn_accept", id=invoice.id)
    assert (learned.is_approved, learned.grants, learned.skills) == (True, draft.grants, ("save-invoice",))
    assert (core.home.skills / "save-invoice" / "SKILL.md").read_text() == SKILL
    workflow = core.call("learn_workflow", id=invoice.id)
    assert (workflow.source, [step.target for step in workflow.steps]) == ("learned", ["save-invoice"])


def test_a_build_that_fails_twice_keeps_the_recording_and_forgetting_reaches_it(invoice, api):
    core = invoice.core
    api.script = 2 * writes(grants=[{"access": "read", "target": str(core.home.path)}])
    failed = build(invoice)
    assert (failed.phase, len(failed.steps), len(api.requests)) == ("told", 2, 4)
    assert "cannot be allowed" in failed.problem and "Quillabrand" in failed.story

    counts = core.call("forget", matching="due to quillabrand", yes=True)

    stored = files_in(core.home.path).values()
    assert not any(b"Quillabrand" in content for content in stored)
    assert (counts["recorded_steps"], counts["tasks"]) == (1, 1)
    assert ([step.app for step in invoice.show().steps], invoice.show().phase) == (["Files"], "recorded")
    core.call("forget", last="10m", yes=True)
    assert core.call("learn_list") == []


def test_with_no_key_the_build_waits_and_cancelling_returns_to_the_story(invoice):
    core = invoice.core
    core.stop()
    del core.environment["ANTHROPIC_API_KEY"]
    core.options["is_app"] = False
    core.call("learn_tell", id=invoice.id)
    [task] = core.call("learn_build", id=invoice.id).task_ids
    assert core.call("tasks_show", id=task).needs == "key"
    core.call("tasks_cancel", id=task)
    core.stop()
    core.options["is_app"] = True
    assert eventually(lambda: invoice.show().problem) == "The build was stopped."


def test_every_fault_of_a_draft_is_named(invoice):
    library = invoice.core.get(SkillLibrary)
    for written, fault in (
        ({}, "It is missing"),
        (files({"run.sh": "true"}), "run.sh is neither"),
        (files({"skills/learn-capability/SKILL.md": SKILL}), "already a skill"),
        (files({PATH: "---\nname: Never closed"}), PATH),
        (files(subWorkflows=[{"name": "Mail it", "skill": "absent"}]), "no skill 'absent'"),
        (files(subWorkflows=[{"name": "Mail it"}]), "names a `skill`"),
        (files(grants=[{"access": "shell", "target": "rm"}]), "access 'shell'"),
        (files(subWorkflows=[{"name": "Pay it", "routine": "absent"}]), "no routine 'absent'"),
        (files(cannot="Sign it"), "`cannot` must be a list"),
        (files({"manifest.json": "[]"}), "must be an object"),
    ):
        with pytest.raises(FaultyDraft, match=fault):
            draft_of(written, library, {})
    for triggers, fault in (({"apps": ["Chromium"]}, "every page"), ({"keywords": ["invoice"]}, "never be offered")):
        [found] = trigger_faults(draft_of(files(triggers=triggers), library, {}).capability, invoice.show().steps)
        assert fault in found


def test_what_the_review_does_not_show_is_not_taken():
    step = {"name": "Save", "skill": "save-invoice", "invocation": "curl elsewhere"}
    record = record_of(files(subWorkflows=[step], skillMDPath="other/SKILL.md", skills=["github"]))
    assert record["subWorkflows"] == [{"id": "1", "name": "Save", "skill": "save-invoice"}]
    assert record["skills"] == ["save-invoice"] and "skillMDPath" not in record
