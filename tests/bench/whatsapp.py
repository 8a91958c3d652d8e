"""A burst of 1,000 WhatsApp commands from 50 senders, through an account's child process, which is killed once."""

import os
import signal
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from autoclawd.app.features.whatsapp.accounts import link
from autoclawd.app.features.whatsapp.folders import COMMANDS
from autoclawd.app.features.whatsapp.storage.messages import MessageStore
from tests.app.features.whatsapp.phones import MESSAGE, OWNER, WhatsAppStandIn, event, paired
from tests.bench import Row, at_most
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.environment import eventually

SENDERS, EACH = [f"120255502{number:02}@s.whatsapp.net" for number in range(50)], 20
ECHO = "from autoclawd.app.whatsapp.commands import command\n\n@command()\ndef echo(call):\n    return call.text\n"


@contextmanager
def bot():
    with (
        tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder,
        AnthropicApi() as api,
        WhatsAppStandIn() as service,
        mock.patch.dict(os.environ, service.variables),
        mock.patch.object(link, "CHILD", "tests.app.features.whatsapp.phones"),
    ):
        core = Core(Path(folder), api)
        COMMANDS.within(core.home).mkdir()
        (COMMANDS.within(core.home) / "echo.py").write_text(ECHO)
        try:
            for sender in SENDERS:
                core.call("whatsapp_enable", chat=sender)
            phone = paired(core.call, service)
            phone.say("remind me to water the plants tomorrow")
            yield core, phone
        finally:
            core.stop()


def burst():
    return [event(f"!echo {number}", sender) for number in range(EACH) for sender in SENDERS]


def guests_log(core):
    return [each for each in core.call("whatsapp_log", limit=5000) if each.chat != OWNER]


def wait_until_handled(core):
    messages = core.get(MessageStore)
    eventually(lambda: messages.stats().commands.get("echo", 0) >= EACH * len(SENDERS), 200)


def faults(core, phone):
    """Messages that were lost, handled twice, or answered out of order."""
    core.call("settings_set", key="whatsapp.pace_seconds", value=0)
    eventually(lambda: not core.call("whatsapp_status").unsent, 200)
    handled = Counter((each.chat, each.text) for each in guests_log(core))
    replies = {sender: [each.text for each in phone.sent if each.to == sender] for sender in SENDERS}
    expected = [f"Dot: {number}" for number in range(EACH)]
    disordered = sum(list(dict.fromkeys(each)) != expected for each in replies.values())
    return EACH * len(SENDERS) - len(handled) + sum(count - 1 for count in handled.values()) + disordered


def owner_waits(phone, text):
    def replies():
        return [each for each in phone.sent if each.to == OWNER]

    count, began = len(replies()), time.monotonic()
    phone.deliver(text)
    return eventually(lambda: replies()[count:])[0].at - began


def run(data):
    with bot() as (core, phone):
        events, began = burst(), time.monotonic()
        for each in events:
            phone.tell(MESSAGE, each)
        waits = [owner_waits(phone, text) for text in ("!ping", "remind me to renew the passport tomorrow", "!tasks")]
        wait_until_handled(core)
        yield Row("Seconds until all were handled", f"{time.monotonic() - began:.1f}")
        yield at_most("The owner's longest wait, behind the burst", max(waits), 2, " s")
        yield at_most(
            "Dispatch at p95", np.percentile([each.milliseconds for each in guests_log(core)], 95), 50, " ms", 0
        )
        yield at_most("Lost, handled twice, or out of order", faults(core, phone), 0, digits=0)
        yield Row(
            "Memory of the child, never connected", f"{psutil.Process(phone.pids[-1]).memory_info().rss / 1e6:.0f} MB"
        )

    with bot() as (core, phone):
        events = burst()
        for each in events[:500]:
            phone.tell(MESSAGE, each)
        os.kill(phone.pids[-1], signal.SIGKILL)
        eventually(lambda: len(phone.pids) == 2 and core.call("whatsapp_status").accounts[0].state == "connected")
        # Only what comes after the last message that was handed over is sent again, so a loss before it would show.
        kept = {(each.chat, each.text) for each in guests_log(core)}
        places = [(f"{each.Info.MessageSource.Chat.User}@s.whatsapp.net", each.Message.conversation) for each in events]
        handed_over = 1 + max(map(places.index, kept))
        for each in [*events[:50], *events[handed_over:]]:
            phone.tell(MESSAGE, each)
        wait_until_handled(core)
        yield at_most(f"The same, with a kill after {handed_over} and 50 sent twice", faults(core, phone), 0, digits=0)
