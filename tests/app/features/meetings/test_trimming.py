import random

import numpy as np
import pytest

from autoclawd.app.features.meetings.choosing.trimming import ways_to_trim

DROP, KEEP = (0.97, 0.02, 0.01), (0.02, 0.97, 0.01)


def ways(marked):
    """As if the model would drop the words that begin with a dash."""
    words = marked.split()
    fates = np.array([DROP if word.startswith("-") else KEEP for word in words])
    return ways_to_trim([word.lstrip("-") for word in words], fates)


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("-For -me, -anyway, we keep the, old API, -and -then", "We keep the old API."),
        ("It is, -like, twice as fast.", "It is twice as fast."),
        ("I'd like to add a cache.", "I'd like to add a cache."),
        ("We have a… we have two options.", "We have two options."),
        ("We take -that -on, that sounds good.", "We take that on that sounds good."),
        ("It is the -kind -of bug that we want.", "It is the kind of bug that we want."),
        ("Do we take plan A or plan B?", "Do we take plan A or plan B?"),
        ("The code is 4 -4 2 now.", "The code is 4 4 2 now."),
        ("-It -isn't -late, -so I will fix it today.", "I will fix it today."),
        ("-thanks -everyone we ship on Monday -next -topic", "We ship on Monday."),
    ],
)
def test_stumbles_and_the_clauses_around_the_point_are_taken_out(marked, shown):
    assert ways(marked)[0] == shown


@pytest.mark.parametrize(
    ("marked", "governing"),
    [
        ("-I -don't -think, we should ship on Friday.", "don't think"),
        ("-If -legal -agrees, we will ship on Friday.", "If legal agrees"),
        ("We will ship on Friday, -unless -the -tests -fail.", "unless the tests fail"),
        ("-If -it -builds -and -the -tests -pass, we will ship on Friday.", "If it builds"),
        ("We will ship on Friday, -but -only -if -legal -agrees.", "only if legal agrees"),
        ("We will -not, ship it on Friday.", "not"),
        ("It is not -just the cache that is slow.", "not just"),
        ("We -won't… we will ship on Friday.", "won't"),
    ],
)
def test_a_denial_or_a_condition_stays_with_what_it_governs(marked, governing):
    assert all(governing in way for way in ways(marked) if "on Friday" in way or "cache that" in way)
    assert governing in ways(marked)[0]


def test_two_clauses_are_never_spliced_into_one_that_nobody_said():
    [best, *_] = ways("We keep the old -server -running, -and -delete -the -new database on Monday.")
    assert best == "We keep the old server running, and delete the new database on Monday."


def test_whatever_the_model_says_the_words_left_were_said_in_that_order():
    chance = random.Random(0)
    vocabulary = "we we the… not if so, and like, cache. ship 42 … ? you know That's Friday,".split()
    for _ in range(300):
        words = chance.choices(vocabulary, k=chance.randint(1, 25))
        for way in ways(" ".join(chance.choice(("-", "")) + word for word in words)):
            said = iter(word.strip(",.?…").lower() for word in words)
            assert all(word.strip(",.?…").lower() in said for word in way.split())
