from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import OpenedFile
from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.importer import FileImporter
from tests.fixtures.environment import eventually

MEETING = """WEBVTT

00:00:01.000 --> 00:00:04.000
<v Speaker 1>We decided the footer is glue.

00:04:00.000 --> 00:04:02.000
<v Speaker 1>Remind me to call the dentist.

00:04:03.000 --> 00:04:04.000
<v Speaker 2>Fine.

00:09:30.000 --> 00:09:32.000
<v Speaker 1>The kettle has boiled.
"""
NOON = (now() - timedelta(days=3)).replace(hour=12)


@pytest.fixture
def meeting(tmp_path):
    (file := tmp_path / "meeting.vtt").write_text(MEETING)
    return file


def test_five_minutes_of_quiet_end_a_conversation_and_empty_days_are_skipped(core, meeting):
    core.call("hear", files=[meeting], at=NOON)
    for minutes_ago in (9, 5, 1):
        core.overhear("Lovely weather for sailing.", minutes_ago=minutes_ago)
    day = core.call("timeline_show", day=str(NOON.date()))

    assert day.conversations[0].title == "The kettle has boiled"
    assert ([each.lines for each in day.conversations], day.earlier) == ([1, 3], None)
    [live] = core.call("timeline_show", day=str(day.later)).conversations
    assert live.lines == 3
    eventually(lambda: core.call("timeline_conversation", id=live.id).conversation.title)
    assert [fact.text for fact in core.call("digest_show", day=str(NOON.date())).decisions] == [
        "We decided the footer is glue."
    ]
    with pytest.raises(UserError, match="is not a day"):
        core.call("timeline_show", day="0001-01-01")


def test_a_correction_keeps_the_raw_words_and_reaches_the_facts_and_the_index(core, meeting):
    first = core.call("hear", files=[meeting]).utterances[0]

    core.call("timeline_correct", utterance=first.id, text="We decided the footer is blue.")
    talk = core.call("timeline_name", utterance=first.id, speaker="Noor")

    assert (talk.utterances[0].raw, [each.speaker for each in talk.utterances]) == (
        first.raw,
        ["Noor", "Noor", "Speaker 2"],
    )
    assert sorted(fact.text for fact in talk.facts) == ["Noor", "We decided the footer is blue."]
    [met] = core.call("timeline_show", day=str(talk.conversation.started_at.date())).people
    assert (met.conversation_id, list(met.names.values())) == (talk.conversation.id, ["Noor"])
    assert all("glue" not in hit.text for hit in core.call("search", query="glue"))
    assert [task.title for task in talk.tasks] == ["Call the dentist"]


def test_a_file_is_stored_once_whatever_its_name_until_it_is_forgotten(core, meeting):
    first = core.call("hear", files=[meeting])
    again = core.call("hear", files=[meeting := meeting.rename(meeting.with_name("copy.vtt")), meeting])
    assert (again, len(core.call("logs").utterances)) == (first, 4)

    core.call("forget", all=True, yes=True)

    assert [each.source_name for each in core.call("hear", files=[meeting]).utterances] == ["copy.vtt"] * 4


def test_a_cancelled_import_keeps_what_it_had_and_goes_on_from_there(core, meeting, monkeypatch):
    def batches(cancels):
        for start in range(4):
            if start == 2 and cancels:
                core.call("timeline_cancel_import")
            yield [Words(raw=f"Part {start}.", start=start, end=start + 1)]

    opened = iter([batches(True), batches(False)])
    monkeypatch.setattr(
        core.get(FileImporter), "open", lambda file, _: OpenedFile(path=file, batches=next(opened), began=now())
    )
    with pytest.raises(UserError, match="was cancelled"):
        core.call("hear", files=[meeting])
    assert len(core.call("logs").utterances) == 2

    heard = core.call("hear", files=[meeting]).utterances

    assert ([each.text for each in heard], len({each.conversation_id for each in heard})) == (
        [f"Part {n}." for n in range(4)],
        1,
    )
