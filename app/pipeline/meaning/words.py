"""A sentence's words, without the case, punctuation and spellings in which transcribers differ."""

import re
from dataclasses import dataclass

MOST_WORDS = 60
_MOST_CHARACTERS = 600
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_SPELLINGS = {"ok": "okay", "kay": "okay", "cannot": "can't", "dont": "don't", "whats": "what's"}
_HESITATIONS = frozenset(("um", "uh", "erm", "mm"))
_FUNCTION_WORDS = frozenset(
    """a about actually after again all also am an and any are as at be because been before but by can could did do
    does for from get go going got had has have he her here him his how i if in into is it its just know let like
    maybe me mean might must my need needs no not now of off oh okay on one or our out please probably really right
    she should so some somebody someone that the their them then there these they thing things think this those to
    too up us very want was we well were what when which who will with would yeah yes you your""".split()
)


@dataclass(frozen=True)
class SentenceWord:
    """A word as the model reads it, and where it stands in the sentence."""

    text: str
    start: int
    end: int


def words_of(sentence: str) -> list[SentenceWord]:
    found = []
    for match in _WORD.finditer(sentence[:_MOST_CHARACTERS]):
        text = match[0].lower().replace("’", "'")
        if text not in _HESITATIONS:
            found.append(SentenceWord(_SPELLINGS.get(text, text), *match.span()))
    return found[:MOST_WORDS]


def spoken(sentence: str) -> str:
    return " ".join(word.text for word in words_of(sentence))


def is_content(word: str) -> bool:
    return len(word) > 1 and word.partition("'")[0] not in _FUNCTION_WORDS and not word.endswith("n't")
