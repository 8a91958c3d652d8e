import pytest

from autoclawd.app.hearing.second_decode import decoded_again


@pytest.mark.parametrize(
    ("first", "again", "expected"),
    [
        (["Restart engine X."], "We start nginx,", ["Restart nginx."]),
        (["Then we restart engine X."], "Than we restart nginx,", ["Then we restart nginx."]),
        (["Fine.", "Use cube cuddle here."], "Find. Use kubectl here.", ["Fine.", "Use kubectl here."]),
        (["Use the blue one."], "Use kubectl, nginx.", ["Use the blue one."]),
        (["Do not engine X."], "Do nginx.", ["Do not engine X."]),
        (["Use cube cuddle."], "", ["Use cube cuddle."]),
    ],
    ids=["its neighbour stays", "other words stay", "phrases stay", "an echo of the prompt", "a denial", "nothing"],
)
def test_only_a_term_that_sounds_like_the_first_words_is_taken(first, again, expected):
    phrases = decoded_again([f" {each}" for each in first], lambda prompt: again, lambda text: ["nginx", "kubectl"])
    assert [each.strip() for each in phrases] == expected


def test_a_line_with_no_term_near_it_is_decoded_once():
    assert decoded_again([" Good morning."], pytest.fail, lambda text: []) == [" Good morning."]
