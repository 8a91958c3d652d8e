"""Routines as the steps of a capability, and from the command line."""

import json

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.anthropic_api import AnthropicApi, use
from tests.fixtures.library import record, write_index
from tests.fixtures.web import Site


def test_a_step_replays_its_own_routine_and_only_under_that_routines_grant(core, api):
    with AnthropicApi() as site:
        webapp = core.call("webapps_add", url=site.url)
        log = {"version": 1, "events": [{"ts": 0, "type": "key", "key": "Tab"}]}
        ours, other = (core.call("routines_add", webapp=webapp.id, name=name, log=log) for name in ("File", "Pay"))
        write_index(core.home.path, record(subWorkflows=[{"id": "1", "name": "File it", "routine": "File"}]))
        with pytest.raises(UserError, match=f"autoclawd routines grant {ours.id}"):
            core.call("capabilities_run", slug="invoices")
        for routine in (ours, other):
            core.call("routines_grant", id=routine.id)
        api.script = [use("mcp__autoclawd__replay_routine", routine=name) for name in ("Pay", "File")]
        core.settled(core.call("capabilities_run", slug="invoices"))

    assert [(each.routine, each.origin, each.status) for each in core.call("replays_list")] == [
        ("File", "agent", "succeeded")
    ]


def test_a_replay_that_is_unconfirmed_fails_the_command(product):
    log = {"version": 1, "events": [{"ts": 0, "type": "click", "target": {"role": "button", "name": "Send"}}]}
    with Site({"/": "<button>Send</button>"}) as site:
        app = product.json("webapps", "add", site.url)
        product.json("routines", "add", app["id"], "Send", json.dumps(log))
        ended = product.run("routines", "replay", "Send", "--json")

    assert (ended.returncode, json.loads(ended.stdout)["status"]) == (1, "unconfirmed")
    assert "not known whether it worked" in ended.stderr
