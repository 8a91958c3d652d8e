"""Finds the target of a step for certain, and waits while the page is not yet as the step needs it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from playwright.async_api import Error, Position

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.following import FollowedRecords
from autoclawd.app.features.webapps.matching import TargetLost, candidates, the_one
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import BLANK, Caret, StepTarget
from autoclawd.app.features.webapps.values.webapps import site_of

T = TypeVar("T")

LOOK_AGAIN_SECONDS = 0.1
PAGE_CHARACTERS = 200_000


class TargetNotReady(UserError):
    """Waiting may mend it."""


class TargetFinder:
    """Each look is made once, and raises if it fails. `patiently` repeats one for `patience` seconds."""

    def __init__(self, tab: BrowserTab, patience: float) -> None:
        self._tab = tab
        self._patience = patience
        self.records = FollowedRecords()

    def require_no_question(self) -> None:
        if question := self._tab.question:
            asks = "asks for a file" if question.is_for_files else f"says “{question.message[:200]}”"
            raise UserError(f"The page {asks}, and no step answers that.")

    async def patiently(self, look: Callable[[], Coroutine[Any, Any, T]]) -> T:
        deadline = time.monotonic() + self._patience
        while True:
            try:
                found = await self._tab.until_asked(look())
                self.require_no_question()
                return found  # type: ignore[return-value]
            except (TargetLost, TargetNotReady, Error):
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(LOOK_AGAIN_SECONDS)

    async def find(self, target: StepTarget) -> FoundElement:
        found = await elements.named(self._tab.page, target)
        described = [each.element for each in found]
        if not (target.follows or candidates(target, described)):
            target = self.records.moved(target)
        fitting = candidates(target, described)
        hidden = [each for each in found if each.element in fitting]
        if len(hidden) == 1 and not hidden[0].element.is_shown:
            await elements.hover_to_show(hidden[0])
        element = the_one(target, described)
        if not element.is_enabled:
            raise TargetNotReady("It is disabled.")
        self.records.note(target, element)
        return next(each for each in found if each.element is element)

    async def reach(self, target: StepTarget) -> tuple[FoundElement, Position]:
        found = await self.find(target)
        if spot := await elements.ask(found.frame, "spot", found.element.key, target.spot):
            return found, {"x": spot[0], "y": spot[1]}
        raise TargetNotReady("Something else on the page covers it.")

    async def focus(self, target: StepTarget | None, caret: Caret) -> FoundElement | None:
        async def focus(target: StepTarget) -> FoundElement | None:
            if target.role == BLANK:
                await self.require_blank(target, None)
                if not _is_editor(await elements.focused(self._tab.page)):
                    await elements.ask(self._tab.page.main_frame, "blur")
                return None
            found = await self.find(target)
            if not await elements.ask(found.frame, "focus", found.element.key, caret):
                raise TargetNotReady("It does not take the keyboard.")
            return found

        return await self.patiently(lambda: focus(target)) if target else None

    async def require(self, found: FoundElement, is_right: Callable[[Element], bool]) -> None:
        """Unless the page has moved on without it."""
        if (now := await found.again()) and not is_right(now):
            raise TargetNotReady("The page did not take it.")

    async def require_blank(self, target: StepTarget, point: tuple[float, float] | None) -> None:
        page = self._tab.page
        if target.site not in ("", site_of(page.url)):
            raise TargetNotReady(f"The browser is at {site_of(page.url)}, and not at {target.site}.")
        if not point or _is_editor(found := await elements.at(page, *point)):
            return
        if found or (await elements.blank(page, point)).mark != target.mark:
            raise TargetLost("Something else is where that empty place was.")

    async def require_words(self, text: str) -> None:
        said = await elements.words(self._tab.page, PAGE_CHARACTERS)
        if " ".join(text.casefold().split()) not in " ".join(said.casefold().split()):
            raise TargetNotReady("It does not.")


def _is_editor(found: FoundElement | None) -> bool:
    """Routines of version 0.1 have the frame of a rich-text editor as an empty place of the page."""
    return found is not None and found.element.is_document
