"""The way from actions, which are synchronous, to the live pages on the asyncio thread."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Mapping
from concurrent.futures import CancelledError
from typing import Any, TypeVar
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.forgetting import Everything, ForgetRequest, Phrase
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.events import Publish
from autoclawd.app.features.webapps.browser import Browser
from autoclawd.app.features.webapps.exposure import exposure_of
from autoclawd.app.features.webapps.folders import BROWSER
from autoclawd.app.features.webapps.library import RoutineLibrary
from autoclawd.app.features.webapps.live import LivePage, LivePages
from autoclawd.app.features.webapps.output_files import OutputFiles
from autoclawd.app.features.webapps.page_agent import PageAgent
from autoclawd.app.features.webapps.replayer import Replayer
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.webapps.tab import explaining_the_browser
from autoclawd.app.features.webapps.teaching import GestureListener, TeachingSession
from autoclawd.app.features.webapps.values.webapps import Exposure, PageUse, strictest
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import AsyncThread
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile

T = TypeVar("T")


class PageDriver:
    """Runs work on the live pages from any thread, and waits for its result."""

    def __init__(
        self,
        *,
        home: Home,
        settings: SettingsFile,
        exclusions: Callable[[], Exclusions],
        library: RoutineLibrary,
        ledger: Ledger,
        environment: Mapping[str, str],
        host: AsyncThread,
        publish: Publish,
        gesture_listener: Callable[[], GestureListener | None],
    ) -> None:
        self._host = host
        self._ledger = ledger
        self._is_closed = False
        browser = Browser(BROWSER.within(home), settings, environment)
        self.pages = LivePages(browser, lambda: settings.of(WebAppSettings), exclusions, publish, self._note_visit)
        self.replayer = Replayer(
            self.pages, library, OutputFiles(home), lambda: settings.of(WebAppSettings).wait_seconds
        )
        self.teaching = TeachingSession(self.pages, gesture_listener)
        self.assisting = PageAgent(self.pages)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Closing the app ends the work."""

        async def tracked() -> T:
            if self._is_closed:
                work.close()
                raise Stopped
            return await self.pages.later(work, is_awaited=True)

        try:
            return self._host.submit(tracked()).result()
        except CancelledError:
            raise Stopped from None

    def close(self) -> None:
        self._is_closed = True
        self._host.submit(self.pages.close()).result()

    async def open_soon(self, live: LivePage) -> None:
        self.pages.later(self.pages.open(live))
        await asyncio.sleep(0)

    async def photograph(self, live: LivePage) -> tuple[Picture, Exposure]:
        """It does not wait for a replay's end, so the page is judged both before and after."""
        await self.pages.open(live)
        if not live.tab or live.problem:
            raise UserError(live.problem or "The browser has closed the page. Try again.")
        tab = live.tab
        before = await self.exposure(live)
        with explaining_the_browser():
            picture = Picture.of(await tab.photograph(), "image/jpeg")
        return picture, strictest(before, await self.exposure(live))

    async def exposure(self, live: LivePage) -> Exposure:
        if live.tab and live.tab.is_open:
            return await exposure_of(live, live.tab, self.pages.exclusions())
        return Exposure.SIGNED_IN

    async def sign_in(self, live: LivePage) -> None:
        if any(each.use in (PageUse.TEACHING, PageUse.REPLAYING) for each in self.pages.pages.values()):
            raise UserError("A routine is being taught or replayed. Let that end first.")
        await self.pages.stop_browser()
        await self.pages.browser.open_window(live.app.url)

    async def forget(self, request: ForgetRequest, kept: Collection[str]) -> None:
        for id, live in list(self.pages.pages.items()):
            steps = live.recorder.steps if live.recorder else []
            if not isinstance(request, Phrase) or request.is_in(*map(repr, steps)):
                await self.teaching.discard(live)
            if id not in kept:
                await self.pages.remove(id)
        if isinstance(request, Everything):
            await self.pages.stop_browser()

    def _note_visit(self, url: str) -> None:
        if (host := urlsplit(url).hostname or "") not in ("localhost", "127.0.0.1", "::1"):
            self._ledger.settle(self._ledger.reserve(SpendingPurpose.WEBAPP, host, 0), 0)
