"""What is wrong at present, as the parts have told it."""

from autoclawd.app.events import Bus, Event, HealthChanged


class Health:
    """Keeps each part's newest problem, for the status."""

    def __init__(self, bus: Bus) -> None:
        self.problems: dict[str, str] = {}
        bus.subscribe(self._notice)

    def _notice(self, event: Event) -> None:
        match event:
            case HealthChanged(part, None):
                self.problems.pop(part, None)
            case HealthChanged(part, str(problem)):
                self.problems[part] = problem
