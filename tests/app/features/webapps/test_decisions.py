"""What is decided without a browser."""

import random

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.action_log import steps_in
from autoclawd.app.features.webapps.matching import TargetLost, holds, target_for, the_one
from autoclawd.app.features.webapps.replayer import gaps
from autoclawd.app.features.webapps.spoken_names import routine_meant
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction, StepTarget
from autoclawd.app.features.webapps.values.webapps import checked_key, checked_url
from autoclawd.app.system.browsers import browser_program

CLICK = {"ts": 0, "type": "click", "button": 1, "x": 1, "y": 1}


@pytest.mark.parametrize(
    ("event", "why"),
    [
        ({"ts": 0, "type": "hover"}, "Mend type"),
        ("click", "Mend it"),
        (CLICK | {"button": 4}, "1, 2 or 3"),
        (CLICK | {"x": 1281}, "1280×720"),
        (CLICK | {"y": float("nan")}, "1280×720"),
        (CLICK | {"ts": 10**400}, "Give it ts"),
        ({"type": "key", "key": "a"}, "Give it ts"),
        ({"ts": 0, "type": "key", "key": "Launch"}, "not a key"),
        ({"ts": 0, "type": "type", "text": ""}, "0 characters"),
        ({"ts": 0, "type": "type", "text": "x" * 4097}, "4,097 characters"),
        ({"ts": 0, "type": "type", "text": "\udcff"}, "(?i)unicode"),
        ({"ts": 0, "type": "type", "secret": "1"}, "target with a site"),
        ({"ts": 0, "type": "go", "text": "file:///notes"}, "not a web address"),
        (CLICK | {"target": {"role": "link", "place": [3, 2]}}, "second of three"),
    ],
)
def test_a_bad_event_is_refused_by_its_number(event, why):
    with pytest.raises(UserError, match=why) as refusal:
        steps_in({"version": 1, "events": [CLICK, event]})
    assert str(refusal.value).startswith("Event 2 (events[1])")


@pytest.mark.parametrize(
    ("log", "why"),
    [
        ([], "not an object"),
        ('\ufeff{"version": 2}\r\n', "version is 2"),
        ({"version": 99, "events": [CLICK]}, "version is 99"),
        ({"version": 1, "events": []}, "no events"),
        ({"version": 1, "events": [CLICK] * 1001}, "Event 1001 is past the limit"),
    ],
)
def test_a_bad_log_is_refused(log, why):
    with pytest.raises(UserError, match=why):
        steps_in(log)


def test_only_steps_with_no_target_keep_their_pauses_and_those_up_to_two_seconds():
    times = (5000, 5300, 60_000, 100)
    steps = [
        *(RoutineStep(type=StepAction.KEY, ts=ts) for ts in times),
        RoutineStep(type=StepAction.KEY, ts=9000, target=StepTarget(role="link")),
    ]
    assert gaps(steps) == [0, 0.3, 2, 0, 0]


def test_keys_have_their_dom_names():
    given = ("Return", "ctrl+a", "Shift++", "+", "é", "BackSpace")
    assert list(map(checked_key, given)) == ["Enter", "Control+a", "Shift++", "+", "é", "Backspace"]


def test_an_address_may_lack_its_scheme_but_has_no_other_than_the_web_s():
    assert checked_url(" shop.example/a ") == "https://shop.example/a"
    assert checked_url("localhost:3000") == "http://localhost:3000"
    for text in ("", "file:///notes", "javascript:alert(1)", "chrome://settings", "http://", "a b", "http://a:b@c"):
        with pytest.raises(UserError):
            checked_url(text)


def test_a_missing_browser_is_named_with_the_cure(monkeypatch):
    with pytest.raises(UserError, match=r"Mend webapps\.browser"):
        browser_program("/nowhere/chrome")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="apt install chromium"):
        browser_program("")


def test_whatever_is_shuffled_removed_or_doubled_no_other_element_is_taken_for_the_target():
    for seed in range(300):
        dice = random.Random(seed)
        places = dice.sample(
            [(name, row) for name in ("Edit", "Delete") for row in ((), ("A",), ("B",), ("A", "B"))], 5
        )
        page = [Element(key=key, site="s", role="button", name=name, row=row) for key, (name, row) in enumerate(places)]
        meant, *others = page
        target = target_for(meant, page)
        assert the_one(target, dice.sample(page, len(page))) is meant
        for changed in (others, [*page, meant]):
            with pytest.raises(TargetLost):
                the_one(target, changed)


def test_twins_with_nothing_between_them_go_by_their_order_only_while_all_are_there():
    page = [Element(key=key, site="s", role="textbox") for key in range(3)]
    target = target_for(page[1], page)
    assert the_one(target, page) is page[1]
    with pytest.raises(TargetLost, match="has 2 like it, and had 3"):
        the_one(target, page[1:])


def test_a_field_may_add_punctuation_but_not_drop_it():
    assert holds(Element(role="textbox", value="(555) 010-0"), "5550100")
    assert not holds(Element(role="textbox", value="15"), "1.5")


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Run the lock-door routine, please.", "1"),
        ("Could you replay my weekly report?", "2"),
        ("Run unlock door.", None),
        ("Run the tests in shop.", None),
        ("Do not run lock door.", None),
        ("Run twin.", None),
    ],
)
def test_a_spoken_name_means_exactly_one_routine_or_none(said, meant):
    assert routine_meant(said, {"1": "Lock door", "2": "Weekly report", "3": "Twin", "4": "twin"}) == meant
