"""Teaching, replaying, mending and lending, in one real Chromium."""

import base64
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.webapps.folders import BROWSER
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site

FIELDS = [
    '<p><label>Customer <input name="customer" id="a"></label></p>',
    '<p>Size <select name="size" id="b"><option>Small<option>Large</select></p>',
    '<p><label><input type="checkbox" name="rush" id="c"> Rush</label></p>',
    '<p><textarea name="note" id="d" placeholder="Note"></textarea></p>',
]
SEND = "<button onclick=\"tell('sent')\">Send</button>"
LOGIN = '<form method="post" action="/in"><input name="pw" type="password" aria-label="Password"></form>'


def rows(*names):
    cells = (f"<tr><td>{name}<td><button id='{name}' onclick='tell(id)'>Delete</button>" for name in names)
    return f"<table>{''.join(cells)}</table>"


def log_of(*steps):
    return {"version": 1, "events": steps}


def test_a_form_is_taught_and_replayed_with_an_input_after_its_layout_has_changed(visitor, site, teach):
    teach(f'<form method="post">{"".join(FIELDS)}<button>Order</button></form>')
    visitor.clicks("#a")
    visitor.types("Adx")
    visitor.presses("Backspace")
    visitor.types("a")
    visitor.clicks("#b")
    visitor.clicks("text=Large")
    visitor.clicks("text=Rush")
    visitor.clicks("#d")
    visitor.makes({"kind": "text", "text": "Two\nlines"})
    assert visitor.presses("ControlOrMeta+a", "ControlOrMeta+c") == "Two\nlines"
    visitor.clicks("button")
    steps = visitor.call("draft").steps
    assert list(map(str, steps)) == [
        "Click the textbox “Customer”",
        "Type “Ada” in the textbox “Customer”",
        "Choose “Large” in the list “Size”",
        "Tick the checkbox “Rush”",
        "Click the textbox “Note”",
        "Type “Two lines” in the textbox “Note”",
        "Press Ctrl+a in the textbox “Note”",
        "Press Ctrl+c in the textbox “Note”",
        "Click the button “Order”",
    ]
    routine = visitor.saves(log=log_of(steps[0], replace(steps[1], input="who"), *steps[2:]))
    # The box is ticked already, and the name is filled in.
    changed = "".join(reversed(FIELDS)).replace('id="c"', "checked").replace('id="a"', 'value="Old"')
    site.pages["/"] = f'<form method="post" style="margin:900px 300px"><button>Order</button>{changed}</form>'
    visitor.succeeds_at(routine, inputs={"who": "Zoë <b> & a name that is longer than the keys"})
    assert site.heard == [
        "customer=Ada&size=Large&rush=on&note=Two\r\nlines",
        "note=Two\r\nlines&rush=on&size=Large&customer=Zoë <b> & a name that is longer than the keys",
    ]
    told = [each.replay for each in visitor.core.events if isinstance(each, ReplayChanged)]
    assert [each.step for each in told if each.routine_id == routine.id] == [*range(10), 9]


def test_a_row_is_found_by_its_words_and_never_by_its_place(visitor, site, teach, fails):
    teach(rows("Kettle", "Teapot"))
    visitor.clicks("#Teapot")
    routine = visitor.saves()
    site.pages["/"] = rows("Teapot", "Urn", "Kettle")
    visitor.succeeds_at(routine)
    assert site.heard == ["Teapot", "Teapot"]
    for page, why in ((rows("Kettle"), "not on the page"), (rows("Teapot", "Teapot"), "has 2 like it")):
        replay = fails(routine, page)
        assert replay.reason.startswith("Step 1 of 1: Click the button “Delete” by “Teapot”.")
        assert why in replay.reason
        assert site.heard == []
    assert base64.b64decode(visitor.core.call("replays_picture", id=replay.id).data).startswith(b"\xff\xd8")


def test_a_target_that_is_covered_or_disabled_is_not_clicked_and_one_that_comes_late_is(visitor, site, teach, fails):
    teach(SEND)
    visitor.clicks("button")
    routine = visitor.saves()
    cover = "<div style='position:fixed;inset:0' onclick=\"tell('cover')\"></div>"
    assert "covers it" in fails(routine, SEND + cover).reason
    assert site.heard == []
    assert "disabled" in fails(routine, SEND.replace("<button", "<button disabled")).reason
    site.pages["/"] = f"<body><script>setTimeout(() => document.body.innerHTML = {json.dumps(SEND)}, 700)</script>"
    visitor.succeeds_at(routine)
    assert site.heard == ["sent"]


def test_a_replay_that_the_page_or_the_site_turned_down_is_no_success(visitor, site, teach, fails):
    form = '<form method="post" action="/done"><input name="code" aria-label="Code"><button>Go</button></form>'
    site.pages["/done"] = "Thank you"
    teach(form)
    visitor.clicks("input")
    visitor.types("1234")
    visitor.presses("Enter")
    routine = visitor.saves(log=None)
    for page, why in (
        (form.replace("<input", "<input maxlength=2"), "did not take it"),
        (form.replace("</form>", "<input name=new required></form>"), "form was not accepted"),
        (form.replace("/done", "/"), "stayed on this page"),
        (form.replace("<form", "<form onsubmit=\"return confirm('Really?')\""), "says “Really?”"),
    ):
        assert why in fails(routine, page).reason
    site.post_status = 500
    assert "answered 500" in fails(routine, form).reason
    site.post_status = 200
    visitor.core.call(
        "routines_edit", id=routine.id, log=log_of(*routine.steps, RoutineStep(type=StepAction.EXPECT, text="Paid"))
    )
    assert "Check that the page says “Paid”. It does not." in fails(routine).reason


def test_frames_closed_shadows_menus_dialogs_files_and_pop_ups_are_replayed(visitor, site, teach, tmp_path):
    (file := tmp_path / "order.txt").write_text("tea")
    site.pages["/frame"] = "<button onclick=\"tell('frame')\">Inside</button>"
    site.pages["/pop"] = "<button onclick=\"tell('pop-up'); window.close()\">Allow</button>"
    teach("""<style>nav a { display: none } nav:hover a { display: inline }</style>
        <iframe src="/frame" style="margin-left:200px"></iframe><p><span id="host"></span>
        <nav>Menu <a href="#" onclick="tell('menu')">Export</a></nav>
        <button id="ask" onclick="tell(prompt('Name?'))">Ask</button>
        <input type="file" aria-label="File" onchange="tell(files[0].name)">
        <button id="open" onclick="window.open('/pop')">Open</button>
        <script>host.attachShadow({mode: "closed"}).innerHTML = `<a href=# onclick="tell('shadow')">Deep</a>`</script>
    """)
    visitor.clicks("button", frame="iframe")
    visitor.clicks("#host")
    visitor.makes({"kind": "move", **visitor.place_of("nav")})
    visitor.clicks("nav a")
    visitor.clicks("#ask")
    assert visitor.app.question.message == "Name?"
    visitor.call("reply", text="Ada")
    visitor.clicks("input")
    eventually(lambda: visitor.app.question)
    visitor.call("reply", files=[file])
    visitor.clicks("#open")
    eventually(lambda: visitor.app.is_pop_up)
    visitor.clicks("button")
    eventually(lambda: not visitor.app.is_pop_up)
    visitor.succeeds_at(visitor.saves())
    assert site.heard == ["frame", "shadow", "menu", "Ada", "order.txt", "pop-up"] * 2


def test_a_password_is_only_in_the_keyring_and_is_typed_only_in_its_own_site(
    visitor, site, teach, fails, system_keyring
):
    site.pages["/in"] = "Welcome"
    teach(LOGIN)
    visitor.clicks("input")
    visitor.types("hunter3")
    visitor.presses("Backspace")
    visitor.types("2")
    visitor.presses("Enter")
    routine = visitor.saves()
    visitor.succeeds_at(routine)
    assert site.heard == ["pw=hunter2"] * 2
    assert list(system_keyring.values()) == ["hunter2"]
    assert "hunter" not in repr([routine, visitor.core.events])
    assert not any(b"hunter" in file.read_bytes() for file in visitor.core.home.path.glob("autoclawd.db*"))
    assert "no longer a field for a password" in fails(routine, LOGIN.replace('type="password"', "")).reason
    with Site({"/": LOGIN}) as other:
        assert "not on the page" in fails(routine, f"<iframe src='{other.url}/'></iframe>").reason
        assert other.heard == []
    visitor.core.call("forget", matching="Routine", yes=True)
    assert (system_keyring, visitor.core.call("routines_list")) == ({}, [])


def test_a_payment_cards_number_and_code_are_only_in_the_keyring(visitor, site, teach, system_keyring):
    site.pages["/paid"] = "<p>Thank you for your order.</p>"
    teach("""<form method="post" action="/paid"><input name="n" aria-label="Nummer" autocomplete="billing cc-number">
        <label>CVC <input name="c"></label><button>Pay</button></form>""")
    for field, text in (("[name=n]", "4242"), ("[name=c]", "987")):
        visitor.clicks(field)
        visitor.types(text)
    visitor.clicks("button")
    routine = visitor.saves()
    visitor.succeeds_at(routine)
    assert site.heard == ["n=4242&c=987"] * 2
    assert sorted(system_keyring.values()) == ["4242", "987"]
    assert not any(step.text or step.expects.asks_password for step in routine.steps)


def test_with_no_keyring_the_steps_are_kept_until_the_password_is_taken_out(visitor, teach):
    teach(LOGIN)
    visitor.clicks("input")
    visitor.types("pw")
    with pytest.raises(UserError, match="No keyring"):
        visitor.saves()
    assert len(visitor.saves(log=log_of(visitor.call("draft").steps[0])).steps) == 1


def test_a_lost_step_is_mended_by_pointing_or_by_approving_and_goes_on_from_there(shared, visitor, site, teach, fails):
    call, page = visitor.core.call, SEND + "<button id='b' onclick=\"tell('kept')\">Save</button>"
    teach(page)
    visitor.clicks("button")
    visitor.clicks("#b")
    routine = visitor.saves()
    failed = fails(routine, page.replace("Save", "Keep"))
    with pytest.raises(UserError, match="no element there"):
        call("replays_mend", id=failed.id, x=900, y=600)
    assert call("replays_mend", id=failed.id, **visitor.place_of("#b")).steps[1].target.name == "Keep"
    assert site.heard == ["sent"]
    assert call("replays_show", id=call("replays_resume", id=failed.id).id, wait=True).status == "succeeded"
    assert site.heard == ["sent", "kept"]
    with pytest.raises(UserError, match="no longer where"):
        call("replays_resume", id=failed.id)

    failed = fails(routine, page.replace("Save", "Store"))
    with pytest.raises(UserError, match="sure of no element"):
        call("replays_suggest", id=failed.id)
    shared[2].blocks_for = lambda request: [{"type": "text", "text": "2"}]
    assert call("replays_suggest", id=failed.id).target.name == "Store"
    assert call("routines_show", id=routine.id).steps[1].target.name == "Keep"
    assert call("replays_mend", id=failed.id).steps[1].target.name == "Store"


def test_one_replay_runs_at_a_time_and_can_be_stopped(visitor, site):
    call = visitor.core.call
    call("settings_set", key="webapps.wait_seconds", value=300)
    routine = call(
        "routines_add", webapp=visitor.id, name="Wait", log=log_of(RoutineStep(type=StepAction.EXPECT, text="Never"))
    )
    replay = call("routines_replay", id="wait")
    for verb, arguments in (("routines_replay", {"id": routine.id}), ("webapps_teach", {"id": visitor.id})):
        with pytest.raises(UserError, match="is replaying a routine"):
            call(verb, **arguments)
    eventually(lambda: call("replays_show", id=replay.id).step)
    call("replays_stop", id=replay.id, origin=Origin.AGENT)
    assert [each.status for each in call("replays_list", routine=routine.id)] == ["stopped"]
    assert visitor.app.use is None


def test_only_the_owner_or_a_grant_starts_a_replay(visitor, site, teach):
    core = visitor.core
    teach(SEND)
    visitor.clicks("button")
    routine, site.heard = visitor.saves("Send the report"), []

    def ended(count):
        replays = core.call("replays_list", routine=routine.id)
        return len(replays) == count and replays[0].status == "succeeded"

    with pytest.raises(Forbidden):
        visitor.replays(routine, origin=Origin.AGENT)
    core.call("cards_decline", id=core.call("cards_list")[0].id)
    assert core.overhear("Hey Dot, run the send the report routine.", "addressed") == []
    [card] = core.call("cards_list")
    assert (card.asker, card.arguments, site.heard) == ("A voice", {"id": routine.id}, [])
    core.call("cards_confirm", id=card.id)
    eventually(lambda: ended(1))

    core.call("routines_grant", id=routine.id)
    for origin in (Origin.OVERHEARD, Origin.OBSERVED, Origin.GUEST):
        with pytest.raises(Forbidden):
            visitor.replays(routine, origin=origin)
    visitor.succeeds_at(routine, origin=Origin.AGENT)
    core.overhear("Hey Dot, replay send report.", "addressed")
    eventually(lambda: ended(3))
    assert site.heard == ["sent"] * 3


def test_an_agent_works_a_lent_page_and_what_it_did_becomes_a_routine(visitor, site):
    def agent(verb, **arguments):
        return visitor.call(verb, origin=Origin.AGENT, **arguments)

    def number(sight, words):
        return next(int(line.split()[0]) for line in sight.elements if words in line)

    with Site({"/": "Another login"}) as other:
        away = f'<a href="{other.url}/">Away</a><input type="password" aria-label="PIN" value="secret">'
        site.pages["/"] = f'<form method="post">{FIELDS[0]}{FIELDS[1]}<button>Order</button></form>{away}'
        visitor.opens(f"{site.url}/")
        with pytest.raises(UserError, match="has not lent"):
            agent("see")
        with pytest.raises(Forbidden):
            agent("lend")
        visitor.call("lend")
        first = agent("see")
        assert first.picture.data and "secret" not in repr(first)
        with pytest.raises(UserError, match="field for a password"):
            agent("type", element=number(first, "PIN"), text="1")
        sight = agent("type", element=number(first, "textbox “Customer”"), text="Ada")
        with pytest.raises(UserError, match="Look at it again"):
            agent("click", element=number(first, "Order"))
        sight = agent("type", element=number(sight, "list “Size”"), text="Large")
        agent("click", element=number(sight, "Order"))
        visitor.succeeds_at(visitor.saves())
        assert site.heard == ["customer=Ada&size=Large"] * 2

        with pytest.raises(UserError, match="Go back"):
            agent("click", element=number(agent("see"), "Away"))
        assert agent("back").address == f"{site.url}/"
        agent("take_back")
        with pytest.raises(UserError, match="has not lent"):
            agent("scroll")


def test_a_login_outlasts_a_crash_and_the_idle_browser_stops(visitor, site, teach):
    def browser():
        ours = f"--user-data-dir={BROWSER.within(visitor.core.home) / 'profile'}"
        found = []
        for each in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                found += [each] if ours in each.cmdline() else []
        return found

    teach("<button onclick=\"tell(document.cookie); document.cookie = 'login=ada'\">Sign in</button>")
    visitor.clicks("button")
    routine = visitor.saves()
    eventually(lambda: b"ada" in b"".join(map(Path.read_bytes, BROWSER.within(visitor.core.home).glob("cookies.json"))))
    browser()[0].kill()
    eventually(lambda: visitor.app.state == "failed")
    visitor.succeeds_at(routine)
    assert site.heard == ["", "login=ada"]

    visitor.core.call("settings_set", key="webapps.idle_minutes", value=0.001)
    visitor.call("watch", stop=True)
    eventually(lambda: visitor.app.state == "stopped" and not browser())
    visitor.core.call("settings_set", key="webapps.idle_minutes", value=5)


def test_a_hidden_twin_and_one_behind_a_pop_up_are_not_taken_for_the_target(visitor, site, teach, fails):
    panes = "".join(f"<div id={name}><h2>{name}</h2>{SEND}</div>" for name in ("Draft", "Live"))
    teach(f"<style>#Live {{ display: none }}</style>{panes}")
    visitor.clicks("button")
    assert "not on the page" in fails(visitor.saves("Pane"), f"<style>#Draft {{ display: none }}</style>{panes}").reason
    assert site.heard == []

    site.pages["/pop"] = SEND
    teach(f"<a href='/pop' target='_blank'>Open</a>{SEND}")
    visitor.clicks("a")
    eventually(lambda: visitor.app.is_pop_up)
    visitor.clicks("button")
    assert fails(visitor.saves("Pop-up"), f"<a href='#'>Open</a>{SEND}").step == 2
    assert site.heard == []


def test_an_old_log_goes_in_by_rest_and_is_replayed_by_its_coordinates(visitor, site):
    core = visitor.core
    site.pages["/"] = '<form method="post"><input name="q" style="position:fixed;inset:0;width:99%;height:99%"></form>'
    events = [
        {"ts": 0, "type": "click", "button": 1, "x": 300, "y": 130},
        {"ts": 0, "type": "type", "text": "café & <tea>"},
        {"ts": 0, "type": "key", "key": "Return"},
    ]
    body = {"webappId": visitor.id, "name": "Old", "actionLog": log_of(*events)}
    owner, agent = {"Authorization": f"Bearer {core.home.token()}"}, core.call("mcp_config")["headers"]
    with httpx.Client(base_url=f"{core.call('status').url}/api", headers=owner, timeout=60) as http:
        assert http.post("/webapps", json={"url": "file:///notes"}).status_code == 400
        refused = http.post("/skills", json=body | {"actionLog": log_of(*events, {"ts": 0, "type": "hover"})})
        assert (refused.status_code, refused.json()["error"][:19]) == (400, "Event 4 (events[3])")
        assert http.post("/skills", json=body, headers=agent).status_code == 403
        saved = http.post("/skills", json=body)
        assert (saved.status_code, saved.json()["eventCount"]) == (201, 3)
        assert http.get("/skills", params={"webappId": visitor.id}).json() == [saved.json()]
        path = f"/skills/{saved.json()['id']}"
        assert http.get(path).json()["actionLog"]["events"] == [*events[:2], events[2] | {"key": "Enter"}]
        started = http.post(f"{path}/replay")
        assert started.status_code == 202
        assert core.call("replays_show", id=started.json()["id"], wait=True).status == "succeeded"
        eventually(lambda: site.heard == ["q=café & <tea>"])
        assert [http.delete(path).status_code, http.get(path).status_code] == [204, 404]
        second = http.post("/webapps", json={"url": site.url, "name": "Second"}).json()["id"]
        assert [http.delete(f"/webapps/{second}").status_code for _ in range(2)] == [204, 404]


def test_scrolling_dragging_and_downloading_are_replayed(visitor, site, teach, fails, tmp_path, monkeypatch):
    monkeypatch.setattr("autoclawd.app.features.webapps.tab.user_downloads_path", lambda: tmp_path)
    slider = "<input type=range aria-label=Volume max=2 value=0 onchange=tell(value) style='width:400px'>"
    more = "<script>onscroll = () => { late.hidden = false }</script>"
    teach(f"{slider}<p style='padding:900px 0'><a id=late hidden href=/ download=list.html>Export</a></p>{more}")
    middle = visitor.place_of("input")
    start, end = middle | {"x": middle["x"] - 190}, middle | {"x": middle["x"] + 190}
    visitor.makes({"kind": "down", **start}, {"kind": "up", **end}, {"kind": "wheel", "by": [0, 500], **middle})
    visitor.clicks("a")
    eventually(lambda: visitor.app.note)
    site.pages["/"] = site.pages["/"].replace("400px", "400px;margin-left:500px")
    visitor.succeeds_at(routine := visitor.saves())
    assert site.heard == ["2", "2"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["list 2.html", "list.html"]
    assert fails(routine, site.pages["/"].replace("href=/ download=list.html", "href=#")).step == 3


def test_forgetting_everything_signs_out_and_leaves_no_web_app(visitor, site, teach):
    teach(SEND)
    visitor.clicks("button")
    visitor.saves()
    counts = visitor.core.call("forget", all=True, yes=True)
    assert (counts["web_apps"], counts["routines"], BROWSER.within(visitor.core.home).exists()) == (1, 1, False)
    visitor.id = visitor.core.call("webapps_add", url=f"{site.url}/").id
