import pytest

from autoclawd.app.domain.languages import SpokenLanguages

GERMAN = SpokenLanguages().after("de", 0.95, 4)


@pytest.mark.parametrize(
    ("spoken", "chances", "seconds", "language"),
    [
        (SpokenLanguages(), {"en": 0.1, "zh": 0.55}, 1.4, "en"),
        (SpokenLanguages(), {"en": 0.3, "cy": 0.6}, 5, "en"),
        (SpokenLanguages(), {"en": 0.01, "de": 0.95}, 4, "de"),
        (SpokenLanguages(), {"en": 0.002, "de": 0.98}, 1.4, "de"),
        (SpokenLanguages(), {"en": 0.02, "no": 0.45, "sv": 0.4}, 4, "no"),
        (GERMAN, {"en": 0.55, "de": 0.2}, 1.2, "de"),
        (GERMAN, {"en": 0.9, "de": 0.01}, 1.2, "en"),
        (GERMAN, {"en": 0.7, "de": 0.2}, 4, "en"),
    ],
    ids=[
        "a word",
        "an accent",
        "a sentence",
        "a clear phrase",
        "not English",
        "a word amid German",
        "an order",
        "back to English",
    ],
)
def test_a_change_of_language_takes_more_evidence_the_shorter_the_speech(spoken, chances, seconds, language):
    assert spoken.likeliest(chances, seconds) == language


def test_only_a_clear_sentence_changes_the_usual_language():
    assert GERMAN.usual == "de" and GERMAN.after("en", 0.99, 1.5) == GERMAN == GERMAN.after("en", 0.6, 6)
