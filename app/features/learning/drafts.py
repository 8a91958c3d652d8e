"""Reads and checks what a build wrote. Only the fields that the owner is shown are taken from it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.capabilities.matching import matching
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.capabilities.skill_file import parse_skill
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.skills import Skill, is_slug
from autoclawd.app.domain.text import plain
from autoclawd.app.features.learning.values import CapabilityDraft, RecordedStep, RoutineChoice

MANIFEST = "manifest.json"
MOST_SKILLS = 12
MOST_SHORTFALLS = 10
SHORTFALL_CHARACTERS = 400
_SKILL = re.compile(r"skills/([^/]+)/SKILL\.md")
_FIELDS = ("slug", "name", "description", "emoji", "category", "triggers", "inputs", "grants")
_STEP_FIELDS = ("name", "description", "skill", "routine")


class FaultyDraft(UserError):
    """What a build wrote cannot be used, for all of these `faults`."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(" ".join(faults))
        self.faults = faults


def draft_of(files: Mapping[str, str], library: SkillLibrary, routines: Mapping[str, RoutineChoice]) -> CapabilityDraft:
    """Raises `FaultyDraft`, with every fault that can be told at once."""
    texts = skill_texts(files)
    faults = [
        f"{path} is neither {MANIFEST} nor skills/SLUG/SKILL.md. Remove it."
        for path in files
        if path != MANIFEST and not _SKILL.fullmatch(path)
    ]
    if len(texts) > MOST_SKILLS:
        faults.append(f"There may be at most {MOST_SKILLS} files named skills/SLUG/SKILL.md.")
    skills: dict[str, Skill] = {}
    for slug, text in texts.items():
        try:
            skills[slug] = _new_skill(slug, text, library)
        except UserError as error:
            faults.append(f"skills/{slug}/SKILL.md: {error}")
    try:
        capability = _new_capability(record_of(files), library)
        skills |= {slug: library.folders.get(slug) for slug in capability.skills if slug not in texts}
        used = _routines_of(capability, routines)
        cannot = _shortfalls(json.loads(files[MANIFEST].encode()).get("cannot") or [])
    except UserError as error:
        raise FaultyDraft([*faults, f"{MANIFEST}: {error}"]) from None
    if faults:
        raise FaultyDraft(faults)
    grants = dict.fromkeys(request for each in (capability, *skills.values()) for request in each.grants)
    return CapabilityDraft(capability=capability, grants=tuple(grants), skills=texts, routines=used, cannot=cannot)


def skill_texts(files: Mapping[str, str]) -> dict[str, str]:
    return {found[1]: text for path, text in files.items() if (found := _SKILL.fullmatch(path))}


def record_of(files: Mapping[str, str]) -> dict[str, Any]:
    """For capabilities/index.json."""
    try:
        manifest = json.loads(files[MANIFEST].encode())
    except KeyError:
        raise UserError("It is missing. Write it.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is not valid JSON: {error}.") from None
    parse_capability(manifest)
    steps = manifest.get("subWorkflows")
    if not (
        isinstance(steps, list)
        and steps
        and all(bool(step.get("skill")) != bool(step.get("routine")) for step in steps)
    ):
        raise UserError(
            "It needs a list of `subWorkflows`, each of which names a `skill` or a `routine`, and not both."
        )
    return {name: manifest[name] for name in _FIELDS if name in manifest} | {
        "subWorkflows": [
            {"id": str(number)} | {name: step[name] for name in _STEP_FIELDS if step.get(name)}
            for number, step in enumerate(steps, 1)
        ],
        "skills": list(skill_texts(files)),
    }


def trigger_faults(capability: Capability, steps: Sequence[RecordedStep]) -> list[str]:
    """Worth a second try but no refusal, since the owner may have changed the story, and can edit the triggers."""
    browsers = dict.fromkeys(
        step.app for step in steps if step.urls and matching(ScreenView(at=step.at, app=step.app), [capability])
    )
    faults = ["Its triggers name a browser as an app, so it would be offered on every page." for _ in browsers]
    views = (
        ScreenView(at=step.at, app=step.app, title=step.title, url=url, text=step.text)
        for step in steps
        for url in step.urls or (None,)
    )
    if not any(matching(view, [capability]) for view in views):
        faults.append(
            "Its triggers match no screen of the story (a match needs a score of 3), so it would never be offered."
        )
    return list(dict.fromkeys(faults))


def routine_faults(draft: CapabilityDraft, routines: Mapping[str, RoutineChoice]) -> list[str]:
    """Like those of triggers. An existing routine of the same web app may do the job instead."""
    covered = {each.webapp_id for each in draft.routines}
    return [
        f"No step uses the routine {each.id}, so the clicks that were recorded would not be replayed."
        for each in routines.values()
        if each.is_new and each.webapp_id not in covered
    ]


def _routines_of(capability: Capability, routines: Mapping[str, RoutineChoice]) -> tuple[RoutineChoice, ...]:
    """A new one is named after its step."""
    used: dict[str, RoutineChoice] = {}
    for step in capability.steps:
        if step.routine and step.routine not in routines:
            raise UserError(f"There is no routine {step.routine[:80]!r}. Name one of `routines`, or use a skill.")
        if step.routine:
            choice = routines[step.routine]
            used.setdefault(choice.id, replace(choice, name=step.name) if choice.is_new else choice)
    return tuple(used.values())


def _shortfalls(given: object) -> tuple[str, ...]:
    if not (isinstance(given, list) and len(given) <= MOST_SHORTFALLS and all(isinstance(it, str) for it in given)):
        raise UserError(f"`cannot` must be a list of at most {MOST_SHORTFALLS} sentences.")
    return tuple(filter(None, (plain(each)[:SHORTFALL_CHARACTERS] for each in given)))


def _new_skill(slug: str, text: str, library: SkillLibrary) -> Skill:
    if not is_slug(slug):
        raise UserError("Its folder needs a name of letters, digits and dashes.")
    if library.folders.has(slug):
        raise UserError("There is already a skill with that slug. Use that one, or choose another slug.")
    return parse_skill(slug, text)


def _new_capability(record: Mapping[str, Any], library: SkillLibrary) -> Capability:
    capability = parse_capability(record)
    if library.index.record(capability.slug):
        raise UserError(f"There is already a capability with the slug {capability.slug}. Choose another.")
    return capability
