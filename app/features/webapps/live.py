"""Each web app's live page. It opens on demand, comes back after a crash, and closes when idle."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.events import Publish
from autoclawd.app.features.webapps.browser import Browser
from autoclawd.app.features.webapps.elements import FoundElement
from autoclawd.app.features.webapps.events import PagePainted, WebAppChanged
from autoclawd.app.features.webapps.recorder import RoutineRecorder
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.webapps.tab import BrowserTab, explaining_the_browser
from autoclawd.app.features.webapps.values.webapps import PageState, PageUse, WebApp, site_of

log = logging.getLogger(__name__)

T = TypeVar("T")

# A page that crashes again sooner is left until someone asks for it.
REOPEN_SECONDS = 10
KEEP_LOGINS_SECONDS = 2


class LivePage:
    """Changed only on the asyncio thread. `turn` is held by whoever is acting on the page.

    `numbered` is what a model last saw, and `sites` where it may act. `halted` is as in `WebApp`. `chore_recorder` is a
    `GestureListener`'s, and lasts only while the page has no other use.
    """

    def __init__(self, app: WebApp, publish: Publish) -> None:
        self.app = app
        self.tab: BrowserTab | None = None
        self.turn = asyncio.Lock()
        self.opening = asyncio.Lock()
        self.use: PageUse | None = None
        self.recorder: RoutineRecorder | None = None
        self.chore_recorder: RoutineRecorder | None = None
        self.problem = ""
        self.is_watched = False
        self.lent_until = 0.0
        self.sites = {site_of(app.url)}
        self.numbered: dict[int, FoundElement] = {}
        self.halted: str | None = None
        self.suggested: FoundElement | None = None
        self._publish = publish
        self._told = app

    @property
    def is_lent(self) -> bool:
        return time.time() < self.lent_until

    @property
    def view(self) -> WebApp:
        tab = self.tab if self.tab and self.tab.is_open else None
        state = PageState.READY if tab else PageState.STOPPED
        if self.problem:
            state = PageState.FAILED
        return replace(
            self.app,
            state=PageState.STARTING if self.opening.locked() else state,
            problem=self.problem,
            address=tab.address if tab else "",
            is_pop_up=bool(tab and tab.is_pop_up),
            question=tab.question if tab else None,
            note=tab.note if tab else "",
            use=self.use,
            recorded=len(self.recorder.steps) if self.recorder else 0,
            is_lent=self.is_lent,
            halted=self.halted,
        )

    @property
    def recording(self) -> RoutineRecorder | None:
        return self.recorder if self.use in (PageUse.TEACHING, PageUse.ASSISTING) else None

    def note_download(self) -> None:
        recorder = self.recorder if self.use is PageUse.TEACHING else self.chore_recorder
        if recorder and (steps := recorder.steps):
            steps[-1] = replace(steps[-1], downloads=True)

    def require_halted_by(self, replay_id: str) -> None:
        if self.halted != replay_id:
            raise UserError("The page is no longer where that replay stopped. Replay the routine again.")

    def announce(self) -> None:
        if self.use:
            self.chore_recorder = None
        elif self.tab and not self.chore_recorder:
            # They hold whatever was typed.
            self.tab.submissions.clear()
        if (view := self.view) != self._told:
            self._told = view
            self._publish(WebAppChanged(view))


class LivePages:
    """Opens, shares and closes the page of each web app, all in one browser."""

    def __init__(
        self,
        browser: Browser,
        settings: Callable[[], WebAppSettings],
        exclusions: Callable[[], Exclusions],
        publish: Publish,
        visit: Callable[[str], None],
    ) -> None:
        self.browser = browser
        self.exclusions = exclusions
        self.pages: dict[str, LivePage] = {}
        self._settings = settings
        self._publish = publish
        self._visit = visit
        self._background: set[asyncio.Task[Any]] = set()
        self._idling: asyncio.Task[None] | None = None
        self._reopened_at = -REOPEN_SECONDS * 1.0

    def of(self, app: WebApp) -> LivePage:
        return self.pages.get(app.id) or self.pages.setdefault(app.id, LivePage(app, self._publish))

    @asynccontextmanager
    async def using(self, live: LivePage, *, at: str | None = None) -> AsyncIterator[BrowserTab]:
        """The page, open, and for no one else meanwhile. With `at`, it starts afresh there."""
        async with live.turn:
            try:
                with explaining_the_browser():
                    yield await self._opened(live, at)
            finally:
                self.touch()
                live.announce()

    async def open(self, live: LivePage) -> None:
        """Its state says how that went."""
        with suppress(UserError):
            if live.problem or not (live.tab and live.tab.is_open):
                async with self.using(live, at=live.app.url if live.problem and not live.use else None):
                    pass

    async def watch(self, live: LivePage, is_watched: bool) -> None:
        live.is_watched = is_watched
        if is_watched:
            self.later(self.open(live))
        if live.tab:
            await live.tab.watch(is_watched)
        self.touch()

    def later(self, work: Coroutine[Any, Any, T], *, is_awaited: bool = False) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard if is_awaited else self._finished)
        return task

    def touch(self) -> None:
        if self._idling:
            self._idling.cancel()
        self._idling = self.later(self._idle())

    async def renew(self, live: LivePage, app: WebApp) -> None:
        live.app = app
        live.announce()

    async def release(self, live: LivePage) -> None:
        """A halted replay cannot go on once its steps have been edited."""
        live.halted = None
        live.announce()

    async def remove(self, id: str) -> None:
        async def close(live: LivePage) -> None:
            # It may still be opening.
            async with live.turn:
                if tab := live.tab:
                    live.tab = None
                    await tab.close()

        if live := self.pages.pop(id, None):
            live.is_watched = False
            self.later(close(live))

    async def stop_browser(self) -> None:
        for live in list(self.pages.values()):
            live.tab = None
            live.chore_recorder = None
            live.halted = None
            live.problem = ""
            live.use = None if live.use is PageUse.ASSISTING else live.use
            live.announce()
        await self.browser.close()

    async def close(self) -> None:
        while self._background:
            running = list(self._background)
            for task in running:
                task.cancel()
            await asyncio.wait(running)
        await self.stop_browser()

    async def _opened(self, live: LivePage, at: str | None) -> BrowserTab:
        tab = live.tab
        try:
            if tab and tab.is_open:
                if at:
                    await self._start_at(live, tab, at)
                return tab
            async with live.opening:
                live.problem = ""
                live.tab = None
                live.announce()
                if tab:
                    await tab.close()
                painted = PagePainted(live.app.id)
                page = await self.browser.new_page()
                tab = live.tab = BrowserTab(
                    page,
                    changed=lambda: self._changed(live),
                    painted=lambda: self._publish(painted),
                    downloading=live.note_download,
                    is_in_use=lambda: bool(live.use or live.chore_recorder),
                )
                await tab.watch(live.is_watched)
                await self._start_at(live, tab, at or live.app.url)
                return tab
        except (UserError, OSError) as error:
            live.problem = explain(error)
            raise

    async def _start_at(self, live: LivePage, tab: BrowserTab, url: str) -> None:
        live.halted = None
        live.problem = ""
        tab.note = ""
        await asyncio.to_thread(self._visit, url)
        await tab.start_at(url)
        if url == live.app.url:
            live.sites.add(site_of(tab.address))

    def _changed(self, live: LivePage) -> None:
        if live.tab and not live.tab.is_open and not live.problem:
            live.problem = "The page crashed or froze. Reload to open it again."
            live.chore_recorder = None
            live.halted = None
            if live.use is PageUse.TEACHING:
                live.use = None
            if live.is_watched and time.monotonic() - self._reopened_at > REOPEN_SECONDS:
                self._reopened_at = time.monotonic()
                self.later(self.open(live))
        live.announce()

    async def _idle(self) -> None:
        await asyncio.sleep(KEEP_LOGINS_SECONDS)
        await self.browser.keep_logins()
        await asyncio.sleep(self._settings().idle_minutes * 60)
        pages = list(self.pages.values())
        if not any(
            live.is_watched or live.turn.locked() or live.use is PageUse.TEACHING or live.chore_recorder
            for live in pages
        ):
            self._idling = None
            await self.stop_browser()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._background.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A web app's work failed", exc_info=task.exception())
