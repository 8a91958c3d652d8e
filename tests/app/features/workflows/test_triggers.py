"""Triggers that start routines and workflows, in a real browser."""

import pytest

from autoclawd.app.capabilities.starting.webhooks import Webhooks
from autoclawd.app.domain.errors import Forbidden
from tests.app.features.workflows.test_routine_steps import EVENTS, FORM
from tests.app.features.workflows.test_running import save
from tests.fixtures.anthropic_api import Say
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site


def test_a_webhook_starts_a_routine_and_a_workflow_until_the_routine_is_edited(core, api):
    def call(hook, body):
        started = core.get(Webhooks).receive(hook.id, body, "")
        eventually(lambda: core.call("triggers_list")[-1].last.status in ("succeeded", "done"))
        return started

    api.script = [Say("Noted.")]
    with Site({"/": FORM}) as site:
        app = core.call("webapps_add", url=f"{site.url}/")
        routine = core.call("routines_add", webapp=app.id, name="Send", log={"version": 1, "events": EVENTS})
        replay = call(core.call("triggers_webhook", kind="routine", target="Send", grant=True), b'{"note": "One"}')
        sending = {"kind": "routine", "target": routine.id, "inputs": {"note": "{{body}} {{previous}}"}}
        slug = save(core, "meeting-notes", sending, inputs=[{"name": "body", "is_required": True}], context="We met.")
        hook = core.call("triggers_webhook", kind="workflow", target=slug, grant=True)
        call(hook, b"Two")

        assert site.heard == ["One", "Two Noted."]
        assert {core.call("replays_show", id=replay).origin, core.call("tasks_list")[0].origin} == {"observed"}
        core.call("routines_edit", id=routine.id, log={"version": 1, "events": EVENTS[:1]})
        with pytest.raises(Forbidden, match="has changed since"):
            call(hook, b"Three")
