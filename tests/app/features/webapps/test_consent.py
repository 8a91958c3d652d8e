"""What agents see of a web app, in one real Chromium."""

from datetime import datetime

import pytest

from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.scheduler.schedules import Schedules
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site

OVERDRAWN = "<button onclick=\"document.cookie = 'id=1'; out.append('Overdrawn')\">Pay</button><p id=out class=error>"


@pytest.fixture
def agent(visitor):
    yield lambda name, **arguments: visitor.core.call(name, origin=Origin.AGENT, **arguments)
    visitor.call("revoke")
    visitor.core.call("settings_set", key="screen.excluded_sites", value=[])
    visitor.on_page(lambda tab: tab.page.context.clear_cookies())


@pytest.mark.parametrize("signing_in", ["document.cookie = 'id=1'", "sessionStorage.id = 1"])
def test_a_signed_in_page_is_shown_once_the_owner_agrees_and_until_they_revoke_it(visitor, site, agent, signing_in):
    visitor.opens(site.url)
    assert agent("webapps_screenshot", id=visitor.id).data
    visitor.on_page(lambda tab: tab.page.evaluate(signing_in))
    with pytest.raises(AwaitsOwner) as asked:
        agent("webapps_screenshot", id=visitor.id)
    assert agent("webapps_list")[0].address == ""
    visitor.core.call("cards_confirm", id=asked.value.card.id)
    assert agent("webapps_screenshot", id=visitor.id).data and agent("webapps_list")[0].address
    visitor.call("revoke")
    for name in ("webapps_screenshot", "webapps_grant"):
        with pytest.raises(Forbidden):
            agent(name, id=visitor.id)
    visitor.on_page(lambda tab: tab.page.evaluate("sessionStorage.clear()"))


def test_consent_reaches_neither_an_excluded_site_nor_another_sign_in(visitor, site, agent):
    site.pages |= {"/hr": "Salaries", "/framed": "<iframe src='/hr'></iframe>"}
    visitor.core.call("settings_set", key="screen.excluded_sites", value=["127.0.0.1/hr"])
    visitor.call("grant")
    visitor.call("lend")
    with Site({"/": "<script>document.cookie = 'id=1'</script>"}) as other:
        for url, why in ((f"{site.url}/hr", "excluded"), (f"{site.url}/framed", "excluded"), (other.url, "gone on")):
            visitor.opens(url)
            visitor.makes()
            for name in ("webapps_screenshot", "webapps_see"):
                with pytest.raises(UserError, match=why):
                    agent(name, id=visitor.id)
    assert visitor.call("screenshot").data


def test_a_replays_reason_quotes_a_signed_in_page_to_an_agent_only_with_consent(visitor, site, agent, fails):
    log = {"version": 1, "events": [{"ts": 0, "type": "click", "target": {"role": "button", "name": "Pay"}}]}
    routine = visitor.core.call("routines_add", webapp=visitor.id, name="Pay", log=log)
    replay = fails(routine, OVERDRAWN)

    def told():
        return repr([agent("replays_show", id=replay.id), agent("routines_list")])

    assert "Overdrawn" in replay.reason and "Overdrawn" not in told()
    visitor.call("grant")
    assert "Overdrawn" in told()
    visitor.core.call("settings_set", key="screen.excluded_sites", value=["127.0.0.1"])
    assert "Overdrawn" not in told()


def test_a_workflow_or_a_schedule_quotes_a_signed_in_page_to_an_agent_only_with_consent(visitor, site, agent):
    core = visitor.core
    log = {"version": 1, "events": [{"ts": 0, "type": "click", "target": {"role": "button", "name": "Pay"}}]}
    routine = core.call("routines_add", webapp=visitor.id, name="Pay", log=log)
    site.pages["/"] = OVERDRAWN
    workflow = core.call(
        "workflows_save", workflow={"name": "Pay", "steps": [{"kind": "routine", "target": routine.id}]}
    )
    begun = core.call("workflows_run", slug=workflow.slug)
    run = eventually(lambda: (seen := core.call("workflows_progress", id=begun.id)).status != "running" and seen)
    core.call("schedules_add", kind="routine", target="Pay", when="2090-01-01 9:00")
    core.get(Schedules).tick(datetime(2090, 1, 1, 9).astimezone())
    problem = eventually(lambda: core.call("schedules_list")[0].last.problem)

    def quoting():
        """As Dot asks, since the agent's token opens neither."""
        calls = {"workflows_progress": {"id": run.id}, "schedules_list": {}}
        answers = (core.runtime.registry.call(Origin.AGENT, *call, is_offered=True) for call in calls.items())
        return ["Overdrawn" in repr(answer) for answer in answers]

    assert "Overdrawn" in run.reason and "Overdrawn" in problem
    assert quoting() == [False, False]
    visitor.call("grant")
    assert quoting() == [True, True]


def test_a_restore_does_not_bring_back_a_revoked_consent(core):
    core.options["is_app"] = False
    app = core.call("webapps_add", url="http://127.0.0.1:1", name="Shop")
    core.call("webapps_grant", id=app.id)
    backup = core.call("memory_backup")
    core.call("webapps_revoke", id=app.id)
    assert "web app Shop" in str(core.call("memory_restore", backup=backup, yes=True).kept)
    assert not core.call("webapps_list")[0].is_granted
