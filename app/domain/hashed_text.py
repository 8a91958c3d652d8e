"""The text that a stored hash is made from. It is a stored format, so renaming a class must not change it."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum

_STORED_NAMES = {
    "AccessRequest": "Request",
    "CapabilityStep": "Step",
    "QuestionOption": "Option",
    "RunQuestion": "Question",
    "SkillSlot": "Slot",
    "TaskStatus": "Status",
    "WaitReason": "Need",
}


def hashed_text(value: object, spell: Callable[[object], str] = repr) -> str:
    """As `spell` gives it, with the names under which its classes are stored."""
    name = _STORED_NAMES.get(type(value).__name__, type(value).__name__)
    if isinstance(value, Enum):
        return f"<{name}.{value.name}: {spell(value.value)}>"
    if is_dataclass(value):
        shown = (f"{each.name}={hashed_text(getattr(value, each.name), spell)}" for each in fields(value) if each.repr)
        return f"{name}({', '.join(shown)})"
    if not isinstance(value, list | tuple):
        return spell(value)
    items = ", ".join(hashed_text(each, spell) for each in value)
    if isinstance(value, list):
        return f"[{items}]"
    return f"({items},)" if len(value) == 1 else f"({items})"
