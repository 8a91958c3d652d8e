"""A model works a page by the numbers of its elements. Each act is a step, done and recorded like a taught one."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.text import plain
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.exposure import is_excluded
from autoclawd.app.features.webapps.live import LivePage, LivePages
from autoclawd.app.features.webapps.matching import holds, target_for
from autoclawd.app.features.webapps.recorder import RoutineRecorder
from autoclawd.app.features.webapps.step_runner import StepRunner
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.teaching import require_no_replay
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import Caret, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import PageReading, PageUse, site_of

MOST_ELEMENTS = 150
MOST_OPTIONS = 40
VALUE_CHARACTERS = 200
# What was seen a moment ago is there, or has gone.
PATIENCE_SECONDS = 2


class PageAgent:
    """Lets a model see and work a page that the owner has lent it."""

    def __init__(self, pages: LivePages) -> None:
        self._pages = pages
        # Never used twice, so that a number from an earlier look cannot come to mean something else.
        self._numbers = itertools.count(1)

    async def lend(self, live: LivePage, seconds: float) -> None:
        live.lent_until = time.time() + seconds
        self._pages.later(self._lapse(live, seconds))
        live.announce()

    async def _lapse(self, live: LivePage, seconds: float) -> None:
        await asyncio.sleep(seconds + 0.1 if seconds else 0)
        if not live.is_lent and live.use is PageUse.ASSISTING:
            live.use = None
        live.announce()

    async def see(self, live: LivePage) -> PageReading:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            await tab.settle()
            return await self._sight(live, tab)

    async def act(self, live: LivePage, step: RoutineStep, number: int | None = None) -> PageReading:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            if live.use in (PageUse.TEACHING, PageUse.REPLAYING):
                raise UserError(f"The owner is using {live.app.name}. Try again later.")
            if step.type is StepAction.BACK and tab.question and not self._is_at_home(live, tab):
                # Nobody else may read the question, and going back is the only way out.
                await tab.answer(accept=False)
            if step.type is not StepAction.BACK:
                self._require_home(live, tab)
            if live.use is not PageUse.ASSISTING or not live.recorder:
                if live.recorder and live.recorder.steps and not live.recorder.is_a_models:
                    raise UserError(
                        "The owner has taught steps here that are not saved. They must save or discard them."
                    )
                live.recorder = RoutineRecorder(tab.address, is_a_models=True)
                live.use = PageUse.ASSISTING
                live.announce()
            recorder = live.recorder
            began_at = tab.address
            found = await self._subject(live, tab, step, number)
            step = await _aimed(tab, step, found)
            await recorder.watch(tab)
            await StepRunner(tab, PATIENCE_SECONDS).do(step)
            if found and step.type is StepAction.TYPE and not tab.question and (now := await found.again()):
                step = replace(step, stays=holds(now, step.text))
            recorder.add(step, began_at)
            await recorder.conclude(tab)
            return await self._sight(live, tab)

    async def _subject(
        self, live: LivePage, tab: BrowserTab, step: RoutineStep, number: int | None
    ) -> FoundElement | None:
        if tab.question:
            return None
        if number is None:
            found = await elements.focused(tab.page) if step.type is StepAction.KEY else None
        else:
            seen = live.numbered.get(number)
            now = await seen.again() if seen else None
            if not (seen and now and _is_as_seen(now, seen.element)):
                raise UserError(f"There is no element {number} on the page now. Look at it again.")
            found = replace(seen, element=now)
        if found and found.element.site not in live.sites:
            raise UserError(f"That is part of {found.element.site}, which the owner has not lent.")
        if found and found.element.is_secret and step.type is not StepAction.CLICK and step.key not in ("Enter", "Tab"):
            raise UserError("That is a field for a password. Ask the owner to sign in, in the Web apps tab.")
        return found

    async def _sight(self, live: LivePage, tab: BrowserTab) -> PageReading:
        self._require_home(live, tab)
        if tab.question:
            return PageReading(address=tab.address, question=tab.question)
        found = await tab.until_asked(elements.shown(tab.page, MOST_ELEMENTS)) or []
        live.numbered = {next(self._numbers): each for each in found}
        picture = Picture.of(await tab.photograph(), "image/jpeg")
        self._require_home(live, tab)
        return PageReading(
            address=tab.address,
            elements=tuple(described(number, each.element, found) for number, each in live.numbered.items()),
            picture=picture,
        )

    def _is_at_home(self, live: LivePage, tab: BrowserTab) -> bool:
        return site_of(tab.address) in live.sites and not is_excluded(live, tab, self._pages.exclusions())

    def _require_home(self, live: LivePage, tab: BrowserTab) -> None:
        """All web apps share the browser's logins, so a link must not carry the consent to another."""
        if is_excluded(live, tab, self._pages.exclusions()):
            raise UserError("The page is at a site that the owner has excluded, and is never shown. Go back.")
        if tab.address and site_of(tab.address) not in live.sites:
            raise UserError(f"The page has gone on to {site_of(tab.address)}, which the owner has not lent. Go back.")


def described(number: int, element: Element, others: Sequence[FoundElement]) -> str:
    """One line, as: 7 button “Delete” by “Invoice 42”."""
    within = target_for(element, [each.element for each in others]).within if element.role != "text" else ()
    value = "" if element.is_secret else element.value[:VALUE_CHARACTERS]
    notes = {
        f"“{element.name}”": element.name,
        f"({element.mark})": element.mark,
        f"by “{' | '.join(within)}”": within,
        f"holds “{plain(value)}”": value,
        f"offers {' | '.join(element.options[:MOST_OPTIONS])}": element.options,
        "ticked": element.checked,
        "disabled": not element.is_enabled,
    }
    return " ".join([str(number), element.role, *(note for note, applies in notes.items() if applies)])


def _is_as_seen(now: Element, seen: Element) -> bool:
    """A page may give the same element another row's words."""
    return (now.role, now.name, now.row) == (seen.role, seen.name, seen.row)


async def _aimed(tab: BrowserTab, step: RoutineStep, found: FoundElement | None) -> RoutineStep:
    if step.type in (StepAction.ACCEPT, StepAction.DISMISS):
        if not tab.question:
            raise UserError("The page is not asking anything.")
        # Only the owner chooses files.
        return (
            RoutineStep(type=StepAction.UPLOAD)
            if tab.question.is_for_files
            else replace(step, text=tab.question.message)
        )
    if step.type is StepAction.BACK and tab.is_pop_up:
        return RoutineStep(type=StepAction.CLOSE)
    if not found or found.element.role == "area":
        return replace(step, target=await elements.blank(tab.page)) if step.type is StepAction.KEY else step
    step = replace(step, target=await found.target())
    element = found.element
    if step.type is StepAction.CLICK and element.checked is not None:
        return replace(step, checked="radio" in element.role or not element.checked)
    if step.type is StepAction.TYPE and element.role == "list":
        return replace(step, type=StepAction.CHOOSE)
    if step.type is StepAction.TYPE and not element.is_field:
        raise UserError(f"Nothing can be typed in {step.target}. Choose a textbox or a list.")
    return replace(step, caret=Caret.OVER) if step.type is StepAction.TYPE else step
