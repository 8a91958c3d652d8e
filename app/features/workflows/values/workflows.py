"""A workflow is an ordered list of skills, capabilities and routines. What each step makes is given to the next."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.domain.text import plain

MOST_STEPS = 20
MOST_INPUTS = 20
LONGEST_NAME = 100
# In a step's inputs, `{{previous}}` stands for the closing words of the step before.
PREVIOUS = "previous"

# And `{{step2.total}}` stands for the output `total` of the routine that is step 2.
_OUTPUT = re.compile(r"step(\d{1,2})\.(.+)")
_REFERENCE = re.compile(r"\{\{\s*([\w-]+|step\d{1,2}\.[\w -]{0,39}\w)\s*\}\}")


def references_in(text: str) -> list[str]:
    return _REFERENCE.findall(text)


def output_reference(step: int, name: str) -> str:
    return f"step{step}.{name}"


def referred_output(reference: str) -> tuple[int, str] | None:
    """The number of a step, and the name of its output."""
    found = _OUTPUT.fullmatch(reference)
    return (int(found[1]), found[2]) if found else None


class WorkflowStepKind(StrEnum):
    """What a step's `target` names."""

    SKILL = "skill"
    CAPABILITY = "capability"
    ROUTINE = "routine"


class WorkflowSource(StrEnum):
    """Who wrote a workflow: the owner, Learn mode or AutoClawd's authors."""

    HAND = "hand"
    LEARNED = "learned"
    PREBUILT = "prebuilt"


@dataclass(frozen=True, kw_only=True)
class WorkflowStep:
    """`target` is a slug, or a routine's id. A value of `inputs` may name the workflow's inputs, as `{{name}}`."""

    kind: WorkflowStepKind
    target: str
    name: str = ""
    instructions: str = ""
    inputs: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.name or self.target

    @property
    def references(self) -> list[str]:
        return references_in("\n".join(self.inputs.values()))

    def filled(self, values: Mapping[str, str]) -> dict[str, str]:
        """In one pass, so that braces in a value stay as they are."""
        return {name: _REFERENCE.sub(lambda found: values[found[1]], text) for name, text in self.inputs.items()}


@dataclass(frozen=True, kw_only=True)
class Workflow:
    """One with no `slug` has not been saved yet. A run has its `context` and `project`, unless given others."""

    slug: str = ""
    name: str
    description: str = ""
    emoji: str = ""
    source: WorkflowSource = WorkflowSource.HAND
    inputs: tuple[SkillSlot, ...] = ()
    context: str = ""
    project: str | None = None
    steps: tuple[WorkflowStep, ...]

    def check(self) -> None:
        names = [each.name for each in self.inputs]
        if not 0 < len(plain(self.name)) <= LONGEST_NAME:
            raise UserError(f"Give the workflow a name of at most {LONGEST_NAME} characters.")
        if not 0 < len(self.steps) <= MOST_STEPS or len(names) > MOST_INPUTS:
            raise UserError(f"Give the workflow 1 to {MOST_STEPS} steps, and at most {MOST_INPUTS} inputs.")
        for name in names:
            if not re.fullmatch(r"\w[\w-]{0,39}", name) or name == PREVIOUS or names.count(name) > 1:
                raise UserError(f"An input cannot be called {name[:40]!r}. Give each one word of its own.")
        for number, step in enumerate(self.steps, 1):
            if not plain(step.target):
                raise UserError(f"Step {number} does nothing. Choose a skill, a capability or a routine for it.")
            known = {*names, PREVIOUS} if number > 1 else set(names)
            routines = [
                n for n, each in enumerate(self.steps[: number - 1], 1) if each.kind is WorkflowStepKind.ROUTINE
            ]
            known |= {each for each in step.references if (output := referred_output(each)) and output[0] in routines}
            if unknown := sorted(set(step.references) - known):
                raise UserError(f"Step {number} uses {{{{{unknown[0]}}}}}, which nothing gives it. Add that input.")

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """One for each of its inputs."""
        values = {each.name: given.get(each.name, "").strip() or each.default or "" for each in self.inputs}
        if unknown := sorted(given.keys() - values.keys()):
            raise UserError(f"{self.name} has no input {unknown[0][:40]!r}. It takes: {', '.join(values) or 'none'}.")
        for each in self.inputs:
            if each.is_required and not values[each.name]:
                raise UserError(f"{self.name} needs a value for {each.name}. Give it one.")
            if len(values[each.name]) > TEXT_CHARACTERS:
                raise UserError(
                    f"The input {each.name} is over the limit of {TEXT_CHARACTERS:,} characters. Shorten it."
                )
        return values
