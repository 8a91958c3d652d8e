"""A replay that meets the page for signing in, in one real Chromium."""

from dataclasses import replace

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.sign_in_steps import only_signs_in
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction, StepTarget

GUARD = "<script>if (!document.cookie.includes('in=1')) location.replace('/login')</script>"
LOGIN = """<script>if (document.cookie.includes('in=1')) location.replace('/')</script>
<form method="post" action="/welcome"><input name="pw" type="password" aria-label="Password">
<button>Log in</button></form>"""
WELCOME = "<script>document.cookie = 'in=1'</script><h1>Welcome</h1>"
FORM = '<form method="post" action="/done"><input name="item" aria-label="Item"><button>Order</button></form>'
EXPIRE = "<script>document.cookie = 'in=0'</script>"


def sign_out(visitor):
    visitor.on_page(lambda tab: tab.page.context.clear_cookies())


@pytest.fixture
def routines(visitor, site, system_keyring):
    """The one that signs in, and one that follows a link to a form and sends that."""
    site.pages = {"/": GUARD + '<a href="/new">New</a>', "/new": GUARD + FORM, "/login": LOGIN, "/welcome": WELCOME}
    site.pages["/done"] = "<p style='color: green'>Ordered</p>"
    sign_out(visitor)
    visitor.opens(f"{site.url}/login")
    visitor.call("teach")
    visitor.clicks("input")
    visitor.types("pw")
    visitor.presses("Enter")
    sign_in = visitor.saves("Sign in")
    visitor.opens(f"{site.url}/")
    visitor.call("teach")
    for selector in ("a", "input"):
        visitor.clicks(selector)
    visitor.types("T")
    visitor.clicks("button")
    site.heard = []
    return sign_in, visitor.saves("Order")


def test_the_sign_in_routine_runs_only_when_needed_and_nothing_sent_is_repeated(visitor, site, routines, fails):
    sign_in, order = routines
    assert (sign_in.is_sign_in, order.is_sign_in) == (True, False)
    visitor.succeeds_at(sign_in)
    visitor.succeeds_at(order)
    sign_out(visitor)
    visitor.succeeds_at(order)
    assert site.heard == ["item=T", "pw=pw", "item=T"]

    site.pages["/done"] = EXPIRE + GUARD
    assert "Step 4 may already have reached the site" in fails(order).reason
    assert site.heard == ["item=T"]


def test_a_sign_in_that_expires_on_the_way_is_renewed_while_nothing_has_been_sent(visitor, site, routines):
    once = "<script>if (!sessionStorage.once) { sessionStorage.once = 1; document.cookie = 'in=0' }</script>"
    site.pages["/new"] = once + GUARD + FORM
    visitor.core.call("settings_set", key="webapps.wait_seconds", value=2)
    visitor.succeeds_at(routines[1])
    assert site.heard == ["pw=pw", "item=T"]


def test_a_refused_password_is_not_tried_again_and_without_a_routine_the_expiry_is_said(visitor, site, routines, fails):
    sign_in, order = routines
    sign_out(visitor)
    site.pages["/welcome"] = LOGIN
    assert "“Sign in” did not renew it" in fails(order).reason
    assert site.heard == ["pw=pw"]
    assert "so as not to lock the account" in fails(order).reason
    assert site.heard == []

    visitor.core.call("routines_use_for_sign_in", id=sign_in.id, off=True)
    replay = fails(order)
    assert replay.reason.startswith("Before step 1: The sign-in has expired. Sign in") and not replay.can_be_mended
    site.pages["/login"] = '<input aria-label="Email">'
    assert "The sign-in has expired" in fails(order).reason
    with pytest.raises(UserError, match="types no password"):
        visitor.core.call("routines_use_for_sign_in", id=order.id)


def test_a_routine_that_begins_by_signing_in_skips_that_when_signed_in(visitor, site, routines):
    sign_in, order = routines
    steps = [*sign_in.steps, RoutineStep(type=StepAction.GO, text=order.url), *order.steps]
    log = {"version": 1, "events": [replace(step, expects=None) for step in steps], "startUrl": sign_in.url}
    both = visitor.core.call("routines_edit", id=order.id, log=log)
    assert both.url == sign_in.url
    visitor.succeeds_at(both)
    assert site.heard == ["item=T"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("path", "fields", "button", "is_one"),
    [
        ("/", ["Password"], "Log in", True),
        ("/signin", ["Password"], "Continue", True),
        ("/account?from=login", ["Password"], "Delete my account", False),
        ("/login/change", ["Old", "New"], "Save", False),
    ],
)
def test_a_password_that_confirms_or_changes_something_is_no_sign_in(path, fields, button, is_one):
    typing = [RoutineStep(type=StepAction.TYPE, secret="1", target=StepTarget(role="textbox", name=n)) for n in fields]
    click = RoutineStep(type=StepAction.CLICK, target=StepTarget(role="button", name=button))
    assert only_signs_in(f"https://shop.example{path}", [*typing, click]) is is_one
