import pytest

from autoclawd.app.pipeline.clean import clean


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("Um, we we need to, uh, fix the the login.", "We need to fix the login."),
        ("So, you know, we should, like, add a test.", "So we should add a test."),
        ("We need to we need to rename it", "We need to rename it"),
        ("It works. Hmm. Ship it.", "It works. Ship it."),
        ("I I think it's it's fine.", "I think it's fine."),
        ("Uh...", ""),
    ],
)
def test_fillers_and_stumbles_go(raw, cleaned):
    assert clean(raw, "en") == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "I like the umbrella that that shop had had.",
        "The code is one one two.",
        "Make the gap 5 mm wide.",
        "Open um.py and the uh-oh page.",
        "Take it to the ER.",
        "To err is human.",
        "Email Li Li about the Walla Walla order.",
        "It is spelled A L L E N.",
        "That is a, a, r, o, n.",
        "Ask Dr. Um to call Ah Ming.",
        "Run cd build build and use port eighty eighty.",
        "Do it Tuesday, I mean, Wednesday.",
    ],
)
def test_words_that_only_look_like_them_stay(text):
    assert clean(text, "en") == text


@pytest.mark.parametrize("language", ["de", None])
@pytest.mark.parametrize(
    "text", ["Er kommt um acht.", "Okay, er kommt um zehn.", "Er is een probleem.", "Quero um café."]
)
def test_other_languages_are_left_alone(text, language):
    assert clean(text, language) == text


def test_so_is_german_that_was_taken_for_english():
    assert clean("Er ist um zehn Uhr da.", "en") == "Er ist um zehn Uhr da."


def test_the_raw_words_are_kept_beside_the_clean_ones(core):
    core.hear("Um, we we should go.")
    assert [(each.raw, each.text) for each in core.call("logs").utterances] == [
        ("Um, we we should go.", "We should go.")
    ]
