"""Which routine "run ..." means. A replay acts on the real world, so a name that is only near will not do."""

import re
from collections.abc import Mapping

from autoclawd.app.domain.forgetting import letters

_ORDER = re.compile(r"(?i)\W*(?:please |(?:can|could|would) you )*(?:run|re-?play|play|start|do)\b(.+)", re.DOTALL)
_FILLERS = re.compile(r"(?i)\b(?:the|my|an?|routine|please|again|now)\b")


def _gist(words: str) -> str:
    return letters(_FILLERS.sub(" ", words.replace("&", " and ")))


def routine_meant(text: str, names: Mapping[str, str]) -> str | None:
    """`names` are by id, and an id is given."""
    order = _ORDER.fullmatch(text)
    found = [id for id, name in names.items() if order and _gist(order[1]) and _gist(order[1]) == _gist(name)]
    return found[0] if len(found) == 1 else None
