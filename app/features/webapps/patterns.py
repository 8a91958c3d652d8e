"""Messages and addresses without what changes from one time to the next: typed values, numbers, dates and names."""

import re
from collections.abc import Collection, Iterator
from enum import IntEnum
from urllib.parse import parse_qsl, unquote, urlsplit

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.domain.text import stem
from autoclawd.app.features.webapps.values.webapps import site_of

# In a pattern, one stands where a typed value was, and the other for a number, a date, a name or a quotation.
TYPED = "…"
VARYING = "#"
_QUOTED = r"""“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|"[^"]*"|‘[^’]*’|(?<!\w)'[^']*'(?!\w)"""
_DATE = r"(?:\w+,? )?(?:\w+ )?\d{1,2}\.? (?:de )?[^\W\d]+\.? (?:de )?\d{4}"
_LATELY = r"\b(?:just now|today|yesterday|tomorrow|[ap]\.?m\b\.?|noon|midnight|\w+(?: few)? \w+ (?:ago|from now))(?!\w)"
_NUMBERED = r"[A-Za-z0-9_./:@-]*[\d@][A-Za-z0-9_/@-]*(?:\.[A-Za-z0-9]+)*"
_VARIES = re.compile(f"{_QUOTED}|(?i:{_LATELY})|{_NUMBERED}")
_SINGULAR = {"were": "was", "are": "is", "have": "has", "an": "a"}
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


class AddressMatch(IntEnum):
    """Of two addresses. `NEAR` ones differ only in their last part or their query, as two records' may."""

    OTHER = 0
    NEAR = 1
    SAME = 2


def _spans(text: str, typed: Collection[str]) -> Iterator[tuple[int, int, str]]:
    for value in filter(None, map(_WORD.findall, typed)):
        # Its end may have been cut off.
        first, *rest = map(re.escape, value[:40])
        spelt = r"\W*".join([first, *rest])
        if not re.search(spelt, text, re.IGNORECASE) and len(rest) > 2:
            spelt = r"\W*".join([first, *rest[:2]]) + r".*?(?:…|\.\.\.|$)"
        for found in re.finditer(rf"(?<![a-z0-9]){spelt}(?![a-z0-9])", text, re.IGNORECASE):
            yield *found.span(), TYPED
    for found in (*re.finditer(_DATE, text), *_VARIES.finditer(text)):
        yield *found.span(), VARYING
    # Among words in lower case, a capital in mid-sentence begins a name, a month or a code.
    words = list(_WORD.finditer(text))
    if 2 * sum(word[0].islower() for word in words) >= sum(word[0].isalpha() for word in words) - 3:
        for word in words[1:]:
            begins_sentence = text[: word.start()].rstrip()[-1] in ".!?:"
            is_code = len(word[0]) > 1 and not word[0][1:].islower() and word[0].lower() != word[0]
            if any(each[0].islower() for each in words) and (is_code or (word[0].istitle() and not begins_sentence)):
                yield *word.span(), VARYING


def _words(text: str, typed: Collection[str]) -> list[tuple[re.Match[str], str]]:
    """Each with the mark that stands for it, if it varies."""
    spans = list(_spans(text, typed))
    return [
        (word, next((mark for start, end, mark in spans if start <= word.start() < end), ""))
        for word in _WORD.finditer(text)
    ]


def message_pattern(text: str, typed: Collection[str]) -> str:
    text = text.replace(TYPED, "...").replace(VARYING, "")
    starts = {start for start, _, mark in _spans(text, typed) if mark == TYPED}
    for word, mark in reversed(_words(text, typed)):
        shown = VARYING if mark and word.start() not in starts else mark or word[0]
        text = text[: word.start()] + shown + text[word.end() :]
    return re.sub(rf"([{TYPED}{VARYING}])(?:[^\w“”{TYPED}]*{VARYING})+", r"\1", text)


def has_words(pattern: str) -> bool:
    return bool(_WORD.search(pattern))


def fits(pattern: str, text: str, typed: Collection[str]) -> bool:
    """Every word that does not vary has to be the same, or "was not saved" would pass for "was saved"."""
    words = [(_root(word[0]), mark) for word, mark in _words(text, typed)]

    def past_varying(places: set[int]) -> set[int]:
        for place, (_, mark) in enumerate(words):
            places |= {place + 1} if mark and place in places else set()
        return places

    def is_apart(place: int) -> bool:
        return not any(mark for _, mark in words[max(place - 1, 0) : place + 2])

    places = past_varying({0})
    tokens = re.findall(f"{TYPED}|{_WORD.pattern}", pattern)
    for index, token in enumerate(tokens):
        if token == TYPED:
            # What was typed in teaching may have been a word of the message itself, if no value stands here now.
            is_repeated = tokens[max(index - 1, 0) : index + 2].count(TYPED) > 1
            places |= {place + 1 for place in places if place < len(words) and (is_repeated or is_apart(place))}
        else:
            places = {place + 1 for place in places if place < len(words) and words[place][0] == _root(token)}
        places = past_varying(places)
    return len(words) in places


def _root(word: str) -> str:
    """Counts change plurals. Tenses stay apart, since "saving" is not "saved"."""
    word = _SINGULAR.get(word.casefold(), word.casefold())
    return re.sub("ies$", "y", word) if word.endswith(("ies", "ing", "ed")) else stem(word)


def address_pattern(url: str, typed: Collection[str]) -> str:
    def part(text: str) -> str:
        spelt = letters(unquote(text))
        values = [each for each in map(letters, typed) if each]
        is_typed = any(spelt == each or (min(len(each), len(spelt)) > 3 and spelt.startswith(each)) for each in values)
        is_id = re.search(r"\d", text) or len(re.findall("[a-z][A-Z]", text)) > 1 or len(text) > 40
        return "*" if is_id or is_typed else text

    parts = urlsplit(url)
    route, _, route_query = parts.fragment.partition("?") if "/" in parts.fragment else ("", "", "")
    path = [part(each) for each in f"{parts.path}/{route}".split("/") if each]
    pairs = sorted(parse_qsl(f"{parts.query}&{route_query}", keep_blank_values=True))
    query = "&".join(f"{part(name)}={part(value) if value.isalnum() else '*'}" for name, value in pairs)
    return f"{site_of(url)}/{'/'.join(path)}" + (f"?{query}" if query else "")


def likeness(pattern: str, url: str, typed: Collection[str]) -> AddressMatch:
    (path, query), (own_path, own_query) = (_parts(each) for each in (pattern, address_pattern(url, typed)))
    plain_path, plain_query = _parts(address_pattern(url, ()))
    if len(path) != len(own_path) or path[:3] != own_path[:3]:
        return AddressMatch.OTHER
    # An input may happen to be a word of the address itself.
    differing = [place for place, each in enumerate(path) if each not in (own_path[place], plain_path[place])]
    if any(place < len(path) - 1 and path[place] != "*" for place in differing):
        return AddressMatch.OTHER
    return AddressMatch.SAME if not differing and query in (own_query, plain_query) else AddressMatch.NEAR


def _parts(pattern: str) -> tuple[list[str], str]:
    path, _, query = pattern.partition("?")
    return path.split("/"), query
