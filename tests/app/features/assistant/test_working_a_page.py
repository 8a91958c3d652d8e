import json

import pytest

from tests.fixtures.chat_api import Writes
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site

FORM = '<form method="post"><label>Customer <input name="customer"></label><button>Order</button></form>'

pytestmark = pytest.mark.slow


def aimed(tool, words, **arguments):
    """A call on the element that has these words in the newest look at the page."""

    def call(request):
        elements = json.loads(request["messages"][-1]["content"])["elements"]
        number = next(int(line.split()[0]) for line in elements if words in line)
        return Writes(calls=[(tool, {"id": "Shop", "element": number, **arguments})])

    return call


def confirmed(dot, *script):
    """The card that was waiting, and the exchange in which Dot went on from it."""
    [card] = dot.core.call("cards_list")
    dot.script(*script)
    dot.core.call("cards_confirm", id=card.id)
    return card, eventually(lambda: (last := dot.shown().exchanges[-1]).ending and last)


def test_dot_works_a_page_with_consent_and_what_it_did_becomes_a_routine(dot):
    dot.core.environment["AUTOCLAWD_CHAT__TOOL_ROUNDS"] = "2"
    dot.model.capabilities.append("vision")
    see, replay = ("webapps_see", {"id": "Shop"}), ("routines_replay", {"id": "Order"})
    with Site({"/": FORM}) as shop:
        dot.core.call("webapps_add", url=shop.url, name="Shop")
        steps = dot.say("Order for Ada in the web app", see, ("webapps_lend", {"id": "Shop"}), "May I?").steps
        assert [step.status for step in steps] == ["failed", "asked"]

        work = see, aimed("webapps_type", "textbox", text="Ada"), aimed("webapps_click", "button")
        _, exchange = confirmed(dot, *work, ("routines_save", {"webapp": "Shop", "name": "Order"}), "Ordered.")
        assert ([step.status for step in exchange.steps], shop.heard) == (["done"] * 3 + ["asked"], ["customer=Ada"])
        assert any(each.get("images") for each in dot.model.requests[-1]["messages"]) and "webapps_click" in dot.tools
        card, _ = confirmed(dot, "Saved.")
        assert "Type “Ada”" in str(card.details) and "Click the button “Order”" in str(card.details)

        assert dot.say("Again", replay, "May I?").steps[0].status == "asked"
        dot.thread = None
        steps = dot.say("Replay my routine", ("routines_list", {}), replay, "Done.").steps
        assert (json.loads(steps[1].result)["status"], shop.heard) == ("succeeded", ["customer=Ada"] * 2)
        assert "Customer" in dot.core.call("web_read", url=shop.url).text
