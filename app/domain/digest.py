"""Which doubtful tasks are worth a look first."""

from collections.abc import Iterable

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task

BEST_OF_A_DAY = 10


def ranked(tasks: Iterable[Task]) -> list[Task]:
    """The likeliest first. What a call or a video said comes after all that was said in the room."""
    return sorted(
        tasks, key=lambda task: (task.origin is Origin.OBSERVED, -task.confidence, -task.created_at.timestamp())
    )
