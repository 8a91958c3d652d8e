"""What the actions of skills and of capabilities share."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

RUNNABLE_FIELDS = "slug name description inputs"

Inputs = Annotated[dict[str, str] | None, Field(description="Named inputs.")]
FreeText = Annotated[str, Field(description="Anything else that the run should know.")]
InProject = Annotated[str | None, Field(description="The project to run in. Without one, it ends in a result.")]
Files = Annotated[list[Path] | None, Field(description="A file to hand in.")]
After = Annotated[list[str] | None, Field(description="A finished task, whose result and files are handed in.")]
Limit = Annotated[int, Field(ge=1, le=1_000_000, description="Only this many.")]
Digest = Annotated[str | None, Field(description="Approve only if it is still this version.")]
Target = Annotated[str, Field(description="Its slug, or a routine's id or name.")]
EachRunsContext = Annotated[str | None, Field(description="Anything else that each run should know.")]
EachRunsProject = Annotated[str | None, Field(description="The project to run in.")]
