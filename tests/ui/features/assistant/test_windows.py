import pytest

from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.rights import Origin
from tests.fixtures.user import DASHBOARD, TOAST


def ask(core, words):
    with pytest.raises(AwaitsOwner) as asked:
        core.call("world_add", origin=Origin.AGENT, content=words, kind="profile")
    return asked.value.card


def test_a_cards_toast_stays_until_the_card_is_answered_anywhere(screen, core):
    card = ask(core, "I am tall")
    screen.waits_for(TOAST, "An MCP client asks you to confirm")

    core.call("cards_decline", id=card.id)
    screen.waits_until_gone(TOAST)


def test_a_closed_toast_comes_back_only_for_a_new_card_and_review_shows_them_all(screen, core):
    ask(core, "I am tall")
    screen.clicks(TOAST, "Close")
    assert screen.texts(TOAST) == []

    ask(core, "I am old")
    screen.clicks(TOAST, "Review")
    assert screen.sees(DASHBOARD, "I am tall") and screen.sees(DASHBOARD, "I am old")
    assert screen.texts(TOAST) == []
