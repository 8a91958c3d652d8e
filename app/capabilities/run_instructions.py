"""What a run is told of its skill or capability. Inputs and the screen go in only as JSON strings."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from string import Template

from autoclawd import resources
from autoclawd.app.capabilities.invocations import as_command
from autoclawd.app.capabilities.library import recipe_of
from autoclawd.app.capabilities.skill_file import split
from autoclawd.app.capabilities.skill_folders import MAIN, contents_of, skill_of
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipes import RecipeInputs, RunInstructions
from autoclawd.app.domain.skill_packages import SkillEnvironment
from autoclawd.app.domain.skills import Skill, SkillSlot
from autoclawd.app.storage.home import write_files
from autoclawd.app.tasks.variables import CONTEXT, input_variable, screen_variable

SCREEN_FIELDS = ("app", "title", "url", "text")
_BASE_DIR = re.compile(r"\{baseDir\}|\$\{?(CLAUDE_)?SKILL_DIR\b\}?")
_WITHHELD = "Withheld, since it would run a value as code. Write a command that takes the value as an argument."


def run_instructions_for(
    chosen: Skill | Capability,
    skills: Sequence[Skill],
    given: RecipeInputs,
    environment_of: Callable[[str], SkillEnvironment | None],
    folder: Path,
) -> RunInstructions:
    """The skills' files are written into `folder`."""
    slots = list({slot.name: slot for each in (*skills, chosen) for slot in each.inputs}.values())
    names = _placeholders(slots, given)
    described = {
        "name": chosen.name,
        "description": chosen.description,
        "steps": [
            _filled(asdict(step) | {"id": None, "invocation": _command(step.invocation, names)})
            for step in (chosen.steps if isinstance(chosen, Capability) else ())
        ],
        "granted": [each.phrase for each in chosen.grants],
    }
    values = {
        "inputs": [_input(slot, given, names) for slot in _with_undeclared(slots, given)],
        "screen": dict(given.screen),
        "earlier_results": given.earlier_results,
    }
    prompt = Template(resources.prompt("run_recipe")).substitute(recipe=_json(described), given=_json(values))
    prompt += "".join(lay_out_skill(skill, environment_of(skill.slug), names, folder) for skill in skills)
    return RunInstructions(recipe=recipe_of(chosen), prompt=prompt)


def lay_out_skill(skill: Skill, environment: SkillEnvironment | None, names: Mapping[str, str], folder: Path) -> str:
    """Writes its files under `folder`, and gives the words that tell a run of it."""
    assert skill.folder
    contents = contents_of(skill.folder)
    if skill_of(skill.slug, contents).digest != skill.digest:
        raise UserError(f"The skill {skill.slug} changed as the run began. Retry it.")
    place = folder / skill.slug
    write_files(place, contents)
    if environment and environment.node_modules:
        # An `import` ignores NODE_PATH, and looks only in the folders above its script. Windows may refuse a link.
        with suppress(OSError):
            (place / "node_modules").symlink_to(environment.node_modules, target_is_directory=True)
    return _told(skill, environment, split(contents[MAIN].decode("utf-8-sig"))[1], names, place)


def _placeholders(slots: Sequence[SkillSlot], given: RecipeInputs) -> dict[str, str]:
    """An input that was not given is the screen's, if it has the name of something that the screen showed."""
    seen = {name: screen_variable(name) for name in given.screen}
    named = {slot.name: seen.get(slot.name, input_variable(slot.name)) for slot in slots}
    return {
        "ARGUMENTS": CONTEXT,
        "context": CONTEXT,
        **{f"screen.{name}": screen_variable(name) for name in SCREEN_FIELDS},
        **seen,
        **named,
        **{name: input_variable(name) for name in given.inputs},
    }


def _with_undeclared(slots: Sequence[SkillSlot], given: RecipeInputs) -> list[SkillSlot]:
    return list(({name: SkillSlot(name) for name in given.inputs} | {slot.name: slot for slot in slots}).values())


def _input(slot: SkillSlot, given: RecipeInputs, names: Mapping[str, str]) -> dict[str, object]:
    value = given.inputs.get(slot.name, given.screen.get(slot.name))
    about = {"name": slot.name, "description": slot.description, "required": slot.is_required}
    return _filled(about) | {"variable": names[slot.name], "value": value}


def _told(
    skill: Skill, environment: SkillEnvironment | None, instructions: str, names: Mapping[str, str], folder: Path
) -> str:
    def placed(text: str) -> str:
        return _BASE_DIR.sub(lambda _: str(folder), text)

    about: dict[str, object] = {
        "folder": str(folder),
        "invocation": _command(skill.invocation and placed(skill.invocation), names),
        "outputs": [_filled({"name": each.name, "description": each.description}) for each in skill.outputs],
        "lacks": skill.missing,
    }
    if environment:
        about["python"] = environment.python and str(environment.python)
        about["node_modules"] = environment.node_modules and str(environment.node_modules)
        about["programs"] = list(map(str, environment.programs))
    body = placed(instructions).replace("$ARGUMENTS", f"${CONTEXT}")
    return Template(resources.prompt("run_skill")).substitute(slug=skill.slug, about=_json(about), instructions=body)


def _command(invocation: str | None, names: Mapping[str, str]) -> str | None:
    return invocation and (as_command(invocation, names) or _WITHHELD)


def _filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _json(fields: Mapping[str, object]) -> str:
    return json.dumps(_filled(fields), indent=2, ensure_ascii=False)
