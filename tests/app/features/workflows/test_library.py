import json

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.workflows.folders import WORKFLOWS
from autoclawd.app.registry import as_json

STEP = {"kind": "skill", "target": "meeting-notes"}


def test_a_saved_workflow_gets_a_free_slug_and_comes_back_the_same(core):
    draft = {"name": "Café notes", "inputs": [{"name": "day", "is_required": True}], "steps": [STEP]}

    first, second = (core.call("workflows_save", workflow=draft) for _ in range(2))

    assert (first.slug, second.slug, first.inputs[0].is_required) == ("café-notes", "café-notes-2", True)
    assert core.call("workflows_save", workflow=as_json(first)) == first
    core.call("workflows_remove", slug=second.slug)
    assert [each for each in core.call("workflows_list") if each.source != "prebuilt"] == [first]


def test_saving_keeps_unknown_fields_and_damaged_records(core):
    theirs = {"slug": "mine", "colour": "red", "steps": [STEP | {"note": "keep"}]}
    WORKFLOWS.within(core.home).mkdir()
    (file := WORKFLOWS.within(core.home) / "index.json").write_text(json.dumps([{"slug": "bad", "steps": 3}, theirs]))

    edited = as_json(core.call("workflows_show", slug="mine"))
    edited["steps"].insert(0, {"kind": "skill", "target": "pdf-summary"})
    core.call("workflows_save", workflow=edited)

    bad, saved = json.loads(file.read_text())
    assert (bad, saved["colour"]) == ({"slug": "bad", "steps": 3}, "red")
    assert [step.get("note") for step in saved["steps"]] == [None, "keep"]
    with pytest.raises(UserError, match=r"Record 1 \('bad'\) of .* is skipped"):
        core.call("workflows_show", slug="bad")


def test_a_workflow_that_could_not_run_is_not_saved(core):
    for change, message in [
        ({"name": " "}, "a name"),
        ({"slug": "../up"}, "slug"),
        ({"steps": []}, "1 to 20 steps"),
        ({"steps": [STEP] * 21}, "1 to 20 steps"),
        ({"inputs": [{"name": "a"}, {"name": "a"}]}, "one word of its own"),
        ({"steps": [STEP | {"inputs": {"to": "{{ who }}"}}]}, "Step 1 uses {{who}}"),
        ({"steps": [STEP | {"inputs": {"to": "{{previous}}"}}]}, "Step 1 uses {{previous}}"),
        ({"context": "x" * 10_001}, "over the limit"),
    ]:
        with pytest.raises(UserError, match=message):
            core.call("workflows_save", workflow={"name": "Notes", "steps": [STEP]} | change)

    assert not WORKFLOWS.within(core.home).exists()
