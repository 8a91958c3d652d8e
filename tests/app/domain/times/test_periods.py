from datetime import datetime

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.times.periods import find_coming_period, find_period, parse_period

WEDNESDAY = datetime(2030, 5, 15, 14, 0).astimezone()


def shown(period):
    edges = (f"{each:%y-%m-%d %H:%M}".removesuffix(" 00:00") if each else "" for each in (period.since, period.until))
    return "/".join(edges)


PERIODS = {
    "today": "30-05-15/30-05-16",
    "Yesterday": "30-05-14/30-05-15",
    "the day before yesterday": "30-05-13/30-05-14",
    "yesterday afternoon": "30-05-14 12:00/30-05-14 18:00",
    "this morning": "30-05-15/30-05-15 12:00",
    "last night": "30-05-14 18:00/30-05-15 06:00",
    "last Tuesday": "30-05-14/30-05-15",
    "last Wednesday": "30-05-08/30-05-09",
    "on Friday": "30-05-10/30-05-11",
    "Tuesday last week": "30-05-07/30-05-08",
    "this week": "30-05-13/30-05-20",
    "last week": "30-05-06/30-05-13",
    "last weekend": "30-05-11/30-05-13",
    "last month": "30-04-01/30-05-01",
    "last year": "29-01-01/30-01-01",
    "in the last ten minutes": "30-05-15 13:50/30-05-15 14:00",
    "last hour": "30-05-15 13:00/30-05-15 14:00",
    "the past week": "30-05-08 14:00/30-05-15 14:00",
    "three days ago": "30-05-12/30-05-13",
    "two hours ago": "30-05-15 11:00/30-05-15 13:00",
    "half an hour ago": "30-05-15 13:15/30-05-15 13:45",
    "six hours ago": "30-05-15 07:00/30-05-15 09:00",
    "in the last hour and a half": "30-05-15 12:30/30-05-15 14:00",
    "yesterday at 3": "30-05-14 14:15/30-05-14 15:45",
    "yesterday between 2 and 4": "30-05-14 14:00/30-05-14 16:00",
    "since 9 a.m.": "30-05-15 09:00/",
    "from Monday to Tuesday": "30-05-13/30-05-15",
    "the week before 9 April": "30-04-02/30-04-10",
    "in the first week of March": "30-03-01/30-03-08",
    "early last month": "30-04-01/30-04-11",
    "in March": "30-03-01/30-04-01",
    "in December": "29-12-01/30-01-01",
    "last May": "29-05-01/29-06-01",
    "March 2028": "28-03-01/28-04-01",
    "on the 3rd of May": "30-05-03/30-05-04",
    "May 20": "29-05-20/29-05-21",
    "June 1, 2027": "27-06-01/27-06-02",
    "in 2029": "29-01-01/30-01-01",
    "2030-01-31": "30-01-31/30-02-01",
    "since Monday": "30-05-13/",
    "before March": "/30-03-01",
}


@pytest.mark.parametrize(("phrase", "expected"), PERIODS.items())
def test_a_phrase_names_its_period_alone_or_in_a_question(phrase, expected):
    found = find_period(f"what about the pricing {phrase}?", WEDNESDAY)
    assert (shown(found), found.rest) == (expected, "what about the pricing ?")
    assert shown(parse_period(phrase, WEDNESDAY)) == expected


@pytest.mark.parametrize(
    "text", ["we may march", "port 2049", "next Friday", "31 February", "the last day of school", "todays", "Mayfair"]
)
def test_other_words_name_no_past_period(text):
    assert find_period(text, WEDNESDAY) is None


def test_a_typed_period_may_be_a_bare_month_or_a_moment():
    assert shown(parse_period("march", WEDNESDAY)) == "30-03-01/30-04-01"
    assert shown(parse_period("2030-01-31T09:30", WEDNESDAY)) == "30-01-31 09:30/30-01-31 09:30"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("today", "30-05-15/30-05-16"),
        ("on Friday", "30-05-17/30-05-18"),
        ("this week", "30-05-13/30-05-20"),
        ("by Monday", "/30-05-21"),
        ("in June", "30-06-01/30-07-01"),
        ("in the next three days", "30-05-15 14:00/30-05-19"),
    ],
)
def test_what_is_due_is_asked_of_a_coming_period(phrase, expected):
    assert shown(find_coming_period(f"what is due {phrase}?", WEDNESDAY)) == expected


@pytest.mark.parametrize("text", ["soon", "yesterday or whenever", "2030-02-31", "0001-01-01T00:00+14:00"])
def test_a_typed_period_must_be_understood_whole(text):
    with pytest.raises(UserError, match="is not a time"):
        parse_period(text, WEDNESDAY)


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("just now", "30-05-15 13:55/30-05-15 14:00"),
        ("a minute ago", "30-05-15 13:55/30-05-15 14:00"),
        ("a little while ago", "30-05-15 12:00/30-05-15 14:00"),
        ("an hour or two ago", "30-05-15 11:00/30-05-15 13:30"),
        ("two or three hours ago", "30-05-15 10:00/30-05-15 13:00"),
        ("between 10 and 20 minutes ago", "30-05-15 13:30/30-05-15 13:55"),
        ("two or three days ago", "30-05-12/30-05-14"),
    ],
)
def test_a_question_may_name_the_recent_past_loosely(words, period):
    found = find_period(f"What was said {words}?", WEDNESDAY)
    assert (shown(found), found.rest) == (period, "What was said ?")
