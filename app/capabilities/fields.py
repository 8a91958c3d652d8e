"""The types of field that a SKILL.md and the records of an index share, as people write them."""

from collections.abc import Iterable
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, PlainValidator, ValidationError
from pydantic.alias_generators import to_camel

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import WEB, Access, AccessRequest
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.recipients import recipient
from autoclawd.app.domain.skills import SkillSlot, is_slug
from autoclawd.app.domain.text import plain

T = TypeVar("T")
MOST_ITEMS = 200
_KINDS = [each.value for each in Access if each not in (Access.SHELL, Access.REGISTRIES, Access.LOCALHOST)]
_CAUSES = {
    "missing": "is missing",
    "too_short": "is empty",
    "string_too_short": "is empty",
    "too_long": f"is over the limit of {MOST_ITEMS} items",
    "model_type": "must be an object with named fields",
    "dict_type": "must be an object with named fields",
}


class FileRecord(BaseModel, alias_generator=to_camel, frozen=True, defer_build=True):
    """The fields that we know in an object that a person wrote. Any others are passed over."""

    @classmethod
    def read(cls, given: object) -> Self:
        """Raises a `UserError` that names the first fault and its place."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
        places = (f"item {each + 1}" if isinstance(each, int) else f"`{each[:40]}`" for each in reversed(fault["loc"]))
        place = " of ".join(places) or "it"
        cause = _CAUSES.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        raise UserError(f"{place[0].upper()}{place[1:]} {cause}.")


def _as_text(value: object) -> str:
    if not isinstance(value, str | int | float | None):
        raise ValueError("must be text")
    text = "" if value is None else str(value)
    if len(text) > TEXT_CHARACTERS:
        raise ValueError(f"is over the limit of {TEXT_CHARACTERS:,} characters")
    # JSON and YAML can both spell half of a character, or a NUL, which nothing can store or show.
    return text.encode(errors="replace").decode().replace("\0", "").strip()


def as_line(value: object) -> str:
    return plain(_as_text(value))


def as_list(value: object) -> list[Any]:
    """One item may stand for a list of one."""
    if not isinstance(value, list):
        return [value] if value else []
    if len(value) > MOST_ITEMS:
        raise ValueError(f"is over the limit of {MOST_ITEMS} items")
    return value


def unique(items: Iterable[T | None]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def _as_slug(value: object) -> str:
    if not is_slug(slug := as_line(value)):
        raise ValueError("must be letters, digits and dashes, such as `file-invoices`")
    return slug


Text = Annotated[str, BeforeValidator(_as_text)]
Line = Annotated[str, BeforeValidator(as_line)]
OptionalText = Annotated[str | None, BeforeValidator(lambda value: _as_text(value) or None)]
OptionalLine = Annotated[str | None, BeforeValidator(lambda value: as_line(value) or None)]
Slug = Annotated[str, BeforeValidator(_as_slug)]
Items = Annotated[tuple[T, ...], BeforeValidator(as_list)]
Words = Annotated[Items[Line], AfterValidator(unique)]
OrEmpty = Annotated[T, BeforeValidator(lambda value: value or {})]


class _Slot(FileRecord):
    name: Line
    description: Line = ""
    required: Text = ""
    default: OptionalText = None


def _as_slots(value: object) -> tuple[SkillSlot, ...]:
    """From a list of names, a list of objects with a `name`, or names with a description or an object each."""
    pairs: list[Any] = []
    for item in as_list(value):
        if not isinstance(item, dict):
            pairs.append((item, None))
        elif isinstance(item.get("name"), str) and item is not value:
            pairs.append((item["name"], item))
        else:
            pairs += as_list(list(item.items()))
    return tuple({slot.name: slot for name, about in pairs if (slot := _as_slot(name, about)).name}.values())


def _as_slot(name: object, about: object) -> SkillSlot:
    details = about if isinstance(about, dict) else {"description": about}
    words = {key: value for key, value in details.items() if not isinstance(value, dict | list)}
    slot = _Slot.model_validate(words | {"name": name})
    is_required = slot.required.lower() in ("true", "yes") and slot.default is None
    return SkillSlot(slot.name, slot.description, is_required, slot.default)


class _Grant(FileRecord):
    access: Line = ""
    target: Line = ""


def _as_grants(value: object) -> tuple[AccessRequest, ...]:
    """From a list of `{access, target}`, or from targets by their kind of access."""
    if not isinstance(value, dict):
        return unique(map(_as_request, as_list(value)))
    pairs = ((kind, target) for kind in value for target in unique(map(as_line, as_list(value[kind]))))
    return unique(_as_request({"access": kind, "target": target}) for kind, target in pairs if target != "false")


def _as_request(given: object) -> AccessRequest:
    grant = _Grant.model_validate(given)
    if (access := grant.access.removesuffix("s")) not in _KINDS:
        raise ValueError(f"has the access {grant.access[:40]!r}. Use one of: {', '.join(_KINDS)}")
    if access == Access.SEARCH:
        return AccessRequest(Access.SEARCH, WEB)
    if not grant.target:
        raise ValueError(f"asks for {access} with no `target`")
    return AccessRequest(Access(access), recipient(grant.target) if access == Access.WHATSAPP else grant.target)


Slots = Annotated[tuple[SkillSlot, ...], PlainValidator(_as_slots)]
Grants = Annotated[tuple[AccessRequest, ...], PlainValidator(_as_grants)]
