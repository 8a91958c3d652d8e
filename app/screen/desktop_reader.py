"""What the app may ask of the reader's process."""

import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from autoclawd.app.domain.screen import Box, ShownWindows
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.user_actions import PlacedAction
from autoclawd.app.screen.action_reader import ActionReader
from autoclawd.app.screen.frames import differs
from autoclawd.app.screen.lines import text_of, without_secrets
from autoclawd.app.screen.ocr import Grey
from autoclawd.app.screen.pace import ReadingPace
from autoclawd.app.screen.pictures import as_jpeg, load
from autoclawd.app.screen.reading import PixelReader
from autoclawd.app.screen.scene import Refusal, SceneText, ScreenGate
from autoclawd.app.screen.windows import WindowReader
from autoclawd.app.system.desktop import Desktop, Window
from autoclawd.app.system.platform import Platform

# OCR gives way after this long, so that another window does not wait for a whole page.
SLICE_SECONDS = 1.5
# A page has its title before its pixels, and its pixels before its tree, so a change is read more than once.
_LOOKS_AT_A_WINDOW = 3
_LOOKS_AT_A_CHANGE = 2
_RETRY_SECONDS = 2
_NEAR_POINTER = (300, 100)
_NO_SELECTION = "Nothing is selected that may be read, or the app does not tell what is."


def _shown(*found: SceneText | Refusal) -> ShownWindows:
    notes = dict.fromkeys(each.value for each in found if isinstance(each, Refusal))
    return ShownWindows(
        windows=tuple(each.view(now()) for each in found if isinstance(each, SceneText)), notes=tuple(notes)
    )


class DesktopReader:
    """Reads windows, regions and selections, inside the reader's process."""

    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._pixels = PixelReader()
        self._pace = ReadingPace()
        self._subject: tuple[ScreenGate, Window] | None = None
        self._seen: SceneText | Refusal | None = None
        self._picture: Grey | None = None
        self._looks_owed = 0
        self._is_drawn_in = False

    @cached_property
    def _desktop(self) -> Desktop:
        return self._platform.desktop()

    @cached_property
    def _windows(self) -> WindowReader:
        return WindowReader(self._desktop, self._platform.is_locked, self._pixels)

    @cached_property
    def _actions(self) -> ActionReader:
        return ActionReader(self._desktop, self._windows)

    def actions(self, gate: ScreenGate, seconds: float, is_last: bool) -> list[PlacedAction]:
        """What the user has done since this was last asked. Listening begins with the first call."""
        return self._actions.read(gate, seconds, is_last)

    def shortfall(self) -> str | None:
        return self._desktop.shortfall()

    def glance(self, gate: ScreenGate, is_behind: bool) -> SceneText | Refusal | None:
        """The window in front, or None if there is nothing new to say of it."""
        self._pixels.drop_unused_model(time.monotonic())
        front = self._front()
        if front is None:
            self._subject = None
            return self._news(Refusal.NO_WINDOW)
        if self._subject != (gate, front):
            self._subject = (gate, front)
            self._picture = None
            self._looks_owed = _LOOKS_AT_A_WINDOW
        elif not self._is_worth_a_look(front, is_behind):
            return None
        started = time.process_time()
        # What could not be read by OCR while hearing was behind is still owed.
        self._looks_owed = max(int(is_behind), self._looks_owed - 1)
        seen = self._windows.read(gate, front, 0 if is_behind else SLICE_SECONDS)
        is_between_pages = seen in (Refusal.UNCHECKED, Refusal.NO_PAGE) and self._seen != seen and self._looks_owed
        news = self._news(Refusal.MOVING if is_between_pages else seen)
        self._pace.note(time.monotonic(), time.process_time() - started, is_news=news is not None)
        return news

    def front(self, gate: ScreenGate) -> ShownWindows:
        front = self._front()
        return _shown(self._windows.read(gate, front) if front else Refusal.NO_WINDOW)

    def region(self, gate: ScreenGate, region: Box) -> ShownWindows:
        """The lines that show there, of each window that does."""
        found: list[SceneText | Refusal] = []
        above: list[Box] = []
        for window in self._desktop.windows():
            part = window.box & region
            if part.area and not any(part & box == part for box in above):
                seen = self._windows.read(gate, window)
                if isinstance(seen, SceneText):
                    lines = [each for each in seen.lines if each.box.meets(part)]
                    showing = (each for each in lines if not any(map((each.box & part).is_mostly_in, above)))
                    seen = replace(seen, lines=tuple(showing))
                found.append(seen)
            above.append(window.box)
        return _shown(*found or [Refusal.NO_WINDOW])

    def at_pointer(self, gate: ScreenGate) -> ShownWindows:
        point = Box(*self._desktop.pointer(), 1, 1)
        # A tooltip has no app.
        window = next((each for each in self._desktop.windows() if each.app and each.box.meets(point)), None)
        seen = self._windows.read(gate, window) if window else Refusal.NO_WINDOW
        if isinstance(seen, SceneText):
            seen = replace(
                seen, lines=tuple(each for each in seen.lines if each.box.meets(point.grown(*_NEAR_POINTER)))
            )
        return replace(_shown(seen), pointer=(point.x, point.y))

    def selection(self, gate: ScreenGate) -> ShownWindows:
        front = self._front()
        seen = self._windows.selection(gate, front) if front else Refusal.NO_WINDOW
        return ShownWindows(notes=(_NO_SELECTION,)) if isinstance(seen, SceneText) and not seen.lines else _shown(seen)

    def screenshot(self, gate: ScreenGate) -> tuple[SceneText, bytes] | None:
        front = self._front()
        taken = self._windows.picture(gate, front) if front else None
        return taken and (taken[0], as_jpeg(taken[1]))

    def image(self, path: Path) -> str:
        """As the next frame of a screen."""
        pixels = load(path)
        return text_of(without_secrets(self._pixels.read(0, Box(0, 0, pixels.shape[1], len(pixels)), pixels)))

    def _front(self) -> Window | None:
        return next((window for window in self._desktop.windows() if window.is_focused), None)

    def _news(self, seen: SceneText | Refusal) -> SceneText | Refusal | None:
        before = self._seen
        self._seen = seen
        return None if seen == before else seen

    def _is_worth_a_look(self, window: Window, is_behind: bool) -> bool:
        if isinstance(self._seen, Refusal):
            # Its pixels are not for us to compare.
            return self._looks_owed > 0 or time.monotonic() - self._pace.ended > _RETRY_SECONDS
        self._is_drawn_in |= self._desktop.may_have_changed(window)
        is_owed = self._looks_owed > 0 or self._pixels.is_unfinished(window.id)
        if not (is_owed or self._is_drawn_in):
            return False
        if not self._pace.is_due(time.monotonic(), 0 if is_owed else self._desktop.idle_seconds(), is_behind=is_behind):
            return False
        if self._is_drawn_in:
            pixels = self._desktop.grab(window)
            self._is_drawn_in = False
            if pixels is None:
                return True
            if differs(self._picture, green := pixels[..., 1].copy()):
                self._picture = green
                self._looks_owed = max(self._looks_owed, _LOOKS_AT_A_CHANGE)
            else:
                self._pace.found_still = time.monotonic()
        return is_owed or self._looks_owed > 0
