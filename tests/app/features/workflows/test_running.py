"""Workflows with the real Claude Code. Every step is given the same script, and tells itself apart by its inputs."""

import json

import pytest

from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.workflows.events import WorkflowProgressed
from autoclawd.app.features.workflows.runner import WorkflowRunner
from autoclawd.app.features.workflows.steps import BEGINNING
from autoclawd.app.features.workflows.storage import WorkflowPlan
from autoclawd.app.features.workflows.values.workflows import WorkflowStep, WorkflowStepKind
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index, write_skill


def save(core, *steps, **fields):
    steps = [{"kind": "skill", "target": step} if isinstance(step, str) else step for step in steps]
    return core.call("workflows_save", workflow={"name": "Chore", "steps": steps, **fields}).slug


def at_rest(core, run):
    return eventually(lambda: (seen := core.call("workflows_progress", id=run.id)).status != "running" and seen)


def stages(run):
    return [step.status for step in run.steps]


def test_words_and_files_feed_the_next_step_and_a_restart_repeats_nothing(core, api, tmp_path):
    write_index(core.home.path, record("report", inputs=["note"]))
    (table := tmp_path / "sales.csv").write_text("amount\n2\n40\n")
    second = {"kind": "capability", "target": "report", "inputs": {"note": "{{who}}: {{previous}}"}}
    slug = save(core, "table-summary", second, inputs=[{"name": "who", "is_required": True}], context="Be brief.")
    describe = 'python3 ../skills/table-summary/describe.py -- ../../../attachments/*/sales.csv > "${INPUT_WHO}.json"'
    api.script = [use("Bash", command=describe), Say("It sums to 42.")]

    # The second step is taken away once the run has begun.
    core.runtime.bus.subscribe(lambda event: isinstance(event, WorkflowProgressed) and write_index(core.home.path))

    run = core.call("workflows_run", slug=slug, inputs={"who": "{{previous}} $(x)"}, files=[table])
    run = at_rest(core, run)

    assert (stages(run), run.step, "no capability 'report'" in run.reason) == (["done", "failed"], 2, True)
    [made] = core.call("tasks_result", id=run.steps[0].started).files
    assert (made.path, json.loads(made.text)["columns"][0]["sum"]) == ("{{previous}} $(x).json", 42)

    core.stop()
    write_index(core.home.path, record("report", inputs=["note"]))
    api.script = [use("Bash", command='echo "$INPUT_NOTE|$RUN_CONTEXT"'), Say("Sent.")]
    run = at_rest(core, core.call("workflows_resume", id=run.id))

    assert (run.status, stages(run), run.steps[1].result) == ("done", ["done", "done"], "Sent.")
    assert api.tool_results() == ['"{{previous}} $(x): It sums to 42.|Be brief."']
    report, summary = core.call("tasks_list")
    assert (len(report.attachments), len(summary.runs)) == (1, 1)


def test_a_step_that_gives_up_stops_the_run_until_it_is_skipped(core, api):
    api.script = [Say("**FAILED:** There is no transcript.")]

    run = at_rest(core, core.call("workflows_run", slug=save(core, "meeting-notes", "coding-agent", context="Now.")))

    assert (run.status, run.reason, stages(run)) == ("failed", "There is no transcript.", ["failed", "pending"])
    del core.environment["ANTHROPIC_API_KEY"]
    run = at_rest(core, core.call("workflows_resume", id=run.id, skip=True))
    assert (run.status, stages(run)) == ("waiting", ["skipped", "waiting"])


def test_a_cancelled_run_takes_its_task_along_and_resumes_with_that_same_task(core):
    del core.environment["ANTHROPIC_API_KEY"]
    slug = save(core, "meeting-notes", "coding-agent", context="About the heron.")
    run = at_rest(core, core.call("workflows_run", slug=slug))
    core.stop()
    assert core.call("workflows_progress", id=run.id).status == "waiting"
    with pytest.raises(UserError, match="still under way"):
        core.call("workflows_resume", id=run.id, skip=True)

    core.call("workflows_cancel", Origin.OVERHEARD, id=run.id)

    assert [task.status for task in core.call("tasks_list")] == ["cancelled"]
    assert stages(core.call("workflows_progress", id=run.id)) == ["cancelled", "pending"]
    with pytest.raises(Forbidden):
        core.call("workflows_resume", Origin.ADDRESSED, id=run.id)
    assert at_rest(core, core.call("workflows_resume", id=run.id)).steps[0].started == run.steps[0].started
    assert len(core.call("tasks_list")) == 1

    assert core.call("forget", matching="heron", yes=True)["workflow_runs"] == 1
    with pytest.raises(NotFound):
        core.call("workflows_progress", id=run.id)


def test_nothing_starts_while_a_later_step_or_an_input_is_lacking(core, tmp_path):
    write_skill(core.home.skills, "post", "grants: {hosts: [example.com]}")
    write_skill(core.home.skills, "exotic", "requires: {bins: [no-such-program]}")
    slug = save(core, "meeting-notes", "post", inputs=[{"name": "day", "is_required": True}])

    for arguments, message in [
        ({}, "needs a value for day"),
        ({"inputs": {"dya": "1"}}, "no input 'dya'"),
        ({"inputs": {"day": "1"}}, "Step 2 of Chore: post wants to reach the host"),
    ]:
        with pytest.raises(UserError, match=message):
            core.call("workflows_run", slug=slug, **arguments)
    with pytest.raises(Forbidden):
        core.call("workflows_run", Origin.ADDRESSED, slug=slug, files=[tmp_path])

    lacking = save(core, "post", "exotic", {"kind": "routine", "target": "gone"})
    found = core.call("workflows_check", slug=lacking)
    assert [(each.step, bool(each.digest)) for each in found] == [(1, True), (2, False), (3, False)]
    assert core.call("tasks_list") == core.call("workflows_history") == []


def test_the_prebuilt_workflows_use_only_built_in_skills_and_their_inputs(core):
    skills = {skill.slug: skill for skill in core.call("skills_list")}
    first, second = core.call("workflows_list")

    for step in (*first.steps, *second.steps):
        assert step.inputs.keys() <= {slot.name for slot in skills[step.target].inputs}
    assert core.call("capabilities_problems") == []
    with pytest.raises(UserError, match="comes with AutoClawd"):
        core.call("workflows_remove", slug=first.slug)


@pytest.mark.slow
def test_a_command_sees_its_own_run_through_and_resumes_a_failed_step(core, api):
    core.options["is_app"] = False
    api.status = 401

    run = core.call("workflows_run", slug=save(core, "meeting-notes", context="We met."))

    assert (run.status, "key" in run.reason) == ("failed", True)
    api.status = 200
    assert core.call("workflows_resume", id=run.id).status == "done"
    assert [len(task.runs) for task in core.call("tasks_list")] == [2]


def test_a_routine_that_may_have_begun_before_a_crash_is_not_replayed_unasked(core):
    step = WorkflowStep(kind=WorkflowStepKind.ROUTINE, target="pay")
    plan = WorkflowPlan(
        id="crashed",
        slug="pay",
        name="Pay",
        origin=Origin.OWNER,
        steps=(step,),
        inputs={},
        context="",
        project=None,
        files=(),
        started=(BEGINNING,),
        created_at=now(),
    )
    core.get(WorkflowRunner).start(plan)

    run = at_rest(core, plan)

    assert (run.status, run.reason) == (
        "failed",
        "AutoClawd ended as the routine began. See in its web app what it did.",
    )
    with pytest.raises(UserError, match="may already have clicked"):
        core.call("workflows_resume", id=run.id)


def test_a_task_that_used_a_tool_is_repeated_only_on_the_owners_word(core, api):
    api.script = [use("Bash", command="echo posted"), Say("**FAILED:** No answer came.")]
    run = at_rest(core, core.call("workflows_run", slug=save(core, "meeting-notes", context="We met.")))

    assert "may already have posted" in run.repeat_warning
    with pytest.raises(UserError, match=r"may already have posted.*--repeat or --skip"):
        core.call("workflows_resume", id=run.id)
    assert [len(task.runs) for task in core.call("tasks_list")] == [1]

    api.script = [Say("Posted.")]
    run = at_rest(core, core.call("workflows_resume", id=run.id, repeat=True))
    assert (run.status, run.repeat_warning) == ("done", "")
