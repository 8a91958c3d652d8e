"""What this feature tells the bus."""

from dataclasses import dataclass

from autoclawd.app.events import Event


@dataclass(frozen=True)
class WorkflowProgressed(Event):
    """A run of a workflow began, came to another step, or ended."""

    id: str
