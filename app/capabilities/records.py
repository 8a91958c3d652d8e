"""Reads one record of capabilities/index.json."""

import re

from pydantic import Field

from autoclawd.app.capabilities import fields
from autoclawd.app.capabilities.fields import FileRecord, Items, Line, OrEmpty, Text, Words
from autoclawd.app.domain.capabilities import Capability, CapabilityStep, Triggers
from autoclawd.app.domain.skills import SkillSlot

# Inputs that need no declaring. Any other word in single braces may be the command's own, as in `jq '{name}'`.
_IMPLIED = re.compile(r"\{\{ ?([\w-]+) ?\}\}|\{(app|title|url|text)\}")


class _Triggers(FileRecord):
    apps: Words = ()
    url_patterns: Words = ()
    ocr_patterns: Words = ()
    keywords: Words = ()


class _Step(FileRecord):
    id: Line = ""
    name: Line = Field(min_length=1)
    description: Text = ""
    invocation: fields.OptionalText = None
    skill: fields.OptionalLine = None
    routine: fields.OptionalLine = None


class _Capability(FileRecord):
    slug: fields.Slug
    triggers: OrEmpty[_Triggers] = Field(default_factory=_Triggers)
    name: Line = Field(min_length=1)
    id: Line = ""
    description: Text = ""
    emoji: Line = ""
    category: Line = ""
    sub_workflows: Items[_Step] = ()
    inputs: fields.Slots = ()
    skills: Words = ()
    skill_path: Line = Field("", alias="skillMDPath")
    grants: fields.Grants = ()


def parse_capability(given: object) -> Capability:
    """Raises a `UserError` that names the fault."""
    record = _Capability.read(given)
    numbered = enumerate(record.sub_workflows, 1)
    steps = tuple(CapabilityStep(**vars(step) | {"id": step.id or str(number)}) for number, step in numbered)
    names = (name for step in steps for pair in _IMPLIED.findall(step.invocation or "") for name in pair if name)
    implied = {name: SkillSlot(name) for name in names if name != "context"}
    return Capability(
        **record.model_dump(include={"slug", "name", "description", "emoji", "category"}),
        id=record.id or record.slug,
        triggers=Triggers(**vars(record.triggers)),
        steps=steps,
        inputs=tuple((implied | {slot.name: slot for slot in record.inputs}).values()),
        skills=fields.unique((*record.skills, *(step.skill for step in steps))),
        own_skill=_folder_of(record.skill_path),
        grants=record.grants,
    )


def _folder_of(path: str) -> str | None:
    """Only the library is read: the path may be another machine's, or name any file on this one."""
    parts = [part for part in re.split(r"[/\\]", path) if part and part.casefold() != "skill.md"]
    return parts[-1] if parts else None
