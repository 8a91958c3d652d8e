"""What the actions of skills and of capabilities share."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import Registry

Inputs = Annotated[dict[str, str] | None, Field(description="Named inputs.")]
FreeText = Annotated[str, Field(description="Anything else that the run should know.")]
InProject = Annotated[str | None, Field(description="The project to run in. Without one, it ends in a result.")]
Files = Annotated[list[Path] | None, Field(description="A file to hand in.")]
After = Annotated[list[str] | None, Field(description="A finished task, whose result and files are handed in.")]
Limit = Annotated[int, Field(ge=1, le=1_000_000, description="Only this many.")]
Digest = Annotated[str | None, Field(description="Approve only if it is still this version.")]


def start(
    parts: Context,
    kind: RecipeKind,
    slug: str,
    inputs: Inputs,
    context: str,
    project: InProject,
    files: Files,
    after: After,
) -> Task:
    from autoclawd.app.capabilities.launcher import LaunchRequest

    if files or after:
        # As for any attachment, only the owner may put a file before a run.
        Registry.require(parts.origin, Right.APPROVE)
    order = LaunchRequest(
        origin=parts.origin,
        inputs=inputs or {},
        context=context,
        project=parts.projects.get(project) if project else None,
        files=files or (),
        after=after or (),
    )
    return parts.capabilities().launcher.run(parts.capabilities().library.find(kind, slug), order)
