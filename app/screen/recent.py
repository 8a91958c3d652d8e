"""What was on the screen a moment ago, for the tasks that were said while it was."""

from collections import deque
from datetime import datetime, timedelta

from autoclawd.app.domain.screen import ScreenView

VIEWS_KEPT = 40
# One who turns to our own window to type a task still means the window before it.
BEHIND_OURS = timedelta(minutes=2)


class RecentViews:
    """Remembers the last few views, so that one can be looked up by its time."""

    def __init__(self) -> None:
        self._views: deque[tuple[datetime, ScreenView | None, bool]] = deque(maxlen=VIEWS_KEPT)

    def note(self, at: datetime, view: ScreenView | None, *, is_ours: bool = False) -> None:
        before = next((seen for _, seen, _ in reversed(self._views.copy())), None)
        self._views.append((at, before if is_ours else view, is_ours))

    def at(self, moment: datetime) -> ScreenView | None:
        for since, view, is_ours in reversed(self._views.copy()):
            if since <= moment:
                return None if is_ours and moment - since > BEHIND_OURS else view
        return None

    def clear(self) -> None:
        self._views.clear()
