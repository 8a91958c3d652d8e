"""Bad workflows, and bad arguments for them."""

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.workflows.records import parse_workflow
from tests.app.inputs.test_faults import assert_too_much_is_not_scheduled


def test_a_workflows_keywords_may_have_capitals():
    workflow = parse_workflow({"slug": "a", "source": "Learned", "steps": [{"kind": "Skill", "target": "b"}]})
    assert (workflow.source, workflow.steps[0].kind) == ("learned", "skill")


def test_half_of_a_character_is_refused_in_a_step(core):
    with pytest.raises(UserError, match="not valid Unicode"):
        core.call("workflows_save", workflow={"name": "A", "steps": [{"kind": "skill", "target": "\ud800"}]})


def test_only_a_workflow_that_could_run_is_scheduled(core):
    with pytest.raises(UserError, match="needs a value for url"):
        core.call("schedules_add", kind="workflow", target="video-to-notes", when="hourly")
    core.call("workflows_save", workflow={"name": "tidy", "steps": [{"kind": "skill", "target": "tidy"}]})
    assert_too_much_is_not_scheduled(core, "workflow")
