"""Turns the owner's gestures into steps. It sees each before the page does, so a page cannot add steps of its own."""

import asyncio
import math
import time
from dataclasses import replace
from urllib.parse import urlsplit

from playwright.async_api import Page

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.expecting import expectations_of, typed_in
from autoclawd.app.features.webapps.matching import holds
from autoclawd.app.features.webapps.snapshots import PageSnapshot, take_snapshot
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.outputs import OutputTarget
from autoclawd.app.features.webapps.values.routines import (
    MOST_STEPS,
    STEP_CHARACTERS,
    Caret,
    RoutineStep,
    StepAction,
    StepTarget,
)
from autoclawd.app.features.webapps.values.webapps import Gesture, GestureKind, checked_key

DRAG_PIXELS = 8
# In a password's field, any other key changes the password or tells something of it.
_LEAVING = ("Enter", "Tab", "Shift+Tab", "Escape")


def page_of(url: str) -> tuple[str, str]:
    return urlsplit(url)[1:3]


class RoutineRecorder:
    """Collects the steps of a routine while it is being taught."""

    def __init__(self, url: str, *, is_a_models: bool = False) -> None:
        self.url = url
        self.is_a_models = is_a_models
        self.steps: list[RoutineStep] = []
        self.passwords: dict[str, str] = {}
        self._last_url = url
        self._pressed: tuple[RoutineStep, FoundElement | None] | None = None
        self._typed_in: FoundElement | None = None
        self._list: FoundElement | None = None
        # The page before each step, and as it was last seen.
        self.snapshots: list[PageSnapshot] = []
        self.latest = PageSnapshot()

    async def watch(self, tab: BrowserTab, gesture: Gesture | None = None) -> None:
        """Before whatever may become a step."""
        is_going_on = gesture and (gesture.kind is GestureKind.UP or (gesture.text and self._typed_in))
        is_scrolling = (
            gesture and gesture.kind is GestureKind.WHEEL and self.steps and self.steps[-1].type is StepAction.SCROLL
        )
        if not (is_going_on or is_scrolling):
            self.latest = await take_snapshot(tab, self.latest)
        elif gesture and gesture.kind is not GestureKind.UP:
            self.latest = self.latest.unchanged()

    def add(self, step: RoutineStep, url: str) -> None:
        if len(self.steps) >= MOST_STEPS:
            raise UserError(f"A routine has at most {MOST_STEPS:,} steps. Stop, and teach the rest as another.")
        self.steps[-1:] = [replace(last, leaves=False) for last in self.steps[-1:]]
        self.snapshots[len(self.steps) :] = [self.latest]
        self.steps.append(replace(step, ts=round(time.time() * 1000)))
        self._last_url = url
        self._typed_in = None

    def add_read(self, target: OutputTarget, url: str) -> None:
        """It follows the last step. Before any step, the page is opened for it."""
        if not self.steps:
            self.add(RoutineStep(type=StepAction.GO, text=url), url)
        self.steps[-1] = replace(self.steps[-1], reads=(*self.steps[-1].reads, target))
        self._typed_in = None

    async def conclude(self, tab: BrowserTab) -> None:
        """Gives each step what it was seen to do. The owner may have pressed Stop before the site had answered."""
        if not self.steps:
            return
        await tab.settle()
        await tab.submissions.answered(self.snapshots[-1].at)
        await tab.settle()
        self.latest = await take_snapshot(tab, self.latest)
        snapshots = [*self.snapshots[: len(self.steps)], self.latest]
        sent = tab.submissions.since(snapshots[0].at)
        found = await asyncio.to_thread(expectations_of, tuple(self.steps), snapshots, sent, self.passwords.values())
        self.steps = [replace(step, expects=each) for step, each in zip(self.steps, found, strict=True)]
        self.steps[-1] = replace(self.steps[-1], leaves=page_of(tab.address) != page_of(self._last_url))

    async def before(self, page: Page, gesture: Gesture) -> None:
        match gesture.kind:
            case GestureKind.DOWN:
                await self._press(page, gesture)
            case GestureKind.UP if self._pressed:
                await self._release(page, gesture, *self._pressed)
            case GestureKind.WHEEL:
                self._scroll(page, gesture)
            case GestureKind.KEY | GestureKind.TEXT:
                await self._key(page, gesture)

    async def after(self, page: Page, gesture: Gesture) -> None:
        """Some steps are known only by what they did."""
        if gesture.kind in (GestureKind.KEY, GestureKind.TEXT) and self._typed_in:
            now = await self._typed_in.again()
            last = self.steps[-1]
            if last.secret:
                self.passwords[last.secret] = now.value if now else self.passwords[last.secret] + gesture.text
                self.steps[-1] = replace(last, stays=now is not None)
            else:
                self.steps[-1] = replace(last, stays=now is not None and holds(now, last.text))
        if self._list and (now := await self._list.again()) and now.value != self._list.element.value:
            await self._choose(page, self._list, now.value)
        self._list = None

    async def _press(self, page: Page, gesture: Gesture) -> None:
        point = (gesture.x, gesture.y)
        found = await elements.at(page, *point)
        self._pressed = None
        step = RoutineStep(type=StepAction.CLICK, x=gesture.x, y=gesture.y, button=gesture.button, key=gesture.key)
        last = self.steps[-1] if self.steps else None
        if gesture.count > 1 and last and last.type is StepAction.CLICK:
            self.steps[-1] = replace(last, count=gesture.count, checked=None)
        elif found is None:
            self._pressed = replace(step, target=await elements.blank(page, point)), None
        else:
            was = found.element.checked if gesture.button == 1 else None
            checked = None if was is None else "radio" in found.element.role or not was
            self._pressed = replace(step, target=await self._target_of(found, point), checked=checked), found

    async def _release(self, page: Page, gesture: Gesture, step: RoutineStep, found: FoundElement | None) -> None:
        self._pressed = None
        start, end = (step.x or 0, step.y or 0), (gesture.x, gesture.y)
        if found and found.element.role == "list":
            under = await elements.at(page, *end)
            if under and under.element.option is not None:
                await self._choose(page, under, under.element.option)
        elif math.dist(start, end) < DRAG_PIXELS:
            self.add(step, page.url)
        elif found and step.target:
            goal = await elements.at(page, *end)
            is_same = goal is not None and goal.element.key == found.element.key
            if is_same and found.element.role in ("button", "checkbox", "radio"):
                return self.add(step, page.url)
            onto = await goal.target(end, is_exact=True) if goal and not is_same else None
            target = replace(step.target, spot=found.spot(start))
            by = (end[0] - start[0], end[1] - start[1])
            self.add(RoutineStep(type=StepAction.DRAG, x=step.x, y=step.y, target=target, onto=onto, by=by), page.url)

    def _scroll(self, page: Page, gesture: Gesture) -> None:
        last = self.steps[-1] if self.steps else None
        if (
            last
            and last.type is StepAction.SCROLL
            and math.dist((last.x or 0, last.y or 0), (gesture.x, gesture.y)) < 100
        ):
            self.steps[-1] = replace(last, by=(last.by[0] + gesture.by[0], last.by[1] + gesture.by[1]))
        else:
            self.add(RoutineStep(type=StepAction.SCROLL, x=gesture.x, y=gesture.y, by=gesture.by), page.url)

    async def _key(self, page: Page, gesture: Gesture) -> None:
        found = await elements.focused(page)
        key = gesture.key and checked_key(gesture.key)
        goes_on = bool(found and self._typed_in and found.element.key == self._typed_in.element.key)
        if found and found.element.role == "list" and "Tab" not in key:
            self._list = found
        elif found and found.element.is_secret and key not in _LEAVING:
            if not goes_on:
                await self._begin_typing(
                    page, found, RoutineStep(type=StepAction.TYPE, secret=new_id(), caret=Caret.OVER)
                )
                self.passwords[self.steps[-1].secret] = ""
        elif goes_on and self._join(gesture):
            pass
        elif found and key == "Enter" and (suggestion := await elements.highlighted(found)):
            # For another input, the first suggestion may be the wrong one.
            self.add(RoutineStep(type=StepAction.CLICK, target=await self._target_of(suggestion)), page.url)
        elif found and found.element.is_field and gesture.text:
            for start in range(0, len(gesture.text), STEP_CHARACTERS):
                text = gesture.text[start : start + STEP_CHARACTERS]
                caret = Caret.HERE if start else found.element.caret
                await self._begin_typing(page, found, RoutineStep(type=StepAction.TYPE, text=text, caret=caret))
        else:
            is_control = found is not None and found.element.role != "area"
            target = await self._target_of(found) if found and is_control else await elements.blank(page)
            if key or len(gesture.text) == 1:
                self.add(RoutineStep(type=StepAction.KEY, key=key or gesture.text, target=target), page.url)
            else:
                self.add(RoutineStep(type=StepAction.TYPE, text=gesture.text, target=target), page.url)

    async def _target_of(self, found: FoundElement, point: tuple[float, float] | None = None) -> StepTarget:
        return await found.target(point, typed=typed_in(self.steps))

    async def _begin_typing(self, page: Page, field: FoundElement, step: RoutineStep) -> None:
        self.add(replace(step, target=await self._target_of(field)), page.url)
        self._typed_in = field

    def _join(self, gesture: Gesture) -> bool:
        """More text, or a slip that is taken back, belongs to the step that is being typed."""
        last = self.steps[-1]
        if gesture.text and len(last.text + gesture.text) <= STEP_CHARACTERS:
            self.steps[-1] = replace(last, text=last.text + gesture.text)
        elif gesture.key != "Backspace" or not last.stays:
            return False
        elif len(last.text) > 1:
            self.steps[-1] = replace(last, text=last.text[:-1])
        elif self._typed_in and not self._typed_in.element.value:
            self.steps.pop()
            self._typed_in = None
        else:
            return False
        return True

    async def _choose(self, page: Page, found: FoundElement, option: str) -> None:
        step = RoutineStep(type=StepAction.CHOOSE, target=await self._target_of(found), text=option)
        last = self.steps[-1] if self.steps else None
        if last and (last.type, last.target) == (step.type, step.target) and not last.reads:
            self.steps.pop()
        self.add(step, page.url)
