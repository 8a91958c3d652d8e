"""Takes fillers and stumbles out of English speech. The raw text is stored first, and stays.

A stumble that is left costs little, and a name that is halved costs a lot, so anything in doubt stays.
"""

import re

from autoclawd.app.domain.text import plain

_FILLER = re.compile(
    r"(,\s*)?(?<![\w'’/.-])(?P<word>[Uu]+[hm]+|[Ee]rm*|[Hh]m+|[Mm]m+h*m*|[Aa]h+m*)(?![\w'’/-]|\.\w)(,|\.{3}|…)?"
)
# Within a sentence, "I mean" corrects what came before it.
_ASIDE = re.compile(r"(?:^i mean|(?:^|,\s*)(?:you know|like|sort of|kind of)),", re.IGNORECASE)
_REPEAT = re.compile(
    r"(?<![\w'’./-])((?:[^\W\d_][^\W\d]*(?:['’]\w+)? ){0,3}[^\W\d_]+(?:['’]\w+)?)(?:[,-]? \1(?![\w'’/-]|\.\w))+", re.I
)
# People stumble on the small words. "Had had", "that that" and "log in in the morning" are meant.
_STUMBLED_ON = frozenset(
    "a an the i we you he she it they me my our your their this these those there to of for with at from by and but "
    "or if because when what which who how why where can could should would will have has do does did are was were "
    "be just not let let's need maybe then please".split()
)
_LETTER = re.compile(r"(?:^|[ ,])[^\W\d_][,.]?$")
# Each holds only words that the other languages do not have. In those, "um" and "er" are words.
_ENGLISH = frozenset(
    "the and you it it's that that's this they there with what which need should would could have can yeah think "
    "know like about not but are be our your my if when from one well right i'm i'll we'll we're don't let's".split()
)
_NOT_ENGLISH = frozenset(
    "der das und ist nicht ich wir sie ein eine einen uhr zu für auf sich auch noch aber dem ihm "
    "het een niet zijn ik det ikke jeg og não uma que você é".split()
)


def clean(raw: str, language: str | None = None) -> str:
    text = plain(raw)
    if not _is_english(text, language):
        return text
    cleaned = _REPEAT.sub(_once, " ".join(_ASIDE.sub(" ", _FILLER.sub(_without_filler, text)).split()))
    if cleaned == text:
        return text
    cleaned = re.sub(r"([.!?]) [.,]", r"\1", cleaned)
    cleaned = re.sub(r" ([,.!?])(?= |$)", r"\1", cleaned).lstrip(",.!? ")
    return cleaned[:1].upper() + cleaned[1:] if text[0].isupper() else cleaned


def _is_english(text: str, language: str | None) -> bool:
    words = set(re.findall(r"[\w']+", text.lower().replace("’", "'")))
    if words & _NOT_ENGLISH or language not in ("en", None):
        return False
    return language == "en" or bool(words & _ENGLISH) or len(words & _STUMBLED_ON) > 1


def _without_filler(filler: re.Match[str]) -> str:
    word = filler["word"]
    before = filler.string[: filler.start("word")].rstrip()[-6:]
    is_a_unit = word in ("mm", "um", "Ah") and before[-1:].isdigit()
    # "Dr. Um", and "call Ah Ming"
    is_a_name = word.istitle() and bool(re.search(r"(\w|\b(Mr|Mrs|Ms|Dr)\.)$", before))
    return filler[0] if is_a_unit or is_a_name else " "


def _once(repeat: re.Match[str]) -> str:
    words = repeat[1].lower().replace("’", "'").split()
    if not any(word.partition("'")[0] in _STUMBLED_ON for word in words):
        return repeat[0]
    again = repeat[0][len(repeat[1]) :].lstrip(",- ")
    is_a_name = again[0].isupper() and words[0].partition("'")[0] != "i" and len(words) == 1
    before, after = repeat.string[: repeat.start()].rstrip()[-4:], repeat.string[repeat.end() :].lstrip(", ")[:2]
    is_beside_a_letter = _LETTER.search(before) or re.fullmatch(r"[^\W\d_]\W?", after)
    is_spelled = all(len(word) == 1 for word in words) and is_beside_a_letter
    return repeat[0] if is_a_name or is_spelled else repeat[1]
