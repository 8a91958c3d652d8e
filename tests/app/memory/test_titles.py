from types import SimpleNamespace

import pytest

from autoclawd.app.memory.titles import title_of

COOKIES = (
    "The cookie parser drops quoted values.",
    "Is that why the session timeout fires early?",
    "Yes, Noor found it in the cookie parser.",
    "Ask Noor about the session timeout too.",
)


def talk(*lines, commands=()):
    return [SimpleNamespace(text=text, speaker="Noor", is_command=text in commands) for text in (*lines, *commands)]


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (COOKIES, "Cookie parser and session timeout"),
        (("Hi all.", "Today I want to talk about the spring launch, if we can.", *COOKIES), "Spring launch"),
        (("Welcome, everyone, to the weekly design review.", *COOKIES), "Weekly design review"),
        (("Okay.", "So the kettle has boiled. Good."), "The kettle has boiled"),
        ((), ""),
    ],
)
def test_a_title_is_what_was_announced_or_else_what_recurs_or_else_the_fullest_sentence(lines, title):
    assert title_of(talk(*lines)) == title


def test_what_was_said_to_the_app_is_not_what_the_talk_was_about():
    asked = ["Hey Dot, what is on the shopping list?"] * 5
    assert title_of(talk(*COOKIES, commands=asked)) == "Cookie parser and session timeout"
