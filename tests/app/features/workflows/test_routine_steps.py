"""A routine as a step and on a schedule, in a real browser."""

from datetime import datetime

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.scheduler.schedules import Schedules
from tests.app.features.workflows.test_running import at_rest, save, stages
from tests.fixtures.anthropic_api import Say
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site

FORM = '<input aria-label="Note"><button onclick="tell(this.previousSibling.value)">Send</button>'
EVENTS = [
    {"type": "type", "ts": 0, "text": "taught", "input": "note", "target": {"role": "textbox", "name": "Note"}},
    {"type": "click", "ts": 1, "button": 1, "x": 0, "y": 0, "target": {"role": "button", "name": "Send"}},
]


def test_a_routine_takes_the_last_steps_words_and_only_it_is_replayed_on_resuming(core, api):
    api.script = [Say("Ship on Friday.")]
    with Site({"/": "Closed"}) as site:
        app = core.call("webapps_add", url=f"{site.url}/")
        routine = core.call("routines_add", webapp=app.id, name="Send", log={"version": 1, "events": EVENTS})
        sending = {"kind": "routine", "target": routine.id, "inputs": {"note": "{{previous}}"}}
        core.call("settings_set", key="webapps.wait_seconds", value=0.01)

        run = at_rest(core, core.call("workflows_run", slug=save(core, "meeting-notes", sending, context="We met.")))

        assert (stages(run), site.heard) == (["done", "failed"], [])
        site.pages["/"] = FORM.replace("onclick", "title")
        core.call("settings_set", key="webapps.wait_seconds", value=30)
        run = at_rest(core, core.call("workflows_resume", id=run.id))
        assert stages(run) == ["done", "failed"] and "not known whether it worked" in run.reason
        site.pages["/"] = FORM
        with pytest.raises(UserError, match="may already have clicked"):
            core.call("workflows_resume", id=run.id)
        assert stages(at_rest(core, core.call("workflows_resume", id=run.id, repeat=True))) == ["done", "done"]
        assert [len(task.runs) for task in core.call("tasks_list")] == [1]

        core.call("schedules_add", kind="routine", target="Send", when="2090-01-01 9:00", inputs={"note": "Timed"})
        core.get(Schedules).tick(datetime(2090, 1, 1, 9).astimezone())
        eventually(lambda: core.call("schedules_list")[0].last.status == "succeeded")
        assert site.heard == ["Ship on Friday.", "Timed"]

        core.call("webapps_remove", id=app.id)
        assert core.call("schedules_list") == []
