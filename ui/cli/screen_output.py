"""The screen, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.actions.screen import look
from autoclawd.app.domain.screen import ScreenView, ShownWindows
from autoclawd.ui.cli.printing import Json, line


def _view(view: Json | None) -> None:
    if view is None:
        return line("Nothing is being read. `autoclawd status` says why.", "dim")
    line(" · ".join(filter(None, (view["app"], view["title"], view["url"]))), "bold")
    line(view["text"])


def _shown(shown: Json) -> None:
    for view in shown["windows"]:
        _view(view)
    for note in shown["notes"]:
        line(note, "dim")


def _frames(frames: list[Json]) -> None:
    for number, frame in enumerate(frames, 1):
        line(f"Frame {number}: {', '.join(frame['capabilities']) or 'no capability matches'}", "bold")
        line(frame["text"])


VIEWS: dict[object, Callable[[Any], None]] = {ScreenView | None: _view, ShownWindows: _shown, look: _frames}
