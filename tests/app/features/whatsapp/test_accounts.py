import os
import signal
import time

import pytest
from pydantic_core import to_json

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.folders import COMMANDS, WHATSAPP
from autoclawd.app.features.whatsapp.root_outbox import RootOutbox
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import IncomingMessage, MessageOutcome
from tests.app.features.whatsapp.phones import (
    DISCONNECTED,
    GROUP,
    GUEST,
    LOGGED_OUT,
    MESSAGE,
    OTHER,
    OWN_LID,
    OWNER,
    event,
)
from tests.fixtures.environment import eventually


def state(app, place=0):
    return app.call("whatsapp_status").accounts[place].state


def has_reconnected(app, phone, times):
    assert app.runtime
    eventually(lambda: len(phone.pids) == times + 1 and state(app) == "connected")


def enable(app, chat, account=None, **options):
    """Returns once the child knows of it, since that obeys its orders in turn."""
    app.call("whatsapp_enable", chat=chat, account=account, **options)
    app.get(AccountSupervisor).tick(time.monotonic())
    app.call("whatsapp_groups", account=account)


def test_only_the_self_chat_is_read_until_a_chat_is_enabled(app, phone):
    phone.deliver("!ping secret1", GUEST, name="secret2")
    phone.deliver("remind me to secret3", OWNER, GUEST)
    phone.deliver("remind me to secret4", OWNER, GROUP)
    phone.deliver(phone.share("imageMessage", b"secret5"), GUEST)
    reply = phone.say("!ping", OWN_LID)
    assert (reply.to, reply.text) == (OWNER, "Dot: pong")
    assert "DownloadAny" not in phone.calls
    eventually(lambda: not list(WHATSAPP.within(app.home).glob("accounts/*/spool/*")))
    kept = [*WHATSAPP.within(app.home).rglob("*"), *app.home.logs.iterdir(), *app.home.path.glob("autoclawd.db*")]
    assert not any(b"secret" in file.read_bytes() for file in kept if file.is_file())

    phone.deliver(reply.text)
    [group] = app.call("whatsapp_groups")
    enable(app, group.id, reactions=True, font="bold")
    phone.deliver("!ping", GUEST, GROUP)
    eventually(lambda: len(phone.sent) == 3)
    assert [(each.to, each.text) for each in phone.sent[1:]] == [(GROUP, "👍"), (GROUP, "Dot: 𝗽𝗼𝗻𝗴")]
    assert eventually(lambda: [each.purpose for each in app.call("spending_sent")]) == ["whatsapp"]


def test_each_message_is_handled_once_and_in_order_across_a_kill_and_a_restart(app, phone):
    COMMANDS.within(app.home).mkdir()
    (COMMANDS.within(app.home) / "echo.py").write_text(
        "from autoclawd.app.whatsapp.commands import command\n@command()\ndef echo(call): return call.text"
    )
    for chat in (GUEST, OTHER):
        enable(app, chat)
    events = [event(f"!echo {number}", chat) for number in range(8) for chat in (GUEST, OTHER)]
    for each in events[:8]:
        phone.tell(MESSAGE, each)
    eventually(lambda: len(phone.sent) == 8 and not app.call("whatsapp_status").unsent)
    os.kill(phone.pids[-1], signal.SIGKILL)
    has_reconnected(app, phone, 1)
    app.call("forget", all=True, yes=True)
    phone.tell(DISCONNECTED)
    eventually(lambda: state(app) == "connecting")
    for each in events[:12]:
        phone.tell(MESSAGE, each)
    eventually(lambda: app.call("whatsapp_status").unsent == 4)
    app.stop()
    has_reconnected(app, phone, 2)
    for each in events:
        phone.tell(MESSAGE, each)
    eventually(lambda: len(phone.sent) >= 16)
    for chat in (GUEST, OTHER):
        assert [each.text for each in phone.sent if each.to == chat] == [f"Dot: {number}" for number in range(8)]


def test_a_refused_reply_is_tried_again_and_a_swollen_child_is_replaced(app, phone):
    phone.refusals = 2
    assert phone.say("!ping").text == "Dot: pong"
    eventually(lambda: not app.call("whatsapp_status").unsent)
    supervisor = app.get(AccountSupervisor)
    with supervisor._lock:
        app.call("settings_set", key="whatsapp.memory_mb", value=20)
        supervisor.tick(time.monotonic())
        app.call("settings_set", key="whatsapp.memory_mb", value=500)
    has_reconnected(app, phone, 1)

    phone.tell(LOGGED_OUT)
    eventually(lambda: state(app) == "logged out")
    app.stop()
    assert state(app) == "logged out"
    assert "Pair it again" in eventually(lambda: app.call("status").problems.get("WhatsApp main"))


def test_a_second_account_pairs_by_code_and_its_self_chat_is_nobody(app, service, phone):
    with pytest.raises(UserError, match="can ban the number"):
        app.call("whatsapp_pair")
    assert "ABCD-EFGH" in phone.say("!connect +1 (202) 555-0199").text
    added = app.call("whatsapp_status").accounts[1]
    second = eventually(lambda: service.phones.get(added.id))
    eventually(lambda: second.pids)
    second.scan()
    eventually(lambda: state(app, 1) == "connected")
    assert "12025550199" in second.calls
    second.deliver("remind me to buy milk", second.address, from_me=True)
    enable(app, second.address, "+12025550199")
    assert "only in the owner's own chat" in second.say("!tasks", second.address, from_me=True).text
    assert app.call("tasks_list") == []

    with pytest.raises(UserError, match="root account"):
        app.call("whatsapp_remove", account="main")
    app.call("whatsapp_remove", account=added.id)
    assert ("Logout" in second.calls, app.call("whatsapp_status").chats) == (True, [])
    assert [each.name for each in (WHATSAPP.within(app.home) / "accounts").iterdir()] == ["main"]


@pytest.mark.slow
def test_pairing_that_nobody_completes_ends(app, service):
    assert app.call("whatsapp_pair", accept_risk=True).qr.startswith("2@")
    app.get(AccountSupervisor).tick(time.monotonic() + 1000)
    eventually(lambda: state(app) == "unpaired")
    assert "not paired in time" in app.call("whatsapp_status").accounts[0].problem


def test_after_a_crash_what_was_handed_over_is_handled_and_what_had_begun_is_not_repeated(app, phone):
    def message(id, text):
        return IncomingMessage(
            account="main", id=id, chat=OWNER, sender=OWNER, at=now(), text=text, is_self_chat=True, handle="a b c"
        )

    app.stop()
    app.options["is_app"] = False
    app.get(MessageDispatcher).admit([begun := message("A", "!help")], MessageOutcome.STARTED)
    app.stop()
    for number, each in enumerate([begun, message("B", "!ping")]):
        (WHATSAPP.within(app.home) / "accounts" / "main" / "spool" / f"0-{number}.json").write_bytes(to_json(each))
    app.options["is_app"] = True
    assert app.runtime
    phone.waits_for("pong")
    assert [each.text[:20] for each in phone.sent] == ["Dot: I was restarted", "Dot: pong"]


def test_a_reply_that_went_but_could_not_be_noted_is_not_sent_again(app, phone, monkeypatch):
    def fail_once(*_):
        monkeypatch.setattr(Outbox, "close", close)
        raise UserError("The disk is full.")

    close = Outbox.close
    monkeypatch.setattr(Outbox, "close", fail_once)
    phone.say("!ping")
    eventually(lambda: not app.call("whatsapp_status").unsent)
    assert len(phone.sent) == 1


def test_a_reply_that_a_crash_cut_off_is_sent_at_the_next_start(app, phone):
    app.stop()
    app.options["is_app"] = False
    app.get(RootOutbox).send("me", "the invoice is ready")
    # How the first release marked one that was on its way.
    app.get(Outbox)._sql.change("UPDATE whatsapp_outbox SET sent_as = '?'")
    app.stop()
    app.options["is_app"] = True
    assert app.runtime
    assert phone.waits_for("the invoice is ready").to == OWNER


def test_the_owner_is_told_of_a_message_that_was_given_up(app, phone):
    phone.refusals = 3
    app.call("whatsapp_send", to="+12025550123", text="See you at six")
    assert phone.waits_for("12025550123 could not be sent").to == OWNER
