"""Gives a step that lost its target a new one: the element that the owner points at, or approves."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from autoclawd import resources
from autoclawd.app.domain.chat import UserMessage
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.dependence import as_taught
from autoclawd.app.features.webapps.driver import PageDriver
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.exposure import is_excluded
from autoclawd.app.features.webapps.inputs import filled
from autoclawd.app.features.webapps.live import LivePage
from autoclawd.app.features.webapps.page_agent import described
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.routines import (
    RepairSuggestion,
    Replay,
    Routine,
    RoutineStep,
    StepAction,
    StepTarget,
)
from autoclawd.app.providers.chat.client import ChatClient

MOST_ELEMENTS = 300


def suits(element: Element, step: RoutineStep) -> bool:
    if step.type is StepAction.TYPE:
        is_at_home = not step.secret or step.target is None or element.site == step.target.site
        return element.is_field and element.is_secret == bool(step.secret) and is_at_home
    return element.role == "list" if step.type is StepAction.CHOOSE else True


def mended(steps: Sequence[RoutineStep], index: int, target: StepTarget, element: Element) -> list[RoutineStep]:
    """The steps that follow on the same element, such as typing after a click, are mended with it."""
    done = list(steps)
    lost = steps[index].target
    assert lost
    for place, step in enumerate(steps[index:], index):
        if not step.target or replace(step.target, spot=None) != replace(lost, spot=None) or not suits(element, step):
            break
        checked = None if element.checked is None else step.checked
        done[place] = replace(step, target=replace(target, spot=step.target.spot), checked=checked)
    return done


class StepRepairer:
    """Works out new steps for a routine whose replay halted at an element that it could not find."""

    def __init__(self, driver: PageDriver, live: LivePage, routine: Routine, replay: Replay) -> None:
        if not replay.can_be_mended:
            raise UserError("Only a replay that lost its target can be mended, and only until the steps are changed.")
        live.require_halted_by(replay.id)
        self._driver = driver
        self._live = live
        self._routine = routine
        self._replay = replay
        self._step = routine.steps[replay.step - 1]

    def steps_with(self, point: tuple[float, float] | None) -> list[RoutineStep]:
        """With no point, the element is the one that was suggested."""
        found, target = self._driver.run(self._meant(point))
        if not suits(found.element, self._step):
            raise UserError(f"That is {target}, which cannot take this step: {self._step}. Point at another.")
        taught = as_taught(target, self._routine.steps[: self._replay.step], self._replay.inputs)
        return mended(self._routine.steps, self._replay.step - 1, taught, found.element)

    def suggest(self, chat: ChatClient) -> RepairSuggestion:
        shown = self._driver.run(self._shown())
        found = dict(enumerate((each for each in shown if suits(each.element, self._step)), 1))
        *before, step = map(str, filled(self._routine.steps, self._replay.inputs)[: self._replay.step])
        lines = [described(number, each.element, shown) for number, each in found.items()]
        asked = json.dumps({"before": before[-10:], "step": step, "elements": lines}, ensure_ascii=False)
        answer = chat.turn(
            Origin.OWNER, SpendingPurpose.MEND, resources.prompt("mend_routine"), [UserMessage(asked)]
        ).reply.text
        number = re.fullmatch(r"\W*(\d{1,4})\W*", answer)
        if not (number and (chosen := found.get(int(number[1])))):
            raise UserError("The model is sure of no element. Point at the right one, or teach the routine again.")
        return self._driver.run(self._propose(chosen))

    async def _shown(self) -> list[FoundElement]:
        async with self._driver.pages.using(self._live) as tab:
            if is_excluded(self._live, tab, self._driver.pages.exclusions()):
                raise UserError("That site is in screen.excluded_sites, so no model sees it. Point at the element.")
            return await elements.shown(tab.page, MOST_ELEMENTS, is_anywhere=True)

    async def _propose(self, found: FoundElement) -> RepairSuggestion:
        async with self._driver.pages.using(self._live):
            await elements.ask(found.frame, "spot", found.element.key, None)
            self._live.suggested = found
            return RepairSuggestion(target=await found.target(), box=await found.box())

    async def _meant(self, point: tuple[float, float] | None) -> tuple[FoundElement, StepTarget]:
        async with self._driver.pages.using(self._live) as tab:
            self._live.require_halted_by(self._replay.id)
            found = await elements.at(tab.page, *point) if point else self._live.suggested
            if not (found and await found.again()):
                raise UserError("There is no element there. Point at a control, or at some words.")
            return found, await found.target()
