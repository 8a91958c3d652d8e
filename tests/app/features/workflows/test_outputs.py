"""What a routine reads goes on to later steps, and a workflow runs for each row, in a real browser."""

import json

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps import tab
from tests.app.features.webapps.test_batches import ended
from tests.app.features.workflows.test_routine_steps import EVENTS, FORM
from tests.app.features.workflows.test_running import at_rest, save, stages
from tests.fixtures.anthropic_api import Say
from tests.fixtures.web import Site

BOOKS = (
    "<script>localStorage.user = 1</script><p>Total: 42</p><a download=due.csv href='data:text/csv,Ada;12'>Export</a>"
)
EXPORT = {
    "type": "click",
    "ts": 0,
    "target": {"role": "link", "name": "Export"},
    "downloads": True,
    "reads": [{"name": "total", "tag": "p", "label": "Total"}],
}


def add(core, site, name, path, *events):
    app = core.call("webapps_list") or [core.call("webapps_add", url=f"{site.url}/")]
    log = {"version": 1, "startUrl": f"{site.url}{path}", "events": list(events)}
    return {"kind": "routine", "target": core.call("routines_add", webapp=app[0].id, name=name, log=log).id}


def test_a_routines_outputs_reach_later_routines_and_skills_but_no_model_from_an_excluded_site(
    core, api, tmp_path, monkeypatch
):
    monkeypatch.setattr(tab, "user_downloads_path", lambda: tmp_path)
    api.script = [Say("Ada owes 12.")]
    with Site({"/": FORM, "/books": BOOKS}) as site:
        exporting = add(core, site, "Export", "/books", EXPORT)
        sending = add(core, site, "Send", "/", *EVENTS)
        with pytest.raises(UserError, match="which that routine does not read"):
            core.call("workflows_run", slug=save(core, exporting, sending | {"inputs": {"note": "{{step1.sum}}"}}))
        slug = save(core, exporting, sending | {"inputs": {"note": "Due: {{step1.total}}"}}, "meeting-notes")

        run = at_rest(core, core.call("workflows_run", slug=slug))
        assert (stages(run), site.heard) == (["done"] * 3, ["Due: 42"])
        handed = core.home.attachments / run.steps[2].started
        assert (handed / "due.csv").read_text() == "Ada;12"
        assert json.loads((handed / "values.json").read_text()) == {"total": "42"}
        [told] = core.runtime.registry.call(Origin.AGENT, "workflows_history", {"limit": 1}, is_offered=True)
        assert (run.outputs["step1.total"].text, told.outputs["step1.total"].text) == ("42", "")

        core.call("settings_set", key="screen.excluded_sites", value=["127.0.0.1"])
        run = at_rest(core, core.call("workflows_run", slug=slug))
        assert stages(run) == ["done", "done", "failed"] and "no model is shown" in run.reason


@pytest.mark.slow
def test_a_workflow_runs_for_each_row_and_an_empty_cell_stays_empty(core):
    with Site({"/": FORM}) as site:
        inputs = [{"name": "note", "is_required": False}, {"name": "who", "is_required": True}]
        slug = save(core, add(core, site, "Send", "/", *EVENTS), inputs=inputs)
        with pytest.raises(UserError, match=r"Row 2 cannot be run.*needs a value for who"):
            core.call("workflows_each", slug=slug, csv="note,who\nHello,")

        batch = ended(core, core.call("workflows_each", slug=slug, csv="note,who\nHello,Ada\n,Grace", start=True))

        assert (batch.summary, site.heard) == ("2 rows: 2 done", ["Hello", ""])
