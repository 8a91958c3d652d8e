"""The stream of pictures of a page that someone is watching."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from autoclawd.app.features.webapps.elements import ANSWER_SECONDS


class Screencast:
    """Of one page at a time. `picture` is the newest, as a JPEG in Base64."""

    def __init__(
        self, painted: Callable[[], None], until_asked: Callable[[Coroutine[Any, Any, Any]], Awaitable[Any]]
    ) -> None:
        self._painted = painted
        self._until_asked = until_asked
        self._stream: tuple[Page, CDPSession] | None = None
        self._turn = asyncio.Lock()
        self.picture = ""

    async def follow(self, wanted: Page | None) -> None:
        """A page that does not answer holds up neither a replay nor the next call."""
        async with self._turn:
            if self._stream and self._stream[0] is not wanted:
                with suppress(Error, TimeoutError):
                    async with asyncio.timeout(ANSWER_SECONDS):
                        await self._stream[1].detach()
                self._stream = None
            if wanted and not self._stream:
                with suppress(Error, TimeoutError):
                    async with asyncio.timeout(ANSWER_SECONDS):
                        await self._start(wanted)

    async def _start(self, page: Page) -> None:
        session = await page.context.new_cdp_session(page)
        self._stream = page, session
        session.on("Page.screencastFrame", lambda frame: self._paint(session, frame))
        await self._until_asked(session.send("Page.startScreencast", {"format": "jpeg", "quality": 85}))

    async def _paint(self, session: CDPSession, frame: dict[str, Any]) -> None:
        self.picture = frame["data"]
        self._painted()
        with suppress(Error):
            await session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})
