from datetime import timedelta

import pytest

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.accounts.adapter import NeonizeAdapter
from autoclawd.app.features.whatsapp.matching import is_dropped
from tests.app.features.whatsapp.phones import GROUP, GUEST, OWN_LID, OWNER, event, jid

KNOWN_LID = "90000000000123@lid"
ADAPTER = NeonizeAdapter("main", OWNER, OWN_LID, {KNOWN_LID: GUEST}.get)


def read(*content, **how):
    return ADAPTER.incoming(event(*content, **how))[0]


@pytest.mark.parametrize(
    ("sender", "chat", "how", "is_self_chat"),
    [
        (OWNER, OWNER, {}, True),
        (OWN_LID, OWN_LID, {}, True),
        (OWN_LID, OWNER, {"info": {"DeviceSentMeta": {"DestinationJID": OWN_LID}}}, True),
        (OWNER, GUEST, {}, False),
        (OWNER, GROUP, {}, False),
        (OWNER, "status@broadcast", {}, False),
        (GUEST, OWNER, {}, False),
        (GUEST, OWNER, {"from_me": True}, False),
        (OWNER, OWNER, {"from_me": False}, False),
        (OWNER, "12025550100@lid", {}, False),
        (OWNER, OWNER, {"info": {"DeviceSentMeta": {"DestinationJID": GUEST}}}, False),
    ],
)
def test_only_the_true_self_chat_is_one(sender, chat, how, is_self_chat):
    assert read("hello", sender, chat, **how).is_self_chat is is_self_chat


def test_a_person_is_known_by_their_number_wherever_it_can_be_had():
    assert read("hi", "77@lid", SenderAlt=jid(GUEST)).chat == GUEST
    assert read("hi", OWN_LID, "77@lid", RecipientAlt=jid(GUEST)).chat == GUEST
    assert (read("hi", KNOWN_LID, GROUP).sender, read("hi", "78@lid", GROUP).sender) == (GUEST, "78@lid")
    assert read({"extendedTextMessage": {"text": "@9", "contextInfo": {"mentionedJID": [OWN_LID]}}}, GUEST).mentions_us


def test_an_edit_is_its_new_text():
    edit = {"protocolMessage": {"type": "MESSAGE_EDIT", "key": {"ID": "A"}, "editedMessage": {"conversation": "!ping"}}}
    assert (read(edit, GUEST).text, is_dropped(read(edit, GUEST), now(), is_owner=False)) == ("!ping", False)


FORWARDED = {"extendedTextMessage": {"text": "!ping", "contextInfo": {"isForwarded": True}}}


@pytest.mark.parametrize(
    ("content", "sender", "chat"),
    [
        ("!ping", GUEST, "status@broadcast"),
        ("!ping", GUEST, "1700000000@broadcast"),
        ("!ping", "867051314767696@bot", GROUP),
        ("Dot: !ping", GUEST, GROUP),
        (FORWARDED, GUEST, GROUP),
        ({"videoMessage": {"gifPlayback": True, "caption": "!ping"}}, GUEST, GROUP),
        ({"secretEncryptedMessage": {"encPayload": b"edit"}}, GUEST, GROUP),
        ({"reactionMessage": {"text": "👍"}}, GUEST, GROUP),
    ],
)
def test_what_is_dropped(content, sender, chat):
    assert is_dropped(read(content, sender, chat), now(), is_owner=False)


def test_the_owner_is_still_heard_after_a_night_and_a_guest_is_not():
    message = read("!ping")
    later = message.at + timedelta(hours=9)
    assert (is_dropped(message, later, is_owner=True), is_dropped(message, later, is_owner=False)) == (False, True)
