"""What a task follows when it was started from a skill or a capability."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from autoclawd.app.domain.grants import AccessRequest


class RecipeKind(StrEnum):
    """Whether a task follows a skill or a capability."""

    SKILL = "skill"
    CAPABILITY = "capability"

    @property
    def plural(self) -> str:
        return "skills" if self is RecipeKind.SKILL else "capabilities"


@dataclass(frozen=True)
class Recipe:
    """`digest` is of the version that the task's newest run was given, and `routines` are those of its steps."""

    kind: RecipeKind
    slug: str
    digest: str = ""
    routines: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RecipeInputs:
    """What a recipe is run on. `screen` has the `app`, `title`, `url` and `text` that showed, and is never trusted."""

    inputs: Mapping[str, str] = field(default_factory=dict)
    screen: Mapping[str, str] = field(default_factory=dict)
    earlier_results: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RunInstructions:
    """What a new run gets from its recipe: the version that it follows, and words for its prompt."""

    recipe: Recipe
    prompt: str


@dataclass(frozen=True, kw_only=True)
class Approval:
    """`asked` is what the files asked for, with paths resolved. `kept` was allowed always, when a run waited."""

    digest: str
    asked: tuple[AccessRequest, ...] = ()
    kept: tuple[AccessRequest, ...] = ()
