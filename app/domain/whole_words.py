"""The pattern that finds a phrase as whole words, with its possessive and its plural."""

import re
import unicodedata
from itertools import pairwise

from autoclawd.app.domain.errors import UserError

# In scripts that put no spaces between words, a word may begin and end anywhere. Korean joins its particles on.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0010ffff"
# The vowel signs of these scripts are parts of words, although `\w` leaves them out.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_SOUTH_EAST_ASIAN = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
_LETTER = rf"(?:[^\W_]|[{_INDIC}{_SOUTH_EAST_ASIAN}])"
_SPACED_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{_INDIC}])"
_GAP = rf"(?:[^\w{_INDIC}{_SOUTH_EAST_ASIAN}]|_)"
# Accents, the points of Hebrew and Arabic, and characters that do not show.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u00ad\u200c\u200d\u2060\ufeff]")
_APOSTROPHES = re.compile("[’‘ʼ´]")
# Some signs make another word of it: .NET, #general, $500, C++, C#, 50%.
_WORD = re.compile(rf"(?:(?<!\S)[.#@$€£])?{_LETTER}+(?:'{_LETTER}+)*(?:\+\++|[+#%](?!\w))?")
_ENDINGS = frozenset("s t d m ll re ve".split())
_NOT_PLURALS = frozenset(
    """as is us his has was yes its this thus plus bus gas does goes news lens less unless hers ours yours theirs
    always perhaps besides sometimes series species canvas alias atlas bias chaos""".split()
)
_IRREGULAR = dict(
    pair.split("/")
    for pair in """child/children man/men woman/women person/people foot/feet tooth/teeth mouse/mice wife/wives
    knife/knives life/lives half/halves shelf/shelves thief/thieves wolf/wolves bus/buses gas/gases quiz/quizzes
    analysis/analyses crisis/crises diagnosis/diagnoses thesis/theses index/indices""".split()
)


def folded(text: str) -> str:
    """Without case or accents, and with one kind of apostrophe."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", _APOSTROPHES.sub("'", text)).casefold()
    return unicodedata.normalize("NFC", _IGNORED.sub("", apart))


def pattern_for(phrase: str) -> tuple[str, re.Pattern[str]]:
    """Both are for folded text. The first is in every match, and is far quicker to look for."""
    text = folded(phrase)
    if not (words := list(_WORD.finditer(text))):
        raise UserError("There is no letter or digit to match. Give a word or a phrase.")
    first, last = words[0][0], words[-1][0]
    parts = [_start(first)]
    for word, following in pairwise(words):
        parts += [_spelled(word[0]), _between(word[0], text[word.end() : following.start()], following[0])]
    forms = sorted(_forms(last))
    parts += [f"(?:{'|'.join(map(_spelled, forms))})", _end(last)]
    stem = first.partition("'")[0]
    while len(words) == 1 and not all(form.startswith(stem) for form in forms):
        stem = stem[:-1]
    return stem, re.compile("".join(parts))


def _is_unspaced(letter: str) -> bool:
    return bool(re.match(f"[{_UNSPACED}]", letter))


def _spelled(word: str) -> str:
    """O'Brien is also written OBrien, but "we'll" is never "well"."""
    head, *rest = word.split("'")
    return re.escape(head) + "".join(("'" if each in _ENDINGS else "'?") + re.escape(each) for each in rest)


def _forms(word: str) -> set[str]:
    if not (word.isascii() and word[-1].isalpha()) or len(word) == 1 or word.endswith("'s"):
        return {word}
    forms = {word, _IRREGULAR.get(word, word)}
    if not word.endswith("s"):
        forms.add(f"{word}s")
    if re.search(r"(?:...s|ss|x|z|ch|sh|..[^aeiou]o)$", word):
        forms.add(f"{word}es")
    if re.search(r"..[^aeiou]y$", word):
        forms.add(f"{word[:-1]}ies")
    return {form for form in forms if form == word or form not in _NOT_PLURALS}


def _between(word: str, gap: str, following: str) -> str:
    """ "Health check" is also "healthcheck", and "e-mail" "email". But "a long" is not "along", nor "4.5" "45"."""
    is_hyphenated = gap == "-" and not word[-1].isdigit()
    is_unspaced = _is_unspaced(word[-1]) or _is_unspaced(following[0])
    may_join = is_hyphenated or is_unspaced or min(len(word), len(following)) >= 3
    return _GAP + ("*" if may_join else "+")


def _start(word: str) -> str:
    if _is_unspaced(word[0]) or not re.match(_LETTER, word):
        return ""
    if word in _ENDINGS:
        return rf"(?<!{_SPACED_LETTER})(?<!\w')"
    within_number = r"(?<!\d[.,])" if word.isdigit() and len(word) <= 3 else ""
    return rf"(?<!{_SPACED_LETTER})(?<!\bo'){within_number}"


def _end(word: str) -> str:
    """ "Don" is in "Don's" and "Don'll", but not in "don't"."""
    if _is_unspaced(word[-1]):
        return ""
    if not re.match(_LETTER, word[-1]):
        return r"(?!\+)"
    guards = [_SPACED_LETTER, r"'ts?\b"]
    if re.fullmatch(r"\W?\d{1,3}", word):
        guards.append(r"[.,]\d")
    elif len(word) == 1:
        guards += [r"\+\+", r"[+#](?!\w)", r"'(?!(?:s|d|m|ll|ve)\b)\w"]
    return f"(?!{'|'.join(guards)})"
