import json

import pytest

from autoclawd.app.features.meetings import writing
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.providers.chat.client import ChatClient
from tests.app.features.meetings.calls import DECISION, PLANNING, QUESTION, THEIRS, imported, item_on
from tests.fixtures.chat_api import Writes

WRITTEN = {
    DECISION: {"kind": "decision", "text": "The yearly plan stays at ninety euros.", "person": ""},
    THEIRS: {"kind": "action", "text": "Send the contract to the printers.", "person": "Kim"},
}
INVENTED = {"line": 1, "kind": "decision", "text": "The company moves to Lisbon.", "person": ""}


@pytest.fixture
def meeting(command, chat_api):
    """Imported before any model was chosen."""
    id = imported(command)
    command.stop()
    chat_api.script = [_notes] * 20
    return id


def _choose(command, chat_api, provider):
    command.environment |= chat_api.chosen(provider) | {"AUTOCLAWD_ANALYSIS__PROVIDER": provider}


def _notes(request):
    data = json.loads(request["messages"][-1]["content"])
    if "notes" in data:
        return Writes(json.dumps({"title": "Pricing", "outdated": [1]}))
    found = [note | {"line": 1} for words, note in WRITTEN.items() if any(words in line for line in data["lines"])]
    return Writes(json.dumps({"notes": [*found, INVENTED] if found else []}))


def test_a_model_reads_every_part_as_data_and_only_what_it_can_point_at_is_kept(
    command, chat_api, meeting, monkeypatch
):
    monkeypatch.setattr(writing, "TALK_CHARACTERS", 380)
    _choose(command, chat_api, "ollama")
    notes = command.call("meetings_make", id=meeting)

    assert [(item.text, item.quote, item.person) for item in notes.items] == [
        (WRITTEN[DECISION]["text"], DECISION, None),
        (WRITTEN[THEIRS]["text"], THEIRS, "Kim"),
    ]
    assert notes.meeting.title == "Pricing" and notes.meeting.written_by and item_on(notes, THEIRS).due
    parts = [each["messages"] for each in chat_api.requests if '{"lines"' in each["messages"][-1]["content"]]
    assert len(parts) > 2
    for _, words in PLANNING:
        assert any(words in part[-1]["content"] for part in parts)
        assert not any(words in part[0]["content"] for part in parts)

    command.call("forget", matching="weather", yes=True)
    assert item_on(command.call("meetings_show", id=meeting), DECISION).text == DECISION


def test_the_parts_that_a_model_fails_on_keep_their_own_sentences(command, chat_api, meeting, monkeypatch):
    monkeypatch.setattr(writing, "TALK_CHARACTERS", 380)
    chat_api.script = [_notes, Writes("{broken")]
    _choose(command, chat_api, "ollama")
    notes = command.call("meetings_make", id=meeting)

    assert item_on(notes, DECISION).text == WRITTEN[DECISION]["text"]
    assert [item.text for item in notes.of(ItemKind.QUESTION)] == [QUESTION]
    assert "did not write all" in notes.meeting.problem


def test_a_cloud_gets_a_meeting_only_when_the_owner_sends_it_and_the_caps_allow(command, chat_api, meeting):
    _choose(command, chat_api, "openai")
    assert command.call("meetings_make", id=meeting).meeting.written_by is None
    assert chat_api.requests == []

    assert command.call("meetings_make", id=meeting, cloud=True).meeting.written_by
    sent = len(chat_api.requests)
    command.call("settings_set", key="meetings.cloud_writes", value=True)
    command.call("settings_set", key="budget.day_usd", value=0.000001)
    notes = command.call("meetings_make", id=meeting)
    assert (len(chat_api.requests), item_on(notes, DECISION).text) == (sent, DECISION)
    assert notes.meeting.problem


def test_a_part_of_a_meeting_is_given_more_time_and_room_than_a_sentence_is(command, chat_api, meeting, monkeypatch):
    waits, read = [], ChatClient.read
    monkeypatch.setattr(
        ChatClient, "read", lambda chat, service, *rest: waits.append(service) or read(chat, service, *rest)
    )
    _choose(command, chat_api, "ollama")
    command.call("meetings_make", id=meeting)

    assert max(each.timeout_seconds for each in waits) == 600
    # A note takes about 50 tokens, and an answer that is cut short is not JSON.
    assert all(each["options"]["num_predict"] > 60 * writing.MOST_NOTES for each in chat_api.requests)


def test_a_model_that_only_hands_lines_back_does_not_replace_the_chosen_sentences(command, chat_api, meeting):
    copied = [{"line": 1, "kind": "decision", "text": f"{who}: {words}", "person": who} for who, words in PLANNING[:3]]
    chat_api.script = [Writes(json.dumps({"notes": copied}))] * 20
    _choose(command, chat_api, "ollama")
    notes = command.call("meetings_make", id=meeting)

    assert [item.text for item in notes.of(ItemKind.DECISION)] == [DECISION]
    assert notes.meeting.written_by is None and "own sentences" in notes.meeting.problem
