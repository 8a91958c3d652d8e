import inspect

import pytest

from autoclawd.app.assembly.actions import ACTIONS, action_typed_as
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.registry import Registry

SAFE = {"tasks_cancel", "hearing_pause", "hearing_clear", "screen_off", "todos_add", "todos_update", "todos_done"}
SAFE |= {"screen_canvas", "workflows_cancel"}
SAFE |= {"world_add", "timeline_cancel_import"}
SAFE |= {"replays_stop", "webapps_take_back", "batches_stop"}
# These prepare a batch. Starting it at once needs the owner or a grant, as their own tests show.
SAFE |= {"routines_each", "workflows_each"}
# Those of a feature go with it.
SAFE &= ACTIONS.keys()


def open_to(origin):
    return {name for name, action in ACTIONS.items() if origin.may(action.needs)}


def test_without_the_owner_nothing_can_be_started_applied_or_configured():
    assert open_to(Origin.GUEST) == set()
    assert open_to(Origin.OBSERVED) == open_to(Origin.OVERHEARD) == SAFE
    assert {name for name in open_to(Origin.AGENT) if ACTIONS[name].needs != "read"} == SAFE
    assert open_to(Origin.OWNER) == set(ACTIONS)


def test_a_missing_right_is_refused_before_the_arguments_are_looked_at():
    with pytest.raises(Forbidden, match="right to approve"):
        Registry(ACTIONS, None, ()).call(Origin.AGENT, "tasks_apply", {})


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        ("tasks_show", {}, "cannot take id"),
        ("tasks_show", {"id": "\udcff"}, "cannot take id"),
        ("tasks_list", {"limit": 0}, "cannot take limit"),
        ("tasks_list", {"colour": "red"}, "cannot take colour"),
        ("say", {"text": " \x01 "}, "is empty"),
        ("say", {"text": "x" * 10_001}, "limit of 10,000 characters"),
        ("projects_add", {"path": "a\0b"}, "no folder"),
        ("projects_add", {"path": "~no-such-user"}, "no folder"),
    ],
)
def test_bad_arguments_are_named(core, action, arguments, message):
    with pytest.raises(UserError, match=message):
        core.call(action, **arguments)


def test_every_service_that_an_action_asks_for_can_be_built(core):
    for action in ACTIONS.values():
        for each in inspect.signature(action.function).parameters.values():
            if each.kind is not each.KEYWORD_ONLY and each.name != "origin":
                assert core.runtime.services.named(each.annotation, action.function.__module__), action.name


def test_every_action_is_found_by_its_name_and_by_its_command():
    declared = list(ACTIONS)
    assert [name for name in declared if action_typed_as([*ACTIONS[name].words, "more"]) is not ACTIONS[name]] == []
    assert action_typed_as([]) is action_typed_as(["tasks_list"]) is ACTIONS.get("tasks") is None
