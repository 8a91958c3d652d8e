import pytest

from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.hearing.wake_phrase import WakeMatch, find_address
from autoclawd.app.settings.hearing import VoiceSettings

VOICE = VoiceSettings(hot_words=("ship it = task shop", "note to self = todo"))


@pytest.mark.parametrize(
    ("heard", "address"),
    [
        ("Hey Dot, fix the build.", WakeMatch("fix the build.")),
        ("Pay dot fix the build.", WakeMatch("fix the build.")),
        ("A-dot, fix the build.", WakeMatch("fix the build.")),
        ("Hey.Fix the build.", WakeMatch("Fix the build.")),
        ("That is all. Um, hey Dot, fix the build.", WakeMatch("fix the build.")),
        ("Hey, Dot!", WakeMatch("")),
        ("Hey Dot, paws.", WakeMatch("paws.", VoiceCommand.PAUSE)),
        ("Hey Don, cancel that.", WakeMatch("cancel that.", VoiceCommand.CANCEL)),
        ("Ship it: a login page.", WakeMatch("a login page.", VoiceCommand.TASK, "shop")),
        ("Hey Dot, note to self, buy milk.", WakeMatch("buy milk.", VoiceCommand.TODO)),
        ("Hey Dot, pause the video player on blur.", WakeMatch("pause the video player on blur.")),
    ],
)
def test_the_phrase_is_found_however_it_was_spelt(heard, address):
    assert find_address(heard, VOICE) == address


@pytest.mark.parametrize(
    "heard",
    [
        "Hey Don, fix the build.",
        "A dot appears on the map.",
        "She said hey Dot to it.",
        "We should ship it today.",
        "Hey, do that tomorrow.",
        "",
    ],
)
def test_other_talk_is_not_addressed(heard):
    assert find_address(heard, VOICE) is None


def test_the_wake_phrase_can_be_changed_or_switched_off():
    assert find_address("Okay computer, hello.", VoiceSettings(wake_phrase="Okay computer")) == WakeMatch("hello.")
    assert find_address("Hey Dot, hello.", VoiceSettings(wake_phrase="Okay computer")) is None
    assert find_address("Hey Dot, pause.", VoiceSettings(wake_phrase="")) is None
