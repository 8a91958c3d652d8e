"""Whether the words at a place are a secret, and where it ends."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import vocabulary
from autoclawd.app.domain.spoken_secrets.words import (
    SpokenWord,
    clause,
    digits_in,
    is_measure,
    with_its_spelling,
    words_in,
)

Span = tuple[int, int]


class SecretShape(Enum):
    """What a kind of secret can look like."""

    WORDS = auto()
    SENTENCE = auto()
    DIGITS = auto()
    JUMBLE = auto()


_SPELLED = re.compile(r"[^.?!\n]{0,60}?\b(?P<mark>(?:all )?(?:as )?one word|no spaces|with a capital)", re.IGNORECASE)
# "The password is just one word" describes it.
_NO_START = {"just", "only", "one", "a", "not", "stored", "sent", "saved", "written", "usually"}


def without_fillers(words: Sequence[SpokenWord]) -> Sequence[SpokenWord]:
    while words[1:] and words[0].text in vocabulary.FILLERS and not (words[0].is_number and words[1].is_number):
        words = words[1:]
    return words


def secret_at(text: str, start: int, shape: SecretShape, *, may_be_words: bool, must_end: bool) -> Span | None:
    """With `must_end` the cue is a weak one, so plain words count only if they are few and nothing follows."""
    words = without_fillers(words_in(text, start))
    if not words or is_measure(words):
        return None
    count = len(clause(words))
    is_worded = may_be_words and shape in (SecretShape.WORDS, SecretShape.SENTENCE)
    spelled = _SPELLED.match(text, words[0].end) if is_worded and not must_end else None
    if _is_code(words, shape):
        pass
    elif is_worded and words[0].is_quoted and not words[0].is_name_in_code:
        count = next((n for n, word in enumerate(words[:12], 1) if re.search("[\"'”’»`]", word.then)), count)
    elif is_worded and not must_end and len(words) > 2 and all(word.is_capitalised for word in words[:3]):
        count = next(
            (n for n, word in enumerate(words) if not word.is_capitalised or (n and words[n - 1].ends_clause)),
            len(words),
        )
    elif spelled and not (words[0].is_grammar and "capital" in spelled["mark"]) and words[0].text not in _NO_START:
        count = max(1, sum(word.end <= spelled.start("mark") for word in words))
    elif not (is_worded and _is_worded(words, must_end=must_end)):
        return None
    elif shape is SecretShape.SENTENCE:
        count = next((n for n, word in enumerate(words, 1) if word.ends_sentence), len(words))
    last = words[with_its_spelling(words, count) - 1]
    return words[0].start, last.end + (last.then.startswith("!") and last.is_spelling)


def _is_code(words: Sequence[SpokenWord], shape: SecretShape) -> bool:
    """Whether digits, signs or spelling show it for what it is."""
    first = words[0]
    if shape is SecretShape.DIGITS:
        return first.text != "and" and digits_in(words) >= 3
    is_letter = first.text in ("a", "i") and len(words) > 1 and words[1].is_spelling and not words[1].is_number
    if first.is_grammar and not (is_letter or first.is_number) and first.text not in ("i", "my"):
        return False
    said = words[: with_its_spelling(words, len(clause(words)))]
    lead = next((n for n, word in enumerate(said) if word.is_spelling), None)
    if (
        lead is None
        or is_measure(words[lead:])
        or first.text in vocabulary.SUBJECT_MATTER - vocabulary.SPELLING - {"test"}
    ):
        return False
    marks = [word for word in said if word.is_spelling]
    if shape is SecretShape.JUMBLE:
        size = sum(len(word.text) if word.is_jumble or word.text.isdecimal() else 2 for word in marks)
        is_marked = any(word.is_jumble or word.is_number for word in marks) or len(marks) >= 4
        return (
            lead <= 2 and not any(word.is_grammar for word in said[:lead]) and is_marked and size >= 4 + 2 * (lead == 0)
        )
    if first.text.endswith("ed") and first.is_description and not (lead == 1 and said[1].is_number):
        return False
    if first.is_grammar and lead > 0 and not is_letter:
        return said[-1].is_number or said[-1].is_jumble
    is_plain_start = not any(word.is_grammar for word in said[1:lead])
    is_marked = any(word.is_jumble or word.text.isdecimal() for word in marks) or len(marks) >= 2
    return (
        lead <= 4 and is_plain_start and is_marked and (len(said) > 1 or len(first.text) > 2 or first.text == REDACTED)
    )


def _is_worded(rest: Sequence[SpokenWord], *, must_end: bool) -> bool:
    """Plain words, as in "correct horse", that are no description, as "correct" or "hashed with bcrypt" are."""
    words = clause(rest)
    first = words[0]
    if " ".join(word.text for word in words) in ("let me in", "change me"):
        return True
    if first.is_grammar or (first.is_number and len(words) < 2) or not first.text[0].isalpha():
        return False
    if must_end:
        has_ended = words[-1].ends_clause or (len(words) == 1 and [word.text for word in rest[1:2]] == ["and"])
        is_whole = len(words) <= 4 and has_ended and not any(word.is_grammar for word in words)
        is_described = first.is_description and not (len(words) > 2 and not any(w.is_description for w in words[1:]))
        return is_whole and not is_described and not words[-1].is_description
    if len(words) == 1:
        return not (first.is_description or (first.text.endswith(("ing", "ly")) and not first.ends_clause))
    if words[1].is_grammar:
        return not (first.is_description or first.text.endswith(("ing", "ly")))
    if first.is_description:
        return not (
            first.text.endswith(("ed", "ly"))
            or words[1].is_description
            or (len(words) == 2 and words[1].text.endswith("s"))
        )
    return not (first.text.endswith("ly") and words[1].is_description)
