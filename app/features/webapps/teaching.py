"""The owner's hands on a live page, and the recording of what they do."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from playwright.async_api import Error

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements, page_input
from autoclawd.app.features.webapps.expecting import typed_in
from autoclawd.app.features.webapps.live import LivePage, LivePages
from autoclawd.app.features.webapps.reading import pointed_output
from autoclawd.app.features.webapps.recorder import RoutineRecorder
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.outputs import OutputKind, ReplayOutput
from autoclawd.app.features.webapps.values.routines import RoutineDraft, RoutineStep, StepAction, outputs_of
from autoclawd.app.features.webapps.values.webapps import (
    PAGE_HEIGHT,
    PAGE_WIDTH,
    Gesture,
    GestureKind,
    Navigation,
    PageUse,
)

_POINTING = (GestureKind.MOVE, GestureKind.DOWN, GestureKind.UP, GestureKind.WHEEL)
_COPYING = ("ControlOrMeta+c", "ControlOrMeta+x")


def require_no_replay(live: LivePage) -> None:
    if live.use is PageUse.REPLAYING:
        raise UserError(f"{live.app.name} is replaying a routine. Wait until that has ended, or stop it.")


class GestureListener(Protocol):
    """Another feature's way to have the owner's gestures recorded."""

    def recorder_for(self, live: LivePage, tab: BrowserTab) -> RoutineRecorder | None:
        """Asked before each gesture, unless a routine is being recorded."""

    def recorded(self, live: LivePage, tab: BrowserTab, recorder: RoutineRecorder) -> None:
        """The recorder, its own or a routine's, may have more steps."""


class TeachingSession:
    """Passes the owner's gestures to a page, and records them while a routine is being taught."""

    def __init__(self, pages: LivePages, listener: Callable[[], GestureListener | None]) -> None:
        self._pages = pages
        self._listener = listener

    async def begin(self, live: LivePage) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            require_no_replay(live)
            if tab.is_pop_up or tab.question or not tab.address:
                raise UserError("A routine starts on a page of its own. Close the pop-up or the dialog, or reload.")
            if live.use is not PageUse.TEACHING:
                live.recorder = RoutineRecorder(tab.address)
                live.use = PageUse.TEACHING

    async def draft(self, live: LivePage, *, stop: bool) -> RoutineDraft:
        """The steps stay until they are saved or discarded."""
        require_no_replay(live)
        async with live.turn:
            if not (recorder := live.recorder):
                raise UserError(f"Nothing has been recorded in {live.app.name}. Press Teach first.")
            if live.recording and (tab := live.tab) and tab.is_open:
                await recorder.conclude(tab)
            live.use = None if stop and live.recording else live.use
            live.announce()
            return RoutineDraft(webapp_id=live.app.id, url=recorder.url, steps=tuple(recorder.steps))

    async def discard(self, live: LivePage) -> None:
        live.use = None if live.recording else live.use
        live.recorder = None
        live.announce()

    async def touch(self, live: LivePage, gestures: Sequence[Gesture]) -> str | None:
        """Gives the text that they copied, if any."""
        require_no_replay(live)
        copied = None
        async with self._pages.using(live) as tab:
            for gesture in gestures:
                if gesture.kind is GestureKind.KEY and gesture.key in _COPYING and not tab.question:
                    copied = await tab.until_asked(elements.selection(tab.page)) or None
                if not tab.question:
                    async with tab.unless_frozen():
                        recorder = None if gesture.kind is GestureKind.MOVE else self._recorder_for(live, tab)
                        await self._make(tab, gesture, recorder)
                        self._announce_steps(live, tab, recorder)
        return copied

    def _recorder_for(self, live: LivePage, tab: BrowserTab) -> RoutineRecorder | None:
        listener = self._listener()
        return live.recording or (listener.recorder_for(live, tab) if listener else None)

    def _announce_steps(self, live: LivePage, tab: BrowserTab, recorder: RoutineRecorder | None) -> None:
        if recorder and not recorder.is_a_models and (listener := self._listener()):
            listener.recorded(live, tab, recorder)

    async def _make(self, tab: BrowserTab, gesture: Gesture, recorder: RoutineRecorder | None) -> None:
        page = tab.page
        gesture = replace(gesture, x=min(max(gesture.x, 0), PAGE_WIDTH - 1), y=min(max(gesture.y, 0), PAGE_HEIGHT - 1))
        if gesture.kind in _POINTING and tab.pointer != (gesture.x, gesture.y):
            tab.pointer = gesture.x, gesture.y
            with suppress(Error):
                await tab.until_asked(page.mouse.move(*tab.pointer))
        if gesture.kind is GestureKind.MOVE:
            return
        if recorder:
            await recorder.watch(tab, gesture)
            # If this fails, the page does not get the gesture either, and so the routine lacks nothing.
            await tab.until_asked(recorder.before(page, gesture))
        with suppress(Error):
            await tab.until_asked(page_input.make(page, gesture))
            if recorder:
                await tab.until_asked(recorder.after(page, gesture))

    async def point(self, live: LivePage, point: tuple[float, float], kind: OutputKind) -> ReplayOutput:
        """Makes an output of what is at the point, and gives what that holds now. The page gets no click."""
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            if not (recorder := live.recording) or tab.question:
                raise UserError("Outputs are pointed at while teaching, with no dialog open. Press Teach first.")
            steps = tuple(recorder.steps)
            target, seen = await pointed_output(tab.page, point, kind, typed_in(steps), outputs_of(steps))
            if not steps:
                await recorder.watch(tab)
            recorder.add_read(target, tab.address)
            return seen.without_rows()

    async def go(self, live: LivePage, way: Navigation | str) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            page = tab.page
            left = tab.address
            if recorder := self._recorder_for(live, tab):
                await recorder.watch(tab)
            if tab.question:
                await tab.answer(accept=False)
            if way is Navigation.BACK:
                step = RoutineStep(type=StepAction.BACK)
                await tab.back()
            elif way is Navigation.CLOSE:
                step = RoutineStep(type=StepAction.CLOSE)
                await (page.close() if tab.is_pop_up else tab.settle())
            else:
                step = RoutineStep(type=StepAction.GO, text=(left or live.app.url) if way is Navigation.RELOAD else way)
                live.problem = ""
                await (tab.reload() if way is Navigation.RELOAD and left else tab.go(step.text))
            if recorder:
                recorder.add(step, left)
            self._announce_steps(live, tab, recorder)

    async def answer(self, live: LivePage, accept: bool, text: str, files: Sequence[Path]) -> None:
        require_no_replay(live)
        async with self._pages.using(live) as tab:
            if not (question := tab.question):
                raise UserError("The page is not asking anything.")
            if missing := next((file for file in files if not file.is_file()), None):
                raise UserError(f"There is no file at {missing}. Choose another.")
            if question.is_for_files:
                step = RoutineStep(type=StepAction.UPLOAD, files=tuple(map(str, files if accept else ())))
            else:
                step = RoutineStep(
                    type=StepAction.ACCEPT if accept else StepAction.DISMISS, text=question.message, answer=text
                )
            if recorder := self._recorder_for(live, tab):
                await recorder.watch(tab)
                recorder.add(step, tab.address)
            self._announce_steps(live, tab, recorder)
            await tab.answer(accept=accept, text=text, files=files)
