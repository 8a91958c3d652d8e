"""Asks a page about its elements, through `resources/page.js`, in all of its frames."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import ElementHandle, Error, Frame, Page, Position
from pydantic import TypeAdapter

from autoclawd.app.features.webapps.following import has_namesakes
from autoclawd.app.features.webapps.matching import TargetLost, target_for
from autoclawd.app.features.webapps.mentions import closeness
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import BLANK, StepTarget
from autoclawd.app.features.webapps.values.webapps import site_of

ANSWER_SECONDS = 15
_CALL = "([name, given]) => window[Symbol.for('autoclawd')][name](...given)"
_ELEMENT = TypeAdapter(Element)
# Where in one of these the pointer is decides what happens.
_SPATIAL = ("canvas", "slider", "date")


async def ask(frame: Frame, name: str, *given: object) -> Any:
    # Python 3.11's wait_for drops a cancellation that arrives together with the answer, and so a Stop or a deadline.
    async with asyncio.timeout(ANSWER_SECONDS):
        return await frame.evaluate(_CALL, [name, given])


async def handle_of(frame: Frame, name: str, key: int) -> ElementHandle:
    async with asyncio.timeout(ANSWER_SECONDS):
        handle = await frame.evaluate_handle(_CALL, [name, [key]])
    if found := handle.as_element():
        return found
    raise TargetLost("It has just left the page.")


def site_of_frame(frame: Frame) -> str:
    """A frame with no address of its own belongs to the site that made it."""
    while not frame.url.startswith("http") and frame.parent_frame:
        frame = frame.parent_frame
    return site_of(frame.url)


@dataclass(frozen=True)
class FoundElement:
    """`corner` is that of its frame on the page, and is known only for what was found by pointing."""

    frame: Frame
    element: Element
    corner: tuple[float, float] = (0, 0)

    async def handle(self) -> ElementHandle:
        return await handle_of(self.frame, "element", self.element.key)

    async def point(self, position: Position) -> tuple[float, float]:
        """On the page, of a position within it."""
        x, y, _, _ = await self.box()
        return x + position["x"], y + position["y"]

    async def box(self) -> tuple[float, float, float, float]:
        if box := await (await self.handle()).bounding_box():
            return box["x"], box["y"], box["width"], box["height"]
        raise TargetLost("It has just left the page.")

    async def again(self) -> Element | None:
        """As it is now, unless it has gone."""
        with suppress(Error):
            if described := await ask(self.frame, "again", self.element.key):
                return _found(self.frame, described).element
        return None

    async def target(
        self, point: tuple[float, float] | None = None, *, is_exact: bool = False, typed: Sequence[str] = ()
    ) -> StepTarget:
        """`typed` is what earlier steps have entered, any of which may become an input."""
        is_in_pop_up = await self.frame.page.opener() is not None
        element = self.element
        alike = StepTarget(role=element.role, name=element.name, site=element.site, is_in_pop_up=is_in_pop_up)
        is_a_result = bool(element.row) and any(closeness(text, element.name, *element.row) for text in typed)
        twins = [each.element for each in await named(self.frame.page, alike, by_any_name=is_a_result)]
        target = replace(target_for(element, twins), is_in_pop_up=is_in_pop_up, box=tuple(map(round, element.box)))
        target = replace(target, has_namesakes=is_a_result and has_namesakes(element, twins, typed))
        if not (target.within or target.place):
            mentioning = (words for words in element.scopes if any(closeness(text, *words) for text in typed))
            target = replace(target, beside=next(mentioning, ()))
        is_spatial = is_exact or target.role in _SPATIAL or (self.element.is_field and self.element.value)
        return replace(target, spot=self.spot(point)) if point and is_spatial else target

    def spot(self, point: tuple[float, float]) -> tuple[float, float]:
        x, y, width, height = self.element.box
        across, down = point[0] - self.corner[0] - x, point[1] - self.corner[1] - y
        return round(across / (width or 1), 4), round(down / (height or 1), 4)


def _found(frame: Frame, described: dict[str, Any], corner: tuple[float, float] = (0, 0)) -> FoundElement:
    return FoundElement(frame, _ELEMENT.validate_python(described | {"site": site_of_frame(frame)}), corner)


async def blank(page: Page, point: tuple[float, float] | None = None) -> StepTarget:
    """The page itself, or an empty place in it, which is known by the first words of whatever is there."""
    mark = await ask(page.main_frame, "ground", *point) if point else ""
    return StepTarget(role=BLANK, mark=mark, site=site_of(page.url))


def frames_of(page: Page) -> list[Frame]:
    """A frame that loads lazily has no address yet, and would never answer."""
    return [frame for frame in page.frames if frame.url and not frame.is_detached()]


async def _in_frames(frames: Iterable[Frame], name: str, *given: object) -> list[FoundElement]:
    return [_found(frame, described) for frame in frames for described in await ask(frame, name, *given)]


async def named(page: Page, target: StepTarget, *, by_any_name: bool = False) -> list[FoundElement]:
    """Raises if a frame cannot answer, since a twin may be in it."""
    # A pop-up is slow to open and to close, and meanwhile the other page may have a button of the same name.
    if target.site and target.is_in_pop_up != (await page.opener() is not None):
        return []
    frames = (frame for frame in frames_of(page) if target.site in ("", site_of_frame(frame)))
    return await _in_frames(
        frames, "named", target.role, None if by_any_name or target.follows else target.name.lower()
    )


async def shown(page: Page, most: int, *, is_anywhere: bool = False) -> list[FoundElement]:
    found = []
    for frame in frames_of(page):
        with suppress(Error):
            found += await _in_frames([frame], "shown", most, is_anywhere)
    return found[:most]


async def at(page: Page, x: float, y: float) -> FoundElement | None:
    return await _through_frames(page, "at", (x, y))


async def focused(page: Page) -> FoundElement | None:
    return await _through_frames(page, "focused", (0, 0))


async def highlighted(field: FoundElement) -> FoundElement | None:
    """The suggestion that Enter would choose."""
    return next(iter(await _in_frames([field.frame], "highlighted", field.element.key)), None)


async def _through_frames(page: Page, name: str, point: tuple[float, float]) -> FoundElement | None:
    frame: Frame | None = page.main_frame
    left = top = 0.0
    while frame and (described := await ask(frame, name, point[0] - left, point[1] - top)):
        if "frame" not in described:
            return _found(frame, described, (left, top))
        left, top = left + described["x"], top + described["y"]
        frame = await (await handle_of(frame, "element", described["frame"])).content_frame()
    return None


async def words(page: Page, most: int) -> str:
    texts = []
    for frame in frames_of(page):
        with suppress(Error):
            texts.append(await ask(frame, "words", most))
    return "\n".join(texts)[:most].strip()


async def refusal(page: Page) -> str:
    """Why the browser has just kept a form from being sent, if it has."""
    for frame in frames_of(page):
        with suppress(Error):
            if reason := await ask(frame, "refusal"):
                return str(reason)[:200]
    return ""


async def hover_to_show(hidden: FoundElement) -> None:
    """Menus, and the buttons of a row, often show only under the pointer."""
    opener = await handle_of(hidden.frame, "opener", hidden.element.key)
    await opener.scroll_into_view_if_needed(timeout=ANSWER_SECONDS * 1000)
    if box := await opener.bounding_box():
        await hidden.frame.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def selection(page: Page) -> str:
    return "".join([await ask(frame, "selection") for frame in frames_of(page)])
