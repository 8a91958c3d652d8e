from datetime import timedelta

from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.attention import AttentionWindow
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.settings.hearing import VoiceSettings


def addressed(*talk):
    """Each is the seconds of quiet before it, and its words, which take four seconds to say."""
    attention, moment, found = AttentionWindow(), now(), []
    for quiet, words in talk:
        began = moment + timedelta(seconds=quiet)
        moment = began + timedelta(seconds=4)
        found.append(attention.hear(find_address(words, VoiceSettings()), began, moment))
    return found


def test_a_pause_does_not_end_an_order_but_a_silence_does():
    talk = (0, "Nice day."), (1, "Hey Dot, add a page"), (2, "for the prices"), (2, "in shop."), (4, "Tea?"), (1, "No.")
    assert addressed(*talk) == [False, True, True, True, False, False]


def test_the_bare_wake_phrase_waits_longer():
    assert addressed((0, "Hey Dot."), (5, "Add a page"), (5, "Tea?")) == [True, True, False]


def test_a_command_is_complete():
    assert addressed((0, "Hey Dot, cancel that."), (1, "Delete the old tables.")) == [True, False]


def test_unbroken_talk_stops_being_addressed():
    assert addressed((0, "Hey Dot, add a page."), *[(1, "And so on.")] * 10) == [True] * 7 + [False] * 4
