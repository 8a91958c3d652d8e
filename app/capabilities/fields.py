"""Reads the fields that a SKILL.md and a record of the index share, as people write them."""

from collections.abc import Mapping
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import WEB, Access, AccessRequest
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.recipients import recipient
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.domain.text import plain

MOST_ITEMS = 200
_KINDS = [each.value for each in Access if each not in (Access.SHELL, Access.REGISTRIES)]


def text(value: object, field: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str | int | float):
        raise UserError(f"`{field}` must be text.")
    if len(words := str(value)) > TEXT_CHARACTERS:
        raise UserError(f"`{field}` is over the limit of {TEXT_CHARACTERS:,} characters.")
    # JSON and YAML can both spell half of a character, or a NUL, which nothing can store or show.
    return words.encode(errors="replace").decode().replace("\0", "").strip()


def line(value: object, field: str) -> str:
    return plain(text(value, field))


def mapping(value: object, field: str) -> Mapping[str, Any]:
    if value and not isinstance(value, dict):
        raise UserError(f"`{field}` must be an object with named fields.")
    return value if isinstance(value, dict) else {}


def items(value: object, field: str) -> list[Any]:
    """One item may stand for a list of one."""
    found = value if isinstance(value, list) else [value] if value else []
    if len(found) > MOST_ITEMS:
        raise UserError(f"`{field}` is over the limit of {MOST_ITEMS} items.")
    return found


def lines(value: object, field: str) -> tuple[str, ...]:
    if any(isinstance(each, dict | list) for each in items(value, field)):
        raise UserError(f"`{field}` must be a list of words.")
    return tuple(dict.fromkeys(filter(None, (line(each, field) for each in items(value, field)))))


def slots(value: object, field: str) -> tuple[SkillSlot, ...]:
    """From a list of names, a list of objects with a `name`, or names with a description or an object each."""
    found: dict[str, SkillSlot] = {}
    for item in items(value, field):
        if not isinstance(item, dict):
            pairs: list[Any] = [(item, None)]
        elif isinstance(item.get("name"), str) and item is not value:
            pairs = [(item["name"], item)]
        else:
            pairs = items(list(item.items()), field)
        found |= {slot.name: slot for name, about in pairs if (slot := _slot(name, about, field)).name}
    return tuple(found.values())


def _slot(name: object, about: object, field: str) -> SkillSlot:
    details = about if isinstance(about, dict) else {"description": about}
    words = {key: value for key, value in details.items() if not isinstance(value, dict | list)}
    default = text(words.get("default"), field) or None
    is_required = text(words.get("required"), field).lower() in ("true", "yes") and default is None
    return SkillSlot(line(name, field), line(words.get("description"), field), is_required, default)


def requests(value: object) -> tuple[AccessRequest, ...]:
    """From a list of `{access, target}`, or from targets by their kind of access."""
    if isinstance(value, dict):
        pairs = [(kind, target) for kind in value for target in lines(value[kind], "grants") if target != "false"]
    else:
        given = [mapping(each, "grants") for each in items(value, "grants")]
        pairs = [(each.get("access"), line(each.get("target"), "grants")) for each in given]
    return tuple(dict.fromkeys(_request(line(kind, "grants"), target) for kind, target in pairs))


def _request(kind: str, target: str) -> AccessRequest:
    if (access := kind.removesuffix("s")) not in _KINDS:
        raise UserError(f"`grants` has the access {kind[:40]!r}. Use one of: {', '.join(_KINDS)}.")
    if access == Access.SEARCH:
        return AccessRequest(Access.SEARCH, WEB)
    if not target:
        raise UserError(f"`grants` asks for {access} with no `target`.")
    return AccessRequest(Access(access), recipient(target) if access == Access.WHATSAPP else target)
