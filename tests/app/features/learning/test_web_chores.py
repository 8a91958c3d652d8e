"""A chore in the Web apps tab: its story, and the routine that it becomes."""

import json

import pytest

from autoclawd.app.features.learning.routines import ChoreRoutines
from tests.app.features.webapps.visitor import Visitor
from tests.fixtures.chore import writes
from tests.fixtures.environment import eventually, files_in
from tests.fixtures.web import Site

pytestmark = pytest.mark.slow

PAGES = {
    "/login": """<h1>Sign in</h1><form action=/bills method=post>
        <input aria-label=Password type=password id=word><button id=enter>Sign in</button></form>""",
    "/bills": "<h1>Bills</h1><a id=help href=/help>Help</a> <a id=new href=/new>New bill</a>",
    "/help": "<h1>Help</h1><a id=new href=/new>Start one</a>",
    "/new": """<h1>New bill</h1><form action=/saved method=post>
        <label>Payee: <input name=payee id=payee></label> <label><input type=checkbox name=paid id=paid>Paid</label>
        <button id=save>Save</button></form>""",
    "/saved": "<h1>Done</h1><p role=status>The bill was saved.</p>",
}


@pytest.fixture
def site():
    with Site(dict(PAGES)) as site:
        yield site


@pytest.fixture
def visitor(core, site):
    core.environment["AUTOCLAWD_ANALYSIS__PROVIDER"] = "none"
    return Visitor(core, f"{site.url}/login")


def stored(core):
    return b"".join(content for path, content in files_in(core.home.path).items() if "browser" not in str(path))


def test_it_is_told_by_its_actions_and_replayed_without_the_sign_in_or_the_detour(visitor, site, api):
    core = visitor.core
    log = {"version": 1, "events": [{"ts": 0, "type": "type", "text": "Zanzibar", "input": "month"}]}
    existing = core.call("routines_add", webapp=visitor.id, name="Export the month", log=log)
    id = core.call("learn_start").id
    visitor.clicks("#word")
    visitor.types("hunter2")
    for selector in ("#enter", "#help", "#new", "#payee"):
        visitor.clicks(selector)
    visitor.types("Quillabrand")
    visitor.clicks("#paid")
    visitor.clicks("#save")
    steps = core.call("learn_stop").steps

    assert [[str(each) for each in step.actions] for step in steps] == [
        ['Entered something that is not recorded in the field "Password"', 'Clicked the button "Sign in"'],
        ['Clicked the link "Help"'],
        ['Clicked the link "Start one"'],
        ['Entered "Quillabrand" in the field "Payee:"', 'Ticked "Paid"', 'Clicked the button "Save"'],
        [],
    ]
    assert b"hunter2" not in stored(core) and core.call("routines_list") == [existing]
    core.call("learn_remove_step", id=id, step=steps[2].id)
    story = core.call("learn_tell", id=id).story
    assert '- Ticked "Paid".' in story and "The bill was saved." in story

    triggers = {"urlPatterns": ["/bills"]}
    step = {"name": "Enter a bill", "routine": "recorded-1"}
    api.script = [
        *writes(triggers=triggers),
        *writes(triggers=triggers, subWorkflows=[step], cannot=["It cannot pay."]),
    ]
    core.call("learn_build", id=id)
    eventually(lambda: core.call("learn_show", id=id).phase != "building", 240)
    sent = json.dumps(api.requests[-1]["messages"])
    assert "Export the month" in sent and "Zanzibar" not in sent and "No step uses the routine recorded-1" in sent
    draft = core.call("learn_review", id=id)
    assert (draft.cannot, draft.summary) == (("It cannot pay.",), "It saves the invoice.")

    learned = core.call("learn_accept", id=id)
    routine = core.call("routines_show", id=learned.steps[0].routine)
    assert (routine.name, routine.url, routine.inputs) == (
        "Enter a bill",
        f"{site.url}/bills",
        {"payee": "Quillabrand"},
    )
    assert learned.is_available and not core.call("routines_show", id=existing.id).is_granted
    site.heard.clear()
    visitor.succeeds_at(routine, inputs={"payee": "Orrery Ltd"})
    assert site.heard == ["payee=Orrery Ltd&paid=on"]
    assert core.call("learn_workflow", id=id).steps[0].inputs == {"payee": "{{payee}}"}

    core.call("forget", matching="Quillabrand", yes=True)
    assert b"Quillabrand" not in stored(core)


def test_a_card_number_and_an_excluded_site_leave_neither_words_nor_a_routine(visitor, site):
    core = visitor.core
    visitor.opens(f"{site.url}/new")
    id = core.call("learn_start").id
    visitor.clicks("#payee")
    visitor.types("4242 4242 4242 4241")
    visitor.clicks("#save")
    [action, _] = core.call("learn_stop").steps[0].actions
    assert (action.kind, core.get(ChoreRoutines).choices(id)) == ("withheld", {})
    assert b"4242 4" not in stored(core)

    core.call("settings_set", key="screen.excluded_sites", value=["127.0.0.1/new"])
    visitor.opens(f"{site.url}/new")
    core.call("learn_start")
    visitor.clicks("#paid")
    assert core.call("learn_stop").steps == ()
