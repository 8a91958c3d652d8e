"""Starting things by name from the self-chat."""

import pytest

from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.starting import Automation, Outcome
from autoclawd.app.features.whatsapp.owner.run_orders import RunOrders
from autoclawd.app.storage.tasks import TaskStore
from tests.app.features.whatsapp.phones import GUEST, paired
from tests.app.features.whatsapp.test_self_chat import forwarded
from tests.fixtures.environment import eventually
from tests.fixtures.library import write_skill


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run the report on sales skill.", ({}, None)),
        (
            "please run report on sales with who=Ada, Lovelace, WHEN=May",
            ({"who": "Ada, Lovelace", "when": "May"}, None),
        ),
        ("run report-on-sales: be brief who=Ada", ({"who": "Ada"}, "be brief")),
        ("run the tests in shop", None),
        ("run report on sales on Friday", None),
        ("do report on sales", None),
    ],
)
def test_an_order_has_a_whole_name_and_then_its_inputs(bot, text, expected):
    write_skill(bot.core.home.skills, "report-on-sales", "inputs: [who, when]")
    order = bot.core.get(RunOrders).order_in(text)
    assert (order and (order.arguments().inputs, order.arguments().context)) == expected


def test_only_the_owners_own_fresh_words_start_a_skill_and_its_end_is_told(app, service):
    del app.environment["ANTHROPIC_API_KEY"]
    phone = paired(app.call, service)
    write_skill(app.home.skills, "greet", "inputs: [who]")
    phone.deliver("run greet", GUEST)
    phone.say(forwarded("run greet"))
    assert "reached me late" in phone.say("run greet", age=1200).text
    assert app.call("skills_history", slug="greet") == []

    phone.deliver("Run greet with who=Ada")
    [task] = eventually(lambda: app.call("skills_history", slug="greet"))
    phone.waits_for(app.settled(task).reason)
    assert (task.origin, app.get(TaskStore).given(task.id).inputs) == ("owner", {"who": "Ada"})


def test_a_routine_that_fails_is_told_once_even_after_a_restart(bot, monkeypatch):
    class Routines:
        outcome = staticmethod(lambda started: outcomes.pop(0))
        find = staticmethod(lambda id: Automation(kind=Schedulable.ROUTINE, id=id, name="Pay"))

    outcomes = [Outcome(status="running"), Outcome(status="failed", reason="There is no Save button.")]
    bot.core.get(RunOrders)._keep([["routine", "1", "2", "running"]])
    bot.core.stop()
    orders = bot.core.get(RunOrders)
    monkeypatch.setattr(orders.starters, "of", lambda kind: Routines)
    told = [[each.text for each in orders.news()] for _ in range(3)]
    assert told == [[], ["failed: Pay\nThere is no Save button."], []]
