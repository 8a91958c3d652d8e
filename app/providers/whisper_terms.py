"""Terms of software work, which Whisper takes for everyday words that sound the same."""

import re
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz import fuzz

from autoclawd.resources import prompt

TERMS = prompt("speech_terms").strip()
ALIKE_PERCENT = 75
# A term wins over the words that Whisper wrote unless it finds them this much likelier, in log-probability.
TERM_BONUS = 2.5

_EACH = TERMS.split(", ")
_AFTER_A_TERM = re.compile(rf"\b(?:{'|'.join(map(re.escape, _EACH))})(?=([ -](\w+)[ -](\w+)))", re.IGNORECASE)


def with_general_terms(phrases: Sequence[str], likelihood: Callable[[str], float]) -> list[str]:
    """Where a term fits the sound about as well as what was written, the term is taken.

    The terms are not in every prompt, where they cost other talk a word in sixty.
    """
    chosen = list(phrases)
    for place, written in enumerate(phrases):
        for text in _respellings(written):
            changed = [*chosen[:place], text, *chosen[place + 1 :]]
            if likelihood("".join(changed)) > likelihood("".join(chosen)) - TERM_BONUS:
                chosen = changed
                break
    return chosen


def _respellings(text: str) -> Iterator[str]:
    """The text with two words read as one term. Only straight after another term: "a case in point" is just that."""
    for found in _AFTER_A_TERM.finditer(text):
        pair = (found[2] + found[3]).casefold()
        for term in _EACH:
            is_written = set(term.casefold().split()) & {found[2].casefold(), found[3].casefold()}
            if not is_written and fuzz.ratio(pair, term.casefold()) >= ALIKE_PERCENT:
                yield f"{text[: found.start(1)]} {term}{text[found.end(1) :]}"
