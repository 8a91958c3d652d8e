import random
from datetime import datetime
from itertools import islice

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.times.commands import minutes_ahead, minutes_back
from autoclawd.app.domain.times.dues import parse_due, read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due, stops_within_times, without_times

# A Wednesday, four days before the clocks go forward.
SAID = datetime.fromisoformat("2027-03-24T10:30+01:00")


@pytest.fixture(autouse=True)
def in_berlin(move_to):
    move_to("Europe/Berlin")


def read(text, earlier=None):
    return read_dues(likely_due(find_times(text, is_answer=bool(earlier))), SAID, earlier)


def shown(times):
    return ", ".join(f"{each:%m-%d %H:%M}" for each in times)


@pytest.mark.parametrize(
    ("words", "due", "is_all_day"),
    [
        ("tomorrow at nine", "03-25T09:00+01:00", False),
        ("at 3", "03-24T15:00+01:00", False),
        ("at nine", "03-24T21:00+01:00", False),
        ("at 9 a.m.", "03-25T09:00+01:00", False),
        ("at 12 am", "03-25T00:00+01:00", False),
        ("at 14:45", "03-24T14:45+01:00", False),
        ("at half past four", "03-24T16:30+01:00", False),
        ("tonight", "03-24T20:00+01:00", False),
        ("tonight at 10", "03-24T22:00+01:00", False),
        ("this afternoon", "03-24T15:00+01:00", False),
        ("tomorrow morning", "03-25T09:00+01:00", False),
        ("at noon on Friday", "03-26T12:00+01:00", False),
        ("at six in the morning", "03-25T06:00+01:00", False),
        ("in twenty minutes", "03-24T10:50+01:00", False),
        ("in half an hour", "03-24T11:00+01:00", False),
        ("in two days", "03-26T09:00+01:00", True),
        ("today", "03-24T17:00+01:00", True),
        ("by Friday", "03-26T09:00+01:00", True),
        ("on Wednesday", "03-31T09:00+02:00", True),
        ("next Friday at 2:15 p.m.", "04-02T14:15+02:00", False),
        ("next week", "03-29T09:00+02:00", True),
        ("by the end of the month", "03-31T09:00+02:00", True),
        ("on April 3rd", "04-03T09:00+02:00", True),
        ("on the first of May", "05-01T09:00+02:00", True),
        ("on the 2nd", "04-02T09:00+02:00", True),
        ("on the 15 at 8", "04-15T08:00+02:00", False),
        ("on Oct.23 at seven", "10-23T07:00+02:00", False),
        ("at 2027-05-01T08:00Z", "05-01T10:00+02:00", False),
        ("the Monday after next", "04-05T09:00+02:00", True),
        ("at 3.30", "03-24T15:30+01:00", False),
        ("tomorrow 9 30", "03-25T09:30+01:00", False),
        ("at five oh five", "03-24T17:05+01:00", False),
        ("at twenty-five to six", "03-24T17:35+01:00", False),
        ("at half past", "03-24T11:30+01:00", False),
        ("in an hour and a half", "03-24T12:00+01:00", False),
        ("in three business days", "03-29T09:00+02:00", True),
        ("tonight at one", "03-25T01:00+01:00", False),
        ("first thing Monday", "03-29T09:00+02:00", False),
        ("by EOD Friday", "03-26T17:00+01:00", False),
        ("a week from Friday", "04-02T09:00+02:00", True),
        ("this time next week", "03-31T10:30+02:00", False),
        ("before the weekend", "03-26T09:00+01:00", True),
        ("on the second Tuesday in May", "05-11T09:00+02:00", True),
        ("two days before Christmas", "12-23T09:00+01:00", True),
        ("tomorrow from 8 to 10 pm", "03-25T20:00+01:00", False),
        ("Friday at 3, no, 4", "03-26T16:00+01:00", False),
        # New York's clocks have gone forward, and Berlin's have not.
        ("at 3 pm EST", "03-24T20:00+01:00", False),
        ("tomorrow at 9 Tokyo time", "03-25T01:00+01:00", False),
        ("at 18:00 UTC+5:30", "03-24T13:30+01:00", False),
        ("on Sunday at 2:30 am", "03-28T03:30+02:00", False),
    ],
)
def test_a_spoken_time_counts_from_when_it_was_said_by_the_local_clock(words, due, is_all_day):
    text = f"Call the dentist {words}"
    [found] = read(text).dues
    assert (found.at.isoformat(timespec="minutes"), found.is_all_day) == (f"2027-{due}", is_all_day)
    assert without_times(text, find_times(text)) == "Call the dentist"


@pytest.mark.parametrize(
    "words",
    [
        "Look at 3 options",
        "Fix Friday's release",
        "Write up the Monday meeting",
        "Find what broke last Tuesday",
        "Increase the limit by 5",
        "Open today.py and the my-monday-fix branch",
        "Send the weekly report",
        "Upgrade to 3.12",
        "Start this project soon",
        "Raise the retries from 3 to 5",
        "Read page 5 of 10",
        "Buy a present for Christmas",
        "Walk for ten minutes",
        "Put it on the first page",
    ],
)
def test_numbers_and_days_that_are_not_deadlines_give_none(words):
    assert not read(words)


@pytest.mark.parametrize(
    "words",
    [
        "on February 30th",
        "at 25:00",
        "on 3/4",
        "on Friday the 14th",
        "Friday or Monday",
        "in two or three days",
        "in a few days",
        "today at 8 am",
        "at 3 Narnia time",
        "two days before the release",
        "tomorrow after the standup",
        "when I get home",
        "twice a day",
        "the Friday after next",
        "every second Tuesday",
        "every day except holidays",
        "every Monday until the launch",
    ],
)
def test_a_phrase_that_is_not_understood_whole_gives_its_words_and_no_time(words):
    reading = read(f"Remind me to call the dentist {words}.")
    assert (reading.dues, reading.unclear) == ((), words)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Water them on Monday and Thursday", "03-25 09:00, 03-29 09:00"),
        ("Water them Friday and Saturday at 4", "03-26 16:00, 03-27 16:00"),
        ("Water them at 9 and 5 tomorrow", "03-25 09:00, 03-25 17:00"),
        ("Tomorrow, remind me to call Bob at 3", "03-25 15:00"),
        ("Remind me tomorrow to book the room on Friday", "03-25 09:00"),
        ("Remind me at 3 to book the room on Friday", ""),
        ("Remind me later, at 5, to start the oven", "03-24 17:00"),
        ("Remind me to start tomorrow", "03-25 09:00"),
        ("Review PR 5 tomorrow", "03-25 09:00"),
    ],
)
def test_the_times_of_a_sentence_are_read_together(text, times):
    assert shown(due.at for due in read(text).dues) == times


@pytest.mark.parametrize(
    ("words", "summary", "times"),
    [
        ("every weekday at 9:30", "Every weekday", "03-25 09:30, 03-26 09:30, 03-29 09:30"),
        ("Mondays and Fridays at 4", "Every Monday and Friday", "03-26 16:00, 03-29 16:00, 04-02 16:00"),
        ("every other Monday", "Every 2 weeks on Monday", "03-29 09:00, 04-12 09:00, 04-26 09:00"),
        ("every month on the 31st", "Every month on the 31st", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
        ("the last Friday of each month", "Every month on the last Friday", "03-26 09:00, 04-30 09:00, 05-28 09:00"),
        ("every day except weekends at 8", "Every weekday", "03-25 08:00, 03-26 08:00, 03-29 08:00"),
        ("every evening for two days", "Every day until 26 Mar 2027", "03-24 18:00, 03-25 18:00"),
        ("every two hours", "Every 2 hours", "03-24 12:30, 03-24 14:30, 03-24 16:30"),
        ("daily at 2:30 am from Saturday", "Every day", "03-27 02:30, 03-28 03:30, 03-29 02:30"),
        ("Fridays at 9 Pacific", "Every Friday (America/Los_Angeles time)", "03-26 17:00, 04-02 18:00, 04-09 18:00"),
    ],
)
def test_a_repeat_keeps_to_its_own_clock(words, summary, times):
    def series(due):
        while due:
            yield due.at
            due = due.following(due.at)

    due = parse_due(words, SAID)
    assert (due.repeat.in_words(), shown(islice(series(due), 3))) == (summary, times)


@pytest.mark.parametrize(
    ("first", "then", "due", "summary"),
    [
        ("tomorrow at 4", "make it Monday", "03-29 16:00", None),
        ("tomorrow at 4", "make it 11", "03-25 11:00", None),
        ("tomorrow at 7 pm", "make it eight", "03-25 20:00", None),
        ("tomorrow at 4", "Friday, same time", "03-26 16:00", None),
        ("every Monday at 4", "make it Friday", "03-26 16:00", "Every Friday"),
        ("Monday at 4", "make it every Monday", "03-29 16:00", "Every Monday"),
    ],
)
def test_a_correction_keeps_what_it_does_not_name(first, then, due, summary):
    [found] = read(then, parse_due(first, SAID)).dues
    assert (shown([found.at]), found.repeat and found.repeat.in_words()) == (due, summary)


@pytest.mark.parametrize(
    ("words", "minutes"),
    [
        ("for two hours", 120),
        ("for an hour and a half", 90),
        ("for 45 mins", 45),
        ("until three", 270),
        ("for the rest of the day", 810),
        ("for a bit", None),
        ("for two hours or whatever", None),
    ],
)
def test_a_pause_is_as_long_as_was_said(words, minutes):
    assert minutes_ahead(words, SAID) == minutes


@pytest.mark.parametrize(
    ("words", "minutes"),
    [("the last two hours", 120), ("the past half hour", 30), ("the last hour", 60), ("the last few minutes", None)],
)
def test_so_is_what_is_to_be_forgotten(words, minutes):
    assert minutes_back(words) == minutes


@pytest.mark.parametrize(
    ("text", "count"),
    [("Call at 2 p.m. Pacific.", 1), ("Pay on Feb. 20 at 9 a.m. EST.", 2), ("Call at 3 p.m. Tomorrow we ship.", 0)],
)
def test_the_full_stops_within_a_time_are_known(text, count):
    assert [text[place] for place in stops_within_times(text)] == ["."] * count


def test_no_jumble_of_time_words_raises_or_is_due_in_the_past():
    words = (
        "at on by in every other next last the of and or to until from before after except no , 0 3 9:30 15 31st first "
        "half quarter pm noon tonight tomorrow Friday Mondays weekday March 2028 week month hours days morning end EST"
    ).split()
    chance = random.Random(1)
    for _ in range(1500):
        text = " ".join(chance.choices(words, k=chance.randint(1, 6)))
        assert all(due.at > SAID for due in read(text).dues), text


def test_a_typed_time_is_understood_whole_or_refused():
    assert parse_due("2027-05-01", SAID).is_all_day
    assert parse_due("2027-05-01T08:00Z", SAID).at.hour == 10
    with pytest.raises(UserError, match="not a due time"):
        parse_due("Friday or whenever", SAID)
