import io
from datetime import timedelta

import av
import numpy as np
import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.folders import IN_TRANSIT
from autoclawd.app.features.whatsapp.jobs import BotJobRunner
from autoclawd.app.features.whatsapp.owner.notifier import OwnerNotifier
from autoclawd.app.storage.tasks import TaskStore
from tests.app.features.whatsapp.phones import GUEST, OWNER, quoting
from tests.fixtures import speech
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import eventually

WRITE = use("Write", file_path="health.py", content="OK = True\n")
QUESTION = {
    "question": "Which path?",
    "header": "Path",
    "options": [{"label": "/health", "description": "Usual"}, {"label": "/healthz", "description": "Other"}],
    "multiSelect": False,
}


def voice_note(words):
    """Opus in Ogg, as WhatsApp records it."""
    with av.open(file := io.BytesIO(), "w", "ogg") as container:
        stream = container.add_stream("libopus", rate=speech.RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(speech.samples(words)[np.newaxis], "flt", "mono")
        frame.rate = speech.RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def forwarded(text):
    return {"extendedTextMessage": {"text": text, "contextInfo": {"isForwarded": True}}}


def delivered(app, phone, words):
    """Once the app, too, knows that it was sent."""
    sent = phone.waits_for(words)
    eventually(lambda: not app.call("whatsapp_status").unsent)
    return sent


def test_a_voice_note_comes_back_as_a_diff_that_can_be_applied_and_undone(app, phone, api):
    shop = app.add_project()
    api.script = [use("AskUserQuestion", questions=[QUESTION]), WRITE, WRITE]
    note = voice_note("Add a health endpoint to the shop project.")
    phone.deliver(phone.share("audioMessage", note, PTT=True, mimetype="audio/ogg; codecs=opus"))

    phone.deliver(quoting(delivered(app, phone, "Which path?\n1. /health\n2. /healthz"), "2"))
    ready = delivered(app, phone, "Dot: the diff for shop is ready")
    assert "/healthz" in api.tool_results()[0]
    assert "OK = True" in phone.say(quoting(ready, "diff")).file[1].decode()
    phone.deliver(quoting(ready, "Apply"))
    applied = delivered(app, phone, "Dot: applied in shop")
    assert (shop / "health.py").exists()
    assert phone.say(quoting(applied, "undo")).text.startswith("Dot: undone")
    assert "I did nothing" in phone.say(quoting(ready, "apply")).text

    [task] = app.call("tasks_list")
    assert (task.origin, task.status, (shop / "health.py").exists()) == ("owner", "undone", False)
    assert sum("Dot: applied" in each.text for each in phone.sent) == 1
    phone.deliver(phone.share("audioMessage", b"OggS", PTT=True))
    phone.waits_for("That voice note is damaged")
    eventually(lambda: not list(IN_TRANSIT.within(app.home).iterdir()))


def test_a_run_sends_a_message_only_once_it_is_allowed(app, phone, api):
    app.add_project()
    api.script = [use("mcp__autoclawd__send_whatsapp", to="+1 202 555 0123", text="It is fixed.")] * 2
    phone.deliver("Add a health endpoint to the shop project")
    asking = delivered(app, phone, "send WhatsApp messages to +12025550123")
    assert "It is fixed." in asking.text
    assert {each.to for each in phone.sent} == {OWNER}
    phone.deliver(quoting(asking, "allow"))
    assert eventually(lambda: [each.text for each in phone.sent if each.to == GUEST])[0] == "Dot: It is fixed."


def test_forwarded_words_order_nothing_and_files_find_their_task(app, phone):
    app.add_project(autonomy="suggest")
    assert "pong" not in phone.say(forwarded("!ping")).text
    assert "attached picture.jpeg" in phone.say(phone.share("imageMessage", b"pixels", mimetype="image/jpeg")).text
    asking = phone.say("Fix the broken header in the shop project")
    eventually(lambda: not app.call("whatsapp_status").unsent)
    phone.say(phone.share("documentMessage", b"words", fileName="../../notes.txt"))
    assert "limit of 20 MB" in phone.say(phone.share("documentMessage", b"", fileLength=10**9)).text
    phone.say({"extendedTextMessage": {"text": "run", "contextInfo": {"isForwarded": True, "stanzaID": asking.id}}})
    phone.say(forwarded("We need to delete the billing module in the shop project."))

    theirs, ours = (each for each in app.call("tasks_list") if each.project)
    assert (theirs.origin, theirs.mode, ours.origin, ours.runs) == ("observed", "ask", "owner", ())
    assert [each.name for each in ours.attachments] == ["picture.jpeg", "_.._notes.txt"]
    assert (app.home.attachments / ours.id / "picture.jpeg").read_bytes() == b"pixels"


@pytest.mark.quick
def test_a_reminder_is_sent_once_and_the_digest_at_its_time(app, phone):
    assert "on your list, for" in phone.say("!remind renew the passport tomorrow at 9").text
    [task] = app.call("tasks_list")
    app.get(TaskStore).amend(task.id, remind_at=now())
    reminder = delivered(app, phone, "Dot: reminder: Renew the passport")
    app.stop()
    eventually(lambda: app.call("whatsapp_status").accounts[0].state == "connected" and len(phone.pids) == 2)
    phone.deliver(quoting(reminder, "done"))
    delivered(app, phone, "Dot: done: Renew the passport")
    assert sum("reminder:" in each.text for each in phone.sent) == 1

    assert "*Finished*" in app.get(OwnerNotifier).digest()
    app.stop()
    app.options["is_app"] = False
    app.call("settings_set", key="whatsapp.digest_at", value="18:00")
    jobs, moment = app.get(BotJobRunner), now()
    for days in (0, 1, 1):
        jobs.tick(moment + timedelta(days, hours=2 * days))
    assert app.call("whatsapp_status").unsent == 1


def test_a_question_is_answered_from_memory(bot):
    bot.core.hear("The staging policy was agreed with the auditors.")
    for question in ("What was agreed about the staging policy", "Is there a staging policy?"):
        assert "agreed with the auditors" in bot(question)
    assert bot.core.call("tasks_list") == []
    assert "Write a staging policy" in bot("Could you write a staging policy?")


@pytest.mark.parametrize(("text", "reply"), [("apply", "Which task?"), ("undo 0123456789", "There is no task")])
def test_an_answer_to_nothing_says_so(bot, text, reply):
    assert reply in bot(text)


def test_a_bare_word_answers_the_last_notice(bot):
    bot("remind me to renew the passport tomorrow")
    bot("remind me to water the plants tomorrow")
    assert bot("Dismiss.") == "Dot: dismissed: Water the plants"
    assert "Renew the passport (todo)" in bot("!tasks")


def test_editing_a_message_changes_its_todo(app, phone):
    def edit(text):
        content = {"type": "MESSAGE_EDIT", "key": {"ID": "FIRST"}, "editedMessage": {"conversation": text}}
        phone.deliver({"protocolMessage": content})

    phone.say("Remind me to call the dentist tomorrow at 9.", id="FIRST")
    [before] = app.call("tasks_list")

    edit("Remind me to call the plumber tomorrow at 11. Remind me to buy stamps.")
    phone.waits_for("Buy stamps")
    after = app.call("tasks_show", id=before.id)
    assert (after.title, after.due - before.due) == ("Call the plumber", timedelta(hours=2))
    assert [quote.text for quote in after.quotes] == ["Remind me to call the plumber tomorrow at 11."]
    assert all("dentist" not in hit.text for hit in app.call("search", query="dentist"))

    edit("Remind me to buy ten stamps.")
    phone.waits_for("off your list: Call the plumber")
    [left] = (task for task in app.call("tasks_list") if task.status.is_open)
    assert left.title == "Buy ten stamps"

    app.call("tasks_done", id=left.id)
    edit("Remind me to buy envelopes.")
    phone.waits_for("too late for your edit")
    assert not any(task.status.is_open for task in app.call("tasks_list"))
