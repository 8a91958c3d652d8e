from datetime import UTC, datetime, timedelta

import pytest

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.secrets import redacted
from autoclawd.app.pipeline.screen_tasks import written_tasks
from autoclawd.app.screen.novelty import NewLineFilter
from autoclawd.app.screen.pace import ReadingPace
from autoclawd.app.screen.recent import RecentViews

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)


def view(*lines, title="Notes"):
    return ScreenView(at=NOON, title=title, text="\n".join(lines))


def stored(*views, known=()):
    novelty = NewLineFilter(known)
    return [batch.lines for batch in map(novelty.take, (*views, None)) if batch]


def test_a_line_is_stored_once_and_as_it_was_finished():
    typing = [view("Agenda", words, "12:01") for words in ("Book", "Book a rom", "Book a room for Friday")]
    assert stored(*typing, view("Inbox", "Agenda", title="Mail"), typing[-1]) == [
        ["Agenda", "Book a room for Friday"],
        ["Inbox"],
    ]


def test_the_beginning_of_a_secret_goes_once_it_is_known_for_one():
    assert stored(view("Card 4111 1111 1111"), view("Card [redacted]")) == [["Card [redacted]"]]


def test_what_scrolled_by_is_stored_and_what_was_stored_before_is_not():
    assert stored(view("One", "Two"), view("Two", "Three"), view("Fo ur."), known=["Four"]) == [["One", "Two", "Three"]]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Pay with 4111 1111 1111 1111 12/29", "Pay with [redacted] 12/29"),
        ("Card4111 11111111 1111", "Card[redacted]"),
        ("Use sk-ant-api03-abcdefghijklmnopqr today", "Use [redacted] today"),
        ("DB_PASSWORD=correct horse\nDEBUG=1", "DB_PASSWORD=[redacted]\nDEBUG=1"),
        ("Password:\nhunter2", "Password:\n[redacted]"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nDone", "[redacted]\n" * 3 + "Done"),
        ("https://app.example/reset?token=abc123", "https://app.example/reset?token=[redacted]"),
        (
            "KeyError: 'total' in cart.py:41, order 1234567890123",
            "KeyError: 'total' in cart.py:41, order 1234567890123",
        ),
    ],
)
def test_secrets_are_redacted_and_the_lines_stay(text, left):
    assert redacted(text) == left


def test_reading_backs_off_when_fruitless_away_or_behind():
    def rest(pace, idle=0, is_behind=False):
        return next(seconds for seconds in range(99) if pace.is_due(seconds, idle, is_behind=is_behind))

    working, video = ReadingPace(cost=0.3), ReadingPace(cost=0.3, fruitless=50)
    assert [rest(working), rest(working, is_behind=True), rest(working, idle=600)] == [1, 6, 30]
    assert [rest(video, idle=10), rest(video), rest(ReadingPace(found_still=20), idle=10)] == [8, 1, 22]


def test_a_task_gets_the_view_of_its_moment_also_from_behind_our_own_window():
    recent, error, mail = RecentViews(), view("Error"), view("Mail")
    for minute, seen, is_ours in ((1, error, False), (2, None, False), (3, mail, False), (4, None, True)):
        recent.note(NOON + timedelta(minutes=minute), seen, is_ours=is_ours)
    found = [recent.at(NOON + timedelta(minutes=minute)) for minute in (0, 1.5, 2.5, 5, 9)]
    assert found == [None, error, None, mail, None]


def test_only_a_marked_line_is_a_written_task():
    lines = [
        "Please buy now and save",
        "TODO: later",
        "41 # TODO(sam): cache the price list",
        "x = 1  // FIXME: handle the empty cart",
    ]
    lines += ["- Action item: send the report", "Here is what to do: click the button", "TODO: rotate key [redacted]"]
    assert written_tasks("\n".join(lines)) == ["cache the price list", "handle the empty cart", "send the report"]
