"""Tells questions from other talk, by their wording."""

import re

from autoclawd.app.domain.intents import Intent

_LEAD_IN = r"\W*(?:(?:um|uh|oh|so|ok|okay|and|please)\b\W+)*"
_VERB = r"(?:['’]s|['’]re| (?:is|are|was|were|do|does|did|have|has|had|will))\b"
_SUBJECT = r"(?:i|we|you|he|she|it|they|the|this|that|if|about)\b"
# "Why does the build fail?" and "Can you fix it?" are left out: they ask for work.
_OPENINGS = (
    rf"(?:when|where){_VERB}",
    rf"(?:what|which|whose|how (?:much|many|long|often))(?: (?!{_SUBJECT})[^ ,]+){{0,3}}{_VERB}",
    "what happened|who[ '’]",
    "(?:why|how) (?:did|had|have) (?:i|we|you|he|she|they) ",
    "did |(?:have|had) (?:i|we|they) |has (?:any|some)(?:one|body) ",
    "(?:do you remember|do you recall|(?:can you )?(?:remind|tell) me (?:what|where|who|which|when (?:is|was))) ",
    "search (?:my |the )?(?:memory|notes|transcripts?) ",
)
_OF_MEMORY = re.compile(f"{_LEAD_IN}(?:{'|'.join(_OPENINGS)})", re.IGNORECASE)


def asks_memory(text: str) -> bool:
    """Of words that were said to AutoClawd: whether they want to be told something, rather than have it done."""
    return bool(_OF_MEMORY.match(text))


def intent_of(text: str) -> Intent:
    return Intent.MEMORY_QUESTION if asks_memory(text) else Intent.OTHER


def is_question(text: str) -> bool:
    """In any language. "What?" and "Right?" are too short to be worth an answer."""
    is_long_enough = len(text.split()) >= 3 or (len(text) >= 5 and text.endswith("？"))
    return is_long_enough and (text.rstrip().endswith(("?", "？", "؟")) or asks_memory(text))
