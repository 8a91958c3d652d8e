"""Makes a spoken sentence fit to be read, by only taking things out, and judges how well it then reads."""

import re

from autoclawd.app.memory.topics import topic

_SMALL = "the|a|an|of|to|for|with|from|our|my|your|their|is|are|be|will|would|can|should|and|but|or|if|because|into"
_PAUSE = r"(?:…|\.\.\.)"
_OPENING = re.compile(
    r"^(?:(?:so|and|but|okay|ok|'kay|alright|all right|yeah|yep|oh|um|uh|anyways?|i mean)(?![\w'-])[\s,.…]*"
    r"|(?:well|right|yes|cool|great|like|you know|now|then)[,…]\s*)+",
    re.IGNORECASE,
)
_TRAILING = re.compile(r"(?:[\s,]+(?:and|but|so|or|um|uh|yeah|because|you know))*[\s,.…-]*$", re.IGNORECASE)
_ASIDE = re.compile(r",(?: (?:like|you know|i mean|yeah|well|basically|kind of|sort of|i guess|right),)+", re.I)
_RESTART = re.compile(rf"\b(\w[\w']*)(?: [\w']+,?){{0,5}}{_PAUSE} (?=\1\b)", re.IGNORECASE)
_HESITATION = re.compile(rf"\b({_SMALL})(?:,|{_PAUSE}) (?!(?:however|for example|of course|if|when)\b)", re.IGNORECASE)
_CAPITAL = re.compile(rf"(?<=[a-z,…] )(?=[A-Z][a-z])(?i:{_SMALL}|we|it|that|this|there|they|you|so|in|on|not|what)\b")
_CLAUSE = re.compile(
    rf"(?:,|{_PAUSE}) (?=(?i:so|and|but|then)\b,? (?:then |also )?(?:I|we|let|please|can|could|if|the)\b)"
    rf"|{_PAUSE} (?=[A-Z])|; | - "
)
_UNFINISHED = re.compile(rf"\b(?:{_SMALL}|just|that|about|like|we|i|it's|you're|which|so|what)[.…]*$", re.IGNORECASE)
_LEANING = re.compile(r"(?:which|because|'?cause|or|that|this|these|those|it|its|they|he|she|since|into|to)\b", re.I)
_HEDGE = re.compile(
    r"\b(?:i think|i guess|i mean|i feel|i don't know|maybe|kind of|sort of|stuff|whatever|like,|thank)", re.I
)


def without_edges(said: str) -> str:
    """Without the words that only take the floor or trail off."""
    core = _TRAILING.sub("", _OPENING.sub("", said.replace("’", "'")))
    stop = "" if not core or re.search(r"[.!?。！？][\"”')]?$", core) else "."
    return core[:1].upper() + core[1:] + stop


def clauses_of(text: str) -> list[str]:
    """Its parts that could each be a sentence. They are never empty."""
    return [clause for part in _CLAUSE.split(text) if (clause := tidied(part))] or [text]


def tidied(text: str) -> str:
    """Without false starts, asides, and the commas that a transcriber puts wherever a speaker hesitates."""
    text = _RESTART.sub("", _ASIDE.sub("", text))
    opening, *rest = re.split(f"{_PAUSE} ", text, maxsplit=1)
    if rest and not topic(opening) and not re.search(r"(?i)\b(?:not|no|never)\b|n't", opening) and rest[0][0].isupper():
        text = rest[0]
    text = _CAPITAL.sub(lambda word: word[0] if word[0] == "Will" else word[0].lower(), _HESITATION.sub(r"\1 ", text))
    return without_edges(re.sub(r"(?i)^(?:basically|also|sorry), ", "", without_edges(text)))


def flaws_in(text: str) -> float:
    """From 0, for a sentence that is fluent and stands alone."""
    words = text.lower().split()
    stumbles = len(re.findall(_PAUSE, text)) + len(_HEDGE.findall(text)) / 2
    runs = list(zip(words, words[1:], words[2:], strict=False))
    repeats = min(2, len(runs) - len(set(runs))) / 2
    edges = 2 * bool(_UNFINISHED.search(text)) + bool(_LEANING.match(text))
    return stumbles + repeats + edges + max(0, len(words) - 30) / 15
