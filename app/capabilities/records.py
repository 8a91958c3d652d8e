"""Reads one record of capabilities/index.json."""

import re

from autoclawd.app.capabilities import fields
from autoclawd.app.domain.capabilities import Capability, CapabilityStep, Triggers
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.skills import SkillSlot, is_slug

_TRIGGERS = {"apps": "apps", "urlPatterns": "url_patterns", "ocrPatterns": "ocr_patterns", "keywords": "keywords"}
# Inputs that need no declaring. Any other word in single braces may be the command's own, as in `jq '{name}'`.
_IMPLIED = re.compile(r"\{\{ ?([\w-]+) ?\}\}|\{(app|title|url|text)\}")


def parse_capability(record: object) -> Capability:
    """Raises a `UserError` that names the fault."""
    if not isinstance(record, dict):
        raise UserError("It must be an object with named fields.")
    if not is_slug(slug := fields.line(record.get("slug"), "slug")):
        raise UserError("A capability needs a `slug` of letters, digits and dashes, such as `file-invoices`.")
    triggers = fields.mapping(record.get("triggers"), "triggers")
    if not (name := fields.line(record.get("name"), "name")):
        raise UserError("A capability needs a `name`.")
    given = fields.items(record.get("subWorkflows"), "subWorkflows")
    steps = tuple(_step(each, number) for number, each in enumerate(given, 1))
    skills = (*fields.lines(record.get("skills"), "skills"), *(step.skill for step in steps if step.skill))
    names = (name for step in steps for pair in _IMPLIED.findall(step.invocation or "") for name in pair if name)
    implied = {name: SkillSlot(name) for name in names if name != "context"}
    return Capability(
        id=fields.line(record.get("id"), "id") or slug,
        slug=slug,
        name=name,
        description=fields.text(record.get("description"), "description"),
        emoji=fields.line(record.get("emoji"), "emoji"),
        category=fields.line(record.get("category"), "category"),
        triggers=Triggers(**{ours: fields.lines(triggers.get(key), key) for key, ours in _TRIGGERS.items()}),
        steps=steps,
        inputs=tuple((implied | {slot.name: slot for slot in fields.slots(record.get("inputs"), "inputs")}).values()),
        skills=tuple(dict.fromkeys(skills)),
        own_skill=_folder_of(fields.line(record.get("skillMDPath"), "skillMDPath")),
        grants=fields.requests(record.get("grants")),
    )


def _step(given: object, number: int) -> CapabilityStep:
    step = fields.mapping(given, f"step {number} of subWorkflows")
    id, name, skill, routine = (fields.line(step.get(key), key) for key in ("id", "name", "skill", "routine"))
    if not name:
        raise UserError(f"Step {number} of `subWorkflows` needs a `name`.")
    return CapabilityStep(
        id=id or str(number),
        name=name,
        description=fields.text(step.get("description"), "description"),
        invocation=fields.text(step.get("invocation"), "invocation") or None,
        skill=skill or None,
        routine=routine or None,
    )


def _folder_of(path: str) -> str | None:
    """Only the library is read: the path may be another machine's, or name any file on this one."""
    parts = [part for part in re.split(r"[/\\]", path) if part and part.casefold() != "skill.md"]
    return parts[-1] if parts else None
