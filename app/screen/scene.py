"""Whether a window may be read, and which parts of it may not. Every way of reading goes through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from autoclawd.app.domain.exclusions import Exclusions, is_browser
from autoclawd.app.domain.screen import Box, ScreenView, TextPiece
from autoclawd.app.screen.lines import text_of
from autoclawd.app.system.desktop import Outline, Window


class Refusal(Enum):
    """Why a window is not read, in words for the user."""

    NO_WINDOW = "No window is there to read."
    LOCKED = "The screen is locked."
    OURS = "AutoClawd does not read its own windows."
    APP = "That app is excluded."
    SITE = "That site is excluded."
    PRIVATE = "Private windows are excluded."
    UNCHECKED = "That browser does not give its address, so it is not read. Restart it while the screen is on."
    NO_PAGE = "That browser window shows no page."
    COVERED = "That window is covered."
    MOVING = "The windows are changing. Try again."


@dataclass(frozen=True)
class Scene:
    """A window that may be read. Nothing is taken from its `barred` areas, and no pixels from its `covered` ones."""

    window: Window
    title: str
    url: str | None
    barred: tuple[Box, ...]
    covered: tuple[Box, ...]


@dataclass(frozen=True, kw_only=True)
class SceneText:
    """What was read of a scene, with its secrets redacted."""

    app: str
    title: str
    url: str | None
    lines: tuple[TextPiece, ...]

    def view(self, at: datetime) -> ScreenView:
        return ScreenView(at=at, app=self.app, title=self.title, url=self.url, text=text_of(self.lines))


@dataclass(frozen=True)
class ScreenGate:
    """Judges a window against the exclusions before anything of it is read."""

    exclusions: Exclusions
    own_pid: int

    def admit(self, window: Window, stack: list[Window], outline: Callable[[Window], Outline]) -> Scene | Refusal:
        """`stack` is topmost first. An excluded app is not even asked for its outline."""
        names = (window.app, *window.aliases)
        if window.pid == self.own_pid or "autoclawd" in map(str.casefold, names):
            return Refusal.OURS
        if not window.app:
            return Refusal.NO_WINDOW
        if self.exclusions.has_app(names):
            return Refusal.APP
        place = stack.index(window)
        # Whatever lies over it is left out, whoever owns it: a menu or a banner does not say.
        covered = [other.box & window.box for other in stack[:place]]
        if window.box in covered:
            # As by a locker that tells no one.
            return Refusal.COVERED
        seen = outline(window)
        if is_browser(names):
            if self.exclusions.has_window(window.title, seen.name):
                return Refusal.PRIVATE
            if not seen.pages:
                return Refusal.NO_PAGE if seen.name else Refusal.UNCHECKED
        barred = [page for page in seen.pages if self.exclusions.has_url(page.url)]
        if barred and barred[0] is seen.pages[0]:
            return Refusal.SITE
        if not window.is_opaque:
            for other in stack[place + 1 :]:
                if other.box.meets(window.box) and not self._is_open(other, outline):
                    covered.append(other.box & window.box)
        title = window.title or seen.name
        url = seen.pages[0].url if seen.pages else None
        if is_browser(names):
            page = seen.pages[0]
            # The other tabs may be of excluded sites, and so may a title that has come before its page.
            covered += _margins(window.box, page.box & window.box)
            title = title if page.title and page.title in title else page.title
        return Scene(window, title, url, tuple(page.box for page in barred), tuple(box for box in covered if box.area))

    def _is_open(self, window: Window, outline: Callable[[Window], Outline]) -> bool:
        scene = self.admit(window, [window], outline)
        return not window.app or (isinstance(scene, Scene) and not scene.barred)


def _margins(outer: Box, inner: Box) -> list[Box]:
    return [
        replace(outer, height=inner.y - outer.y),
        replace(outer, y=inner.bottom, height=outer.bottom - inner.bottom),
        replace(outer, width=inner.x - outer.x),
        replace(outer, x=inner.right, width=outer.right - inner.right),
    ]
