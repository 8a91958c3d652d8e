"""Talk as a row of words, and how far a secret that begins at one of them reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import vocabulary

LONGEST_SECRET_WORDS = 80
_LONGEST_GLUE = 5
_CORRECTING = {"sorry", "no", "i", "mean", "um", "uh", "er"}
# A word, any punctuation that stands apart from it, and the end of its line.
_WORD = re.compile(r"([^\s\w]{0,20}\w\S*|[@#$%&*+])((?:[ \t]*[.,;:?!…–—-])*)([ \t]*(?:\n|\Z))?")
_OPENING = "\"'“‘«(`"
_CLOSING = "\"'”’»)`.,;:?!…-–—"
_NAME_IN_CODE = re.compile(
    r"[A-Z]+(_[A-Z]+)+|\$\{?[A-Z_]+\}?|<.*|\{.*|\\\[.*|[A-Za-z_][\w.]*[(\[].*|\w+(\.[a-z_]{2,})+"
)
_ORDINARY_NUMBER = re.compile(r"v?\d+(\.\d+)+|\$\d.*|\d+(%|x|k|s|ms|st|nd|rd|th|kb|mb|gb)|\d+-(bit|byte|char|digit).*")
_DESCRIBING_END = re.compile(r".{3,}(?<!e)ed|.{3,}([ai]ble|less|ous|ive|ful|ally|[cnstv]e?ly)")


@dataclass(frozen=True)
class SpokenWord:
    """`text` is in small letters and has no punctuation round it. `then` is the punctuation that follows."""

    text: str
    start: int
    end: int
    then: str
    is_quoted: bool
    is_capitalised: bool
    is_name_in_code: bool
    ends_line: bool

    @property
    def ends_sentence(self) -> bool:
        return self.ends_line or any(mark in self.then for mark in ".?!…")

    @property
    def ends_clause(self) -> bool:
        return self.ends_line or bool(self.then.strip("\"'”’"))

    @property
    def is_number(self) -> bool:
        return all(part.isdecimal() or part in vocabulary.NUMBERS for part in re.split("[-,]", self.text))

    @property
    def is_jumble(self) -> bool:
        """Letters with digits or signs among them, as no ordinary word has."""
        if self.is_number or self.is_name_in_code or self.text in vocabulary.SUBJECT_MATTER:
            return False
        is_mixed = re.search(r"\d|\w[@#$%&*!]+\w|^(\w-){3}", self.text) and not _ORDINARY_NUMBER.fullmatch(self.text)
        return bool(is_mixed) or self.text == REDACTED

    @property
    def is_spelling(self) -> bool:
        is_letter = len(self.text) == 1 and self.text not in "ai"
        return is_letter or self.is_number or self.is_jumble or self.text in vocabulary.SPELLING

    @property
    def is_grammar(self) -> bool:
        return self.text in vocabulary.GRAMMAR or self.text in vocabulary.FILLERS or self.is_name_in_code

    @property
    def is_description(self) -> bool:
        is_listed = self.text in vocabulary.DESCRIPTIONS or self.text in vocabulary.SUBJECT_MATTER
        return is_listed or bool(not self.is_jumble and _DESCRIBING_END.fullmatch(self.text))


def words_in(text: str, start: int) -> list[SpokenWord]:
    found: list[SpokenWord] = []
    for each in _WORD.finditer(text, start):
        unopened = each[1].lstrip(_OPENING)
        bare = unopened.rstrip(_CLOSING)
        begins = each.start() + len(each[1]) - len(unopened)
        found.append(
            SpokenWord(
                text=bare.casefold().replace("’", "'"),
                start=begins,
                end=begins + len(bare),
                then=unopened[len(bare) :] + each[2].strip(),
                is_quoted=unopened != each[1] and each[1][0] != "(",
                is_capitalised=bare.istitle(),
                is_name_in_code=bool(_NAME_IN_CODE.fullmatch(bare)) and not re.search(r"\d", bare),
                ends_line=each[3] is not None,
            )
        )
        if len(found) == LONGEST_SECRET_WORDS:
            break
    return found


def clause(words: Sequence[SpokenWord]) -> Sequence[SpokenWord]:
    """The first word, and those after it up to punctuation or a word that opens something else."""
    for count, word in enumerate(words, 1):
        if word.ends_clause or count == len(words):
            return words[:count]
        following = words[count]
        is_ordinary = (following.is_grammar or following.is_description) and not following.is_spelling
        if (word.is_jumble or word.text.isdecimal()) and is_ordinary:
            return words[:count]
        # The "in" of "let me in".
        if following.text in vocabulary.CLAUSE_OPENERS and not (
            following.text in ("in", "on") and following.ends_clause
        ):
            return words[:count]
    return words


def is_measure(words: Sequence[SpokenWord]) -> bool:
    """Whether they begin like "twelve characters" or "8 to 20 digits"."""
    for word in words:
        if not (word.is_number or word.text in ("to", "or", "plus")):
            return word is not words[0] and word.text in vocabulary.UNITS
        if word.ends_clause:
            break
    return False


def digits_in(words: Sequence[SpokenWord]) -> int:
    """Roughly how many digits the numbers at their start stand for."""
    count = 0
    for word in words:
        if not (word.is_number or word.is_jumble or word.text == "and"):
            break
        spoken = sum(1 + part.endswith(("ty", "teen")) for part in word.text.split("-") if part in vocabulary.NUMBERS)
        count += spoken + sum(map(str.isdecimal, word.text)) + 9 * (word.text == REDACTED)
    return count


def with_its_spelling(words: Sequence[SpokenWord], count: int) -> int:
    """So many words, and whatever goes on spelling them out, even after a pause."""
    while count < len(words):
        following = next((n for n, word in enumerate(words[count:], count) if _is_more_than_glue(word)), len(words))
        if following == len(words) or following - count > _LONGEST_GLUE or not _spells(words, count, following):
            break
        count = following + len(clause(words[following:]))
    return count


def _is_more_than_glue(word: SpokenWord) -> bool:
    return word.text not in vocabulary.GLUE


def _spells(words: Sequence[SpokenWord], count: int, place: int) -> bool:
    word = words[place]
    piece = clause(words[place:])
    if is_measure(words[place:]) or (words[place - 1].text in ("for", "of", "at", "in", "by") and word.is_number):
        # "at 3" is a time, but "followed by 3" and "for 0" in "O for 0" are spelling.
        return words[place - 2].text == "followed"
    if words[count - 1].ends_sentence and not (piece[-1].ends_clause or piece[-1].is_spelling):
        return False
    if any(each.is_grammar and each.text not in vocabulary.GLUE for each in piece):
        return False
    if word.is_spelling and (word.text not in vocabulary.SPELLING or len(piece) <= 2 or piece[1].is_spelling):
        return True
    # "as in Tango", and a phrase that is said a word or two at a time.
    is_example = place >= 2 and (words[place - 2].text, words[place - 1].text) == ("as", "in")
    is_next = all(each.text in _CORRECTING for each in words[count:place])
    is_fragment = is_next and len(piece) <= 3 and piece[-1].ends_clause
    return is_example or (is_fragment and not any(each.is_grammar or each.is_description for each in piece))
