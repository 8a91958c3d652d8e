"""What a call would do, in our own words: ids become the things that they name, and every argument is shown whole."""

import json
import unicodedata
from collections.abc import Mapping
from typing import Any

from autoclawd.app.domain.limits import checked_text
from autoclawd.app.registry import Registry

_UNSEEN = {"Cc", "Cf", "Zl", "Zp"}


def account_of(registry: Registry, name: str, arguments: Mapping[str, Any]) -> tuple[str, tuple[str, ...]]:
    """A title and its details. An id that names nothing is refused here, before the owner is troubled."""
    checked_text(json.dumps(arguments, ensure_ascii=False), "The request")
    action = registry.actions[name]
    details: list[str] = []
    for key, value in arguments.items():
        if key in action.about:
            details += registry.described(action, key, value)
        elif isinstance(value, dict):
            details += (f"{{{each}}}: {text}" for each, text in value.items())
        elif value is not None and key != "wait":
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            details.append(f"{key.replace('_', ' ').capitalize()}: {shown}")
    title = " ".join(action.description.split()).partition(". ")[0].removesuffix(".")
    return title, tuple(map(_visible, details))


def _visible(text: str) -> str:
    """One line, in which no character can hide, reorder the rest, or pass for another detail."""
    line = text.replace("\n", "↵")
    return "".join(ascii(each)[1:-1] if unicodedata.category(each) in _UNSEEN else each for each in line)
