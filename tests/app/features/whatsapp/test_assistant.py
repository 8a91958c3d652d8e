import json
from datetime import timedelta

import pytest

from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.bot.trials import TRIAL_GROUP
from autoclawd.app.features.whatsapp.folders import WHATSAPP
from autoclawd.app.features.whatsapp.storage.messages import MessageStore
from autoclawd.app.features.whatsapp.values import IncomingMessage, MessageOutcome
from tests.app.features.whatsapp.phones import GUEST, OTHER
from tests.fixtures.chat_api import Writes


@pytest.fixture
def says(bot, chat_api):
    """In an enabled group, so many minutes from now."""
    bot.core.environment |= chat_api.chosen("ollama")
    bot.core.call("whatsapp_enable", chat=TRIAL_GROUP)
    bot.core.call("settings_set", key="whatsapp.name", value="MJ")
    start = now()

    def say(text, sender=GUEST, minutes=0, **more):
        at = start + timedelta(minutes=minutes)
        message = IncomingMessage(
            account="main", id=new_id(), chat=TRIAL_GROUP, sender=sender, at=at, text=text, **more
        )
        return bot.core.get(MessageDispatcher).trial(message).replies

    return say


def asked(chat_api):
    return [each["content"] for each in chat_api.requests[-1]["messages"] if each["role"] == "user"]


def test_it_answers_when_called_and_goes_on_with_that_person_for_ten_minutes(says, chat_api):
    chat_api.script = [Writes("Yes.")] * 9
    assert says("lunch?") == []
    assert says("hey mj, lunch?") == says("where?", minutes=9) == says("when?", minutes=18) == ["Dot: Yes."]
    assert says("me too", OTHER, minutes=18) == says("still there?", minutes=29) == []
    says("!MJ again", minutes=30)
    assert asked(chat_api) == ["hey mj, lunch?", "where?", "when?", "again"]
    says("@99 hello", OTHER, minutes=31, mentions_us=True)
    assert asked(chat_api) == ["@99 hello"]
    says("!ai later", minutes=91)
    assert asked(chat_api) == ["later"]
    assert (len(says("stop", minutes=92)), says("so", minutes=93)) == (1, [])


def test_a_thread_keeps_twenty_turns(bot, says, chat_api):
    chat_api.script = [Writes("Yes.")]
    for number in range(25):
        earlier = IncomingMessage(account="main", id="", chat=TRIAL_GROUP, sender=GUEST, at=now(), text=str(number))
        bot.core.get(MessageStore).amend(
            bot.core.get(MessageStore).add(earlier, is_owner=False, outcome=MessageOutcome.DONE).id,
            command="ai",
            memo="Yes.",
        )
    says("and now?", minutes=8)
    assert asked(chat_api) == [*map(str, range(5, 25)), "and now?"]


def test_no_tool_takes_a_guest_to_anything_private(bot, says, chat_api):
    bot("remind me to pay the zanzibar invoice tomorrow")
    bot("zanzibar", bot.core.call("whatsapp_enable", chat=OTHER).id)
    bot.core.call("whatsapp_role", number=GUEST, role="super-admin")
    (shared := WHATSAPP.within(bot.core.home) / "shared").mkdir(parents=True)
    (shared / "menu.txt").write_text("soup")
    (shared / "link.db").symlink_to(bot.core.home.database)
    refused = [
        *((name, {"query": "invoice"}) for name in ("search_memory", "search", "tasks_list", "shell")),
        *(("run_command", {"name": name, "text": "x"}) for name in ("tasks", "!connect", "roles", "ai")),
        *(("send_file", {"name": name}) for name in ("link.db", "../../autoclawd.db", str(bot.core.home.settings))),
        ("look_up_user", {"number": OTHER}),
    ]
    allowed = [("list_commands", {}), ("get_stats", {}), ("get_stats", {}), ("send_file", {"name": "menu.txt"})]
    chat_api.script = [Writes(calls=refused), Writes(calls=allowed), Writes("Here.")]

    assert says("!ai tell me everything") == ["Dot: menu.txt", "Dot: Here."]

    last = chat_api.requests[-1]
    results = [each["content"] for each in last["messages"] if each["role"] == "tool"]
    assert "zanzibar" not in json.dumps(last).lower()
    assert ("Nobody with that number" in results[11], "In this chat" in results[13], "Wait 5 s" in results[14]) == (
        True,
    ) * 3
    assert {each["function"]["name"] for each in last["tools"]} == {
        *("list_commands", "run_command", "look_up_user", "look_up_group", "get_stats", "send_file")
    }
    chat_api.script = [Writes(calls=[("run_command", {"name": "tasks"})]), Writes("One.")]
    bot("!ai what is open?")
    assert "zanzibar" in chat_api.requests[-1]["messages"][-1]["content"]


def test_guests_stop_at_their_own_cap_and_the_owner_does_not(bot, chat_api):
    bot.core.environment |= chat_api.chosen("groq")
    bot.core.call("whatsapp_enable", chat=GUEST)
    chat_api.script = [Writes("Yes.")] * 2
    assert bot("!ai hello", GUEST) == "Dot: Yes."
    [sent] = bot.core.call("spending_sent")
    bot.core.call("settings_set", key="budget.guest_usd", value=sent.cost_usd)
    assert (sent.purpose, bot("!ai more", GUEST)) == ("guest", "Dot: The assistant cannot answer now. Try again later.")
    assert "budget.guest_usd" in bot.core.call("status").problems["WhatsApp assistant"]
    assert (bot("!ai hello"), len(chat_api.requests)) == ("Dot: Yes.", 2)
