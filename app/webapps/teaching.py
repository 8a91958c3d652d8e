"""The owner's hands on a live page, and the recording of what they do."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playwright.async_api import Error

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.routines import Draft, Move, Step
from autoclawd.app.domain.webapps import PAGE_HEIGHT, PAGE_WIDTH, Gesture, Hand, Use, Way
from autoclawd.app.webapps import elements, hands
from autoclawd.app.webapps.live import Live, LivePages
from autoclawd.app.webapps.recorder import Recorder
from autoclawd.app.webapps.tab import Tab

_POINTING = (Hand.MOVE, Hand.DOWN, Hand.UP, Hand.WHEEL)
_COPYING = ("ControlOrMeta+c", "ControlOrMeta+x")


def require_no_replay(live: Live) -> None:
    if live.use is Use.REPLAYING:
        raise UserError(f"{live.app.name} is replaying a routine. Wait until that has ended, or stop it.")


class Teaching:
    def __init__(self, pages: LivePages) -> None:
        self._pages = pages

    async def begin(self, live: Live) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            require_no_replay(live)
            if tab.is_pop_up or tab.question or not tab.address:
                raise UserError("A routine starts on a page of its own. Close the pop-up or the dialog, or reload.")
            if live.use is not Use.TEACHING:
                live.recorder, live.use = Recorder(tab.address), Use.TEACHING

    async def draft(self, live: Live, *, stop: bool) -> Draft:
        """The steps stay until they are saved or discarded."""
        require_no_replay(live)
        async with live.turn:
            if not (recorder := live.recorder):
                raise UserError(f"Nothing has been recorded in {live.app.name}. Press Teach first.")
            if live.recording and (tab := live.tab) and tab.is_open:
                await recorder.conclude(tab)
            live.use = None if stop and live.recording else live.use
            live.announce()
            return Draft(webapp_id=live.app.id, url=recorder.url, steps=tuple(recorder.steps))

    async def discard(self, live: Live) -> None:
        live.use, live.recorder = None if live.recording else live.use, None
        live.announce()

    async def touch(self, live: Live, gestures: Sequence[Gesture]) -> str | None:
        """Gives the text that they copied, if any."""
        require_no_replay(live)
        copied = None
        async with self._pages.using(live) as tab:
            for gesture in gestures:
                if gesture.kind is Hand.KEY and gesture.key in _COPYING and not tab.question:
                    copied = await tab.until_asked(elements.selection(tab.page)) or None
                if not tab.question:
                    async with tab.unless_frozen():
                        await self._make(tab, gesture, live.recording)
        return copied

    async def _make(self, tab: Tab, gesture: Gesture, recorder: Recorder | None) -> None:
        page = tab.page
        gesture = replace(gesture, x=min(max(gesture.x, 0), PAGE_WIDTH - 1), y=min(max(gesture.y, 0), PAGE_HEIGHT - 1))
        if gesture.kind in _POINTING and tab.pointer != (gesture.x, gesture.y):
            tab.pointer = gesture.x, gesture.y
            with suppress(Error):
                await tab.until_asked(page.mouse.move(*tab.pointer))
        if gesture.kind is Hand.MOVE:
            return
        if recorder:
            await recorder.watch(tab, gesture)
            # If this fails, the page does not get the gesture either, and so the routine lacks nothing.
            await tab.until_asked(recorder.before(page, gesture))
        with suppress(Error):
            await tab.until_asked(hands.make(page, gesture))
            if recorder:
                await tab.until_asked(recorder.after(page, gesture))

    async def go(self, live: Live, way: Way | str) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            page, left = tab.page, tab.address
            if recorder := live.recording:
                await recorder.watch(tab)
            if tab.question:
                await tab.answer(accept=False)
            if way is Way.BACK:
                step = Step(type=Move.BACK)
                await tab.back()
            elif way is Way.CLOSE:
                step = Step(type=Move.CLOSE)
                await (page.close() if tab.is_pop_up else tab.settle())
            else:
                step = Step(type=Move.GO, text=(left or live.app.url) if way is Way.RELOAD else way)
                live.problem = ""
                await (tab.reload() if way is Way.RELOAD and left else tab.go(step.text))
            if recorder:
                recorder.add(step, left)

    async def answer(self, live: Live, accept: bool, text: str, files: Sequence[Path]) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            if not (question := tab.question):
                raise UserError("The page is not asking anything.")
            if missing := next((file for file in files if not file.is_file()), None):
                raise UserError(f"There is no file at {missing}. Choose another.")
            if question.is_for_files:
                step = Step(type=Move.UPLOAD, files=tuple(map(str, files if accept else ())))
            else:
                step = Step(type=Move.ACCEPT if accept else Move.DISMISS, text=question.message, answer=text)
            if recorder := live.recording:
                await recorder.watch(tab)
                recorder.add(step, tab.address)
            await tab.answer(accept=accept, text=text, files=files)
