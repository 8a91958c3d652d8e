"""Carries out one step. It acts only on a target that it has found for certain, and it never acts twice."""

import asyncio
import re
from collections.abc import Awaitable, Mapping, Sequence
from pathlib import Path

from playwright.async_api import ElementHandle, Error, Position

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements, page_input
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.matching import TargetLost, holds
from autoclawd.app.features.webapps.patterns import AddressMatch, fits, likeness, message_pattern
from autoclawd.app.features.webapps.tab import LOADING_SECONDS, BrowserTab
from autoclawd.app.features.webapps.targets import TargetFinder, TargetNotReady
from autoclawd.app.features.webapps.values.expectations import ExpectedRequest
from autoclawd.app.features.webapps.values.routines import BLANK, Caret, RoutineStep, StepAction, StepTarget
from autoclawd.app.features.webapps.values.webapps import PageQuestionKind

# Playwright waits for a target to stand still, and swallows a click that would land on anything else.
CLICK_MILLISECONDS = 10_000
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?")
_ANSWERS = (StepAction.ACCEPT, StepAction.DISMISS, StepAction.UPLOAD)


class StepRefused(UserError):
    """The site or the browser turned a step down."""


class StepRunner:
    """`usual` are the requests that the site refused in teaching as well."""

    def __init__(
        self,
        tab: BrowserTab,
        patience: float,
        passwords: Mapping[str, str] | None = None,
        usual: Sequence[ExpectedRequest] = (),
    ) -> None:
        self._tab = tab
        self._patience = patience
        self._passwords = passwords or {}
        self._usual = usual
        self.targets = TargetFinder(tab, patience)

    async def aim(self, step: RoutineStep) -> bool:
        """Waits for a click's target. False if it is a box that is already as it should be."""
        if step.type is not StepAction.CLICK or not (target := step.target) or target.role == BLANK:
            return True
        self.targets.require_no_question()
        async with self._tab.unless_frozen(self._patience):
            found = await self.targets.patiently(lambda: self.targets.find(target))
        return step.checked is None or found.element.checked != step.checked

    async def do(self, step: RoutineStep) -> None:
        """Returns once the page has answered. A dialog that it has opened is left for the next step."""
        if step.type not in _ANSWERS:
            self.targets.require_no_question()
        self._tab.traffic.begin_step()
        self._tab.pointer = None
        async with self._tab.unless_frozen(2 * self._patience):
            await self._act(step)
        await self.require_calm()

    async def require_calm(self) -> None:
        if not await self._tab.settle():
            raise UserError(f"The site gave no answer in {LOADING_SECONDS} seconds, so it may or may not have worked.")
        if refusal := self._tab.traffic.refusal(self._is_usual):
            raise StepRefused(refusal)
        if not self._tab.question and (refusal := await self._tab.until_asked(elements.refusal(self._tab.page))):
            raise UserError(f"The form was not accepted: {refusal}")

    def _is_usual(self, url: str) -> bool:
        return any(likeness(each.address, url.partition("?")[0], ()) is AddressMatch.SAME for each in self._usual)

    async def _act(self, step: RoutineStep) -> None:
        tab = self._tab
        match step.type:
            case StepAction.CLICK:
                await self._click(step)
            case StepAction.KEY:
                await self.targets.focus(step.target, Caret.HERE)
                await tab.until_asked(page_input.press(tab.page, step.key))
            case StepAction.TYPE:
                await self._type(step)
            case StepAction.CHOOSE if step.target and step.input and not step.text:
                await self._choose_nothing(step.target)
            case StepAction.CHOOSE if step.target:
                await self._choose(step.target, step.text)
            case StepAction.DRAG if step.target:
                await self._drag(step.target, step)
            case StepAction.SCROLL:
                await tab.page.mouse.move(step.x or 0, step.y or 0)
                await tab.until_asked(tab.page.mouse.wheel(*step.by))
            case StepAction.ACCEPT | StepAction.DISMISS | StepAction.UPLOAD:
                await self._answer(step)
            case StepAction.GO:
                await tab.go(step.text)
            case StepAction.BACK:
                await tab.back()
            case StepAction.CLOSE if tab.is_pop_up:
                await tab.page.close()
            case StepAction.EXPECT:
                await self.targets.patiently(
                    lambda: self.targets.require_words(self.targets.records.renamed(step.text))
                )

    async def _click(self, step: RoutineStep) -> None:
        target = step.target
        button = page_input.BUTTONS[step.button]
        if target is None or target.role == BLANK:
            point = (step.x or 0, step.y or 0)
            if target:
                await self.targets.patiently(lambda: self.targets.require_blank(target, point))
            mouse = self._tab.page.mouse
            return await self._holding(step.key, mouse.click(*point, button=button, click_count=step.count))
        found, position = await self.targets.patiently(lambda: self.targets.reach(target))
        if step.checked is not None and found.element.checked == step.checked:
            return
        await self._holding(step.key, _click_on(await found.handle(), position, step))
        if step.checked is not None and not self._tab.question:
            await self.targets.patiently(lambda: self.targets.require(found, lambda now: now.checked == step.checked))

    async def _holding(self, keys: str, click: Awaitable[None]) -> None:
        page = self._tab.page

        async def held() -> None:
            try:
                async with page_input.holding(page, keys):
                    await click
            except Error:
                # A pop-up's button may close it before the click has been confirmed.
                if not (page.is_closed() and self._tab.is_open):
                    raise

        await self._tab.until_asked(held())

    async def _type(self, step: RoutineStep) -> None:
        found = await self.targets.focus(step.target, step.caret)
        if step.secret and not (found and found.element.is_secret):
            raise TargetLost("It is no longer a field for a password.")
        text = self._passwords[step.secret] if step.secret else step.text
        if step.input and not text:
            return await self._clear(found, step.caret)
        if found and found.element.role == "date" and _ISO_DATE.fullmatch(text):
            # Such a field takes keys in the browser's own order, and would make another date of these.
            handle = await found.handle()
            return await self._tab.until_asked(handle.fill(text.replace(" ", "T"), timeout=CLICK_MILLISECONDS))
        await self._tab.until_asked(page_input.write(self._tab.page, text))
        if found and step.stays and not self._tab.question:
            await self.targets.patiently(lambda: self.targets.require(found, lambda now: holds(now, text)))

    async def _clear(self, found: FoundElement | None, caret: Caret) -> None:
        """Nothing takes the place of what the field holds, and nothing is added after it."""
        if found and caret is Caret.OVER and found.element.value:
            await self._tab.until_asked((await found.handle()).fill("", timeout=CLICK_MILLISECONDS))
            await self.targets.patiently(lambda: self.targets.require(found, lambda now: not now.value.strip()))

    async def _choose_nothing(self, target: StepTarget) -> None:
        """A list that has no empty option is left as it is."""
        handle = await (await self.targets.patiently(lambda: self.targets.find(target))).handle()
        if await handle.query_selector('option[value=""]:enabled'):
            await self._tab.until_asked(handle.select_option(value="", timeout=CLICK_MILLISECONDS))

    async def _choose(self, target: StepTarget, label: str) -> None:
        async def offering() -> tuple[FoundElement, int]:
            found = await self.targets.find(target)
            options = [option.casefold() for option in found.element.options]
            if (count := options.count(label.casefold())) != 1:
                raise TargetNotReady(f"The list has {count or 'no'} such options.")
            return found, options.index(label.casefold())

        found, index = await self.targets.patiently(offering)
        await self._tab.until_asked((await found.handle()).select_option(index=index, timeout=CLICK_MILLISECONDS))

    async def _drag(self, target: StepTarget, step: RoutineStep) -> None:
        found, position = await self.targets.patiently(lambda: self.targets.reach(target))
        start = await found.point(position)
        end = (start[0] + step.by[0], start[1] + step.by[1])
        if onto := step.onto:
            try:
                goal, position = await self.targets.patiently(lambda: self.targets.reach(onto))
            except TargetLost as error:
                raise UserError(f"Where it goes was not found. {error}") from None
            end = await goal.point(position)
        under = await elements.at(self._tab.page, *start)
        if not under or under.element.key != found.element.key:
            raise UserError("It and where it goes are not on the screen together.")
        mouse = self._tab.page.mouse
        await mouse.move(*start)
        await mouse.down()
        await mouse.move(*end, steps=5)
        await self._tab.until_asked(mouse.up())

    async def _answer(self, step: RoutineStep) -> None:
        await self._tab.until_asked(asyncio.sleep(self._patience))
        question = self._tab.question
        if question is None:
            raise UserError("The page did not ask.")
        is_same = question.message.casefold() in (
            step.text.casefold(),
            self.targets.records.reworded(step.text).casefold(),
        )
        # An alert asks for no decision, and so may name another number or date than in teaching.
        if question.kind is PageQuestionKind.ALERT:
            is_same |= fits(message_pattern(step.text, ()), question.message, ())
        if question.is_for_files != (step.type is StepAction.UPLOAD) or not is_same:
            self.targets.require_no_question()
        files = list(map(Path, step.files))
        if missing := next((file for file in files if not file.is_file()), None):
            raise UserError(f"There is no file at {missing}.")
        accepts = step.type is not StepAction.DISMISS or question.kind is PageQuestionKind.ALERT
        await self._tab.answer(accept=accepts, text=step.answer, files=files)


async def _click_on(element: ElementHandle, position: Position, step: RoutineStep) -> None:
    try:
        await element.click(
            position=position,
            button=page_input.BUTTONS[step.button],
            click_count=step.count,
            timeout=CLICK_MILLISECONDS,
            no_wait_after=True,
        )
    except asyncio.CancelledError:
        # Or Playwright would go on waiting for its chance, and click after the replay was stopped.
        await element.dispose()
        raise
