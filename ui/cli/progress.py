"""Progress bars and a run's steps, on standard error."""

from typing import Any, Self

from rich import progress
from rich.console import Console
from rich.text import Text

from autoclawd.app.domain.runs import ActivityKind
from autoclawd.app.domain.text import inert, plain


class ProgressPrinter:
    """Called with each event, as JSON."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._ids: dict[str, progress.TaskID] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._ids and self._console.is_terminal:
            self._bars.stop()

    def __call__(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "work_progressed", "label": label, "fraction": fraction}:
                if label not in self._ids:
                    self._bars.start()
                    self._ids[label] = self._bars.add_task(plain(label), total=None if fraction is None else 1)
                self._bars.update(self._ids[label], completed=fraction, visible=fraction != 1)
            case {
                "type": "run_progressed",
                "activity": {
                    "kind": ActivityKind.TOOL | ActivityKind.NOTE | ActivityKind.RETRY | ActivityKind.WAIT,
                    "text": text,
                },
            }:
                if self._console.is_terminal:
                    self._console.print(Text(plain(text), "dim"), no_wrap=True, overflow="ellipsis")
            case {"type": "health_changed", "problem": str(problem)}:
                self._console.print(Text(inert(problem), "yellow"), soft_wrap=True)
