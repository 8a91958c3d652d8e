"""A replay is compared with what teaching saw, in one real Chromium."""

from dataclasses import replace

import pytest

from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction

EDITOR = """<form method="post" action="/done" onsubmit="this.body.value = frames[0].document.body.innerHTML">
<input name="title" aria-label="Title"><input name="body" type="hidden">
<iframe title="Text" srcdoc="<body contenteditable><p><br></p></body>"></iframe><button>Save</button></form>"""
# The toast is gone before teaching ends.
APP = """<input aria-label="Name"><button onclick="save()">Add</button><div id="toast"></div><script>
async function save() {
  const body = JSON.stringify({ name: document.querySelector("input").value });
  toast.textContent = (await (await fetch("/api", { method: "POST", body })).json()).message ?? "";
  setTimeout(() => { toast.textContent = "" }, 1000);
}</script>"""


def saved(visitor, steps):
    return visitor.saves(log={"version": 1, "events": steps})


def with_input(visitor, text):
    steps = visitor.call("draft", stop=True).steps
    return [replace(step, input="name") if step.text == text else step for step in steps]


@pytest.fixture
def note(visitor, site, teach):
    site.pages["/done"] = "<p>Note 7, tea, was added on 5 May 2026.</p>"
    teach(EDITOR)
    visitor.clicks("input")
    visitor.types("tea")
    visitor.clicks("iframe")
    visitor.types("Hi")
    visitor.clicks("button")
    return with_input(visitor, "tea")


def test_a_form_with_a_rich_text_frame_succeeds_only_as_it_did_in_teaching(visitor, site, note, fails):
    routine = saved(visitor, note)
    site.pages["/done"] = "<p>Note 12, jam, was added on 17 June 2027.</p><ul><li>Another note</ul>"
    visitor.succeeds_at(routine, inputs={"name": "jam"})
    assert site.heard == ["title=tea&body=<p>Hi</p>", "title=jam&body=<p>Hi</p>"]

    site.pages["/done"] = "<p>Note 7, tea, was added on 5 May 2026.</p>"
    assert "“Text” was filled in, but its value was not sent" in fails(routine, EDITOR.replace("onsubmit", "x")).reason
    emptying = EDITOR + "<script>onblur = () => { document.querySelector('input').value = '' }</script>"
    assert "“Title” no longer holds" in fails(routine, emptying).reason
    assert site.heard == []
    for answer, why in (
        ("<p>Note 7, tea, was not added.</p>", "The page says: “Note 7, tea, was not added.”"),
        ("<p style='color: oklch(58% 0.24 27)'>Titre déjà pris</p>", "The page says: “Titre déjà pris”"),
        ("<h1>Welcome</h1><input type=password>", "The sign-in has expired. Step 5 may already have reached"),
    ):
        site.pages["/done"] = answer
        assert why in fails(routine, EDITOR).reason
    site.pages["/done"] = ""
    assert "not known whether it worked" in fails(routine, status="unconfirmed").reason


def test_a_routine_from_the_first_release_fills_the_frame_and_is_judged_without_a_record(visitor, site, note, fails):
    page = {"role": "blank", "site": site.url}
    keys = [{"ts": 0, "type": "key", "key": key, "target": page} for key in "Hi"]
    in_frame = {"ts": 0, "type": "click", "x": note[2].x, "y": note[2].y, "target": page}
    first, second, _, _, last = (replace(step, expects=None, leaves=False) for step in note)
    routine = saved(visitor, [first, second, in_frame, *keys, last])
    site.pages["/done"] = "<p style='color: green'>Added</p>"
    visitor.succeeds_at(routine)
    assert site.heard[-1] == "title=tea&body=<p>Hi</p>"
    site.pages["/done"] = "<ul class=errorlist><li>It is taken</ul>"
    assert "“It is taken”" in fails(routine).reason
    site.pages["/done"] = "<p>Received</p>"
    assert "“Received”" in fails(routine, status="unconfirmed").reason


def test_a_page_that_saves_by_fetch_is_judged_by_the_answer_and_by_a_passing_toast(visitor, site, teach, fails):
    site.pages["/api"] = {"message": "Added tea as number 1"}
    teach(APP)
    visitor.clicks("input")
    visitor.types("tea")
    visitor.clicks("button")
    visitor.on_page(lambda tab: tab.page.wait_for_function("!toast.textContent"))
    routine = saved(visitor, with_input(visitor, "tea"))
    site.pages["/api"] = {"message": "Added jam as number 20"}
    visitor.succeeds_at(routine, inputs={"name": "jam"})
    for answer, why in (
        ({"error": "The list is full"}, "The site says: “The list is full”"),
        ("<h1>Sign in</h1>", "another kind of answer"),
    ):
        site.pages["/api"] = answer
        assert why in fails(routine).reason
    assert "sent a change to the site when it was taught" in fails(routine, APP.replace("save()", "x()", 1)).reason


def test_a_step_with_no_visible_effect_is_unconfirmed_until_a_check_is_added(visitor, teach, fails):
    teach("<p>Ready</p><button>Save</button>")
    visitor.clicks("button")
    routine = visitor.saves()
    replay = fails(routine, status="unconfirmed")
    assert "gave no sign" in replay.reason and visitor.core.call("replays_picture", id=replay.id).data
    checked = {"version": 1, "events": [*routine.steps, RoutineStep(type=StepAction.EXPECT, text="Ready")]}
    visitor.succeeds_at(visitor.core.call("routines_edit", id=routine.id, log=checked))


def test_a_click_by_position_is_no_success_just_because_something_happened(visitor, site, fails):
    def added(name, *events):
        return visitor.core.call("routines_add", webapp=visitor.id, name=name, log={"version": 1, "events": events})

    click = {"ts": 0, "type": "click", "x": 300, "y": 10}
    link = '<a href="/done" style="position:fixed;inset:0">Help</a>'
    form = '<form method="post" action="/done"><button style="position:fixed;inset:0;width:99%">Delete</button></form>'
    site.pages["/done"] = "<p style='color: green'>Done</p>"
    routine = added("Bare", click)
    for page in (link, form):
        assert "Step 1 clicked by position" in fails(routine, page, status="unconfirmed").reason
    visitor.succeeds_at(added("Checked", click, {"ts": 0, "type": "expect", "text": "Done"}))
