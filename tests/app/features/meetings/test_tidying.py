import pytest

from autoclawd.app.features.meetings.choosing.tidying import clauses_of, flaws_in, tidied


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("So, yeah, we keep the, old API, and", "We keep the old API."),
        ("It is, like, twice as fast", "It is twice as fast."),
        ("We have a… we have two options.", "We have two options."),
        ("I think… The cache is cold, Which is slow, And IT knows.", "The cache is cold, Which is slow, and IT knows."),
        ("We won't… Ship on Friday.", "We won't… Ship on Friday."),
        ("Plan A or plan B?", "Plan A or plan B?"),
    ],
)
def test_tidying_takes_out_stumbles_and_never_a_denial(said, shown):
    assert tidied(said) == shown


def test_a_sentence_is_cut_where_another_could_begin():
    assert clauses_of("It is late, and slow, so I will fix it.") == ["It is late, and slow.", "I will fix it."]


def test_a_sentence_that_breaks_off_or_leans_on_another_reads_worse():
    assert flaws_in("The cache is cold.") == 0 < flaws_in("Which is cold.") < flaws_in("Which is… I mean the.")
