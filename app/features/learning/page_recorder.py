"""Records what the owner does in the Web apps tab while a chore is being recorded."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.secrets import redacted
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.user_actions import UserAction
from autoclawd.app.features.learning.page_actions import action_of, may_be_kept, moment_of
from autoclawd.app.features.learning.steps import StepSplitter
from autoclawd.app.features.learning.values import RoutinePart
from autoclawd.app.features.webapps.sign_in_steps import sign_in_length
from autoclawd.app.features.webapps.values.expectations import PageLineKind
from autoclawd.app.features.webapps.values.routines import MOST_STEPS, StepAction

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.live import LivePage
    from autoclawd.app.features.webapps.recorder import RoutineRecorder
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.webapps.snapshots import PageSnapshot
    from autoclawd.app.features.webapps.tab import BrowserTab

# The last step still changes while it is one of these. Half a card number would not be known for one.
_UNFINISHED = (StepAction.TYPE, StepAction.CHOOSE)


@dataclass
class _Take:
    """An unbroken series of gestures on one page. `step_ids` name the recording's step that each belongs to."""

    live: LivePage
    recorder: RoutineRecorder
    is_whole: bool
    told: int = 0
    step_ids: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Told:
    take: _Take
    index: int
    view: ScreenView
    action: UserAction | None


class PageRecorder:
    """The web apps' `GestureListener` for one recording. Its two hooks are called on the asyncio thread."""

    def __init__(self, webapps: WebAppService, may_read: Callable[[], bool], wake: Callable[[], None]) -> None:
        self._webapps = webapps
        self._may_read = may_read
        self._wake = wake
        self._since = now()
        self._takes: list[_Take] = []
        self._waiting: deque[_Told] = deque()

    def recorder_for(self, live: LivePage, tab: BrowserTab) -> RoutineRecorder | None:
        from autoclawd.app.features.webapps.recorder import RoutineRecorder

        if not self._may_record(live, tab):
            live.chore_recorder = None
        elif not (take := self._take_of(live.chore_recorder)) or len(take.recorder.steps) >= MOST_STEPS - 1:
            # After a gap, the rest is only the tail of a chore, and would not do it if it were replayed.
            is_first = not any(each.live is live and each.recorder.steps for each in self._takes)
            live.chore_recorder = RoutineRecorder(tab.address)
            is_whole = is_first and bool(tab.address) and not (tab.is_pop_up or tab.question)
            self._takes.append(_Take(live, live.chore_recorder, is_whole))
        return live.chore_recorder

    def recorded(self, live: LivePage, tab: BrowserTab, recorder: RoutineRecorder) -> None:
        if not (take := self._take_of(recorder)):
            # A routine is being taught, which the owner saves or discards.
            self._takes.append(take := _Take(live, recorder, is_whole=False))
        steps = recorder.steps
        if self._may_record(live, tab):
            self._tell(take, len(steps) - bool(steps and steps[-1].type in _UNFINISHED))
        else:
            take.told = len(steps)
            take.is_whole = False

    def write(self, splitter: StepSplitter) -> None:
        while self._waiting:
            told = self._waiting.popleft()
            told.take.step_ids[told.index] = splitter.act(told.view, told.action)

    def forget(self) -> None:
        self._since = now()
        self._waiting.clear()
        for take in self._takes:
            take.is_whole = False

    def conclude(self) -> None:
        """Waits for the sites' answers to the last gestures."""
        for take in self._takes:
            is_whole = take.is_whole
            take.is_whole = False
            with suppress(UserError):
                take.is_whole = self._webapps.driver().run(self._conclude(take)) and is_whole

    def routine_parts(self) -> Iterator[tuple[str, RoutinePart]]:
        """By the id of a step. Signing in is left to the web app's own routine for that."""
        for take in self._takes:
            steps = take.recorder.steps
            first = sign_in_length(take.recorder.url, steps)
            addresses = [each.address for each in take.recorder.snapshots[first:]]
            is_safe = may_be_kept(steps[first:]) and all(redacted(each) == each for each in addresses)
            if take.is_whole and is_safe and any(map(action_of, steps[first:])):
                id = new_id()
                for step_id in dict.fromkeys(take.step_ids.values()):
                    if own := [index for index in range(first, len(steps)) if take.step_ids.get(index) == step_id]:
                        yield (
                            step_id,
                            RoutinePart(
                                take=id,
                                webapp_id=take.live.app.id,
                                url=addresses[own[0] - first],
                                first=own[0],
                                steps=tuple(steps[index] for index in own),
                            ),
                        )

    async def _conclude(self, take: _Take) -> bool:
        """Whether each step is known with what it did."""
        live = take.live
        recorder = take.recorder
        async with live.turn:
            self._tell(take, len(recorder.steps))
            if live.chore_recorder is not recorder:
                return False
            try:
                if not (recorder.steps and (tab := live.tab) and tab.is_open):
                    return False
                await recorder.conclude(tab)
            finally:
                live.chore_recorder = None
                live.announce()
            if not self._may_record(live, tab):
                return False
            self._waiting.append(_Told(take, len(recorder.steps), _view(live, recorder.latest, now()), None))
            return True

    def _tell(self, take: _Take, count: int) -> None:
        has_url = self._webapps.exclusions().has_url
        for index in range(take.told, count):
            step = take.recorder.steps[index]
            page = take.recorder.snapshots[index]
            if has_url(page.address) or (step.type is StepAction.GO and has_url(step.text)):
                take.is_whole = False
            elif (at := moment_of(step)) >= self._since:
                self._waiting.append(_Told(take, index, _view(take.live, page, at), action_of(step)))
                self._wake()
        take.told = max(take.told, count)

    def _take_of(self, recorder: RoutineRecorder | None) -> _Take | None:
        return next((each for each in self._takes if each.recorder is recorder), None)

    def _may_record(self, live: LivePage, tab: BrowserTab) -> bool:
        from autoclawd.app.features.webapps.exposure import is_excluded

        return self._may_read() and not is_excluded(live, tab, self._webapps.exclusions())


def _view(live: LivePage, page: PageSnapshot, at: datetime) -> ScreenView:
    """Of its text, only the messages: they say how the last action went."""
    heading = next((line.text for line in page.lines if line.kind is PageLineKind.HEADING), "")
    messages = "\n".join(plain(line.text) for line in page.lines if line.kind.is_marked)
    return ScreenView(
        at=at, app=live.app.name, title=redacted(plain(heading)), url=redacted(page.address), text=redacted(messages)
    )
