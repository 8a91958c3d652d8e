"""One web app's page and its pop-ups: their dialogs, their downloads, and waiting until they have settled."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_downloads_path
from playwright.async_api import Dialog, Download, Error, FileChooser, Page

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.screencast import Screencast
from autoclawd.app.features.webapps.submissions import Submissions
from autoclawd.app.features.webapps.traffic import PageTraffic
from autoclawd.app.features.webapps.values.webapps import PageQuestion, PageQuestionKind
from autoclawd.app.storage.home import unused

T = TypeVar("T")

# A page with a clock or a spinner is never still.
RESTLESS_SECONDS = 0.5
LOADING_SECONDS = 30
FROZEN_SECONDS = 45


def in_one_line(error: Exception) -> str:
    """Playwright adds its own call and a log, which may hold what was typed."""
    first = re.sub(r"^\w+\.\w+: ", "", str(error).partition("\n")[0])[:200].rstrip(". ")
    return first or "The page does not answer"


@contextmanager
def explaining_the_browser() -> Iterator[None]:
    try:
        yield
    except (Error, TimeoutError) as error:
        raise UserError(f"{in_one_line(error)}.") from None


@dataclass(frozen=True)
class SavedDownload:
    """A file in Downloads, which came from `url` while the browser was at `page`."""

    file: Path
    url: str
    page: str


class BrowserTab:
    """A Playwright page with its pop-ups, of which the newest is the one that is shown and worked."""

    def __init__(
        self,
        page: Page,
        changed: Callable[[], None],
        painted: Callable[[], None],
        downloading: Callable[[], None],
        is_in_use: Callable[[], bool],
    ) -> None:
        self._pages: list[Page] = []
        self._changed = changed
        self._downloading = downloading
        self._asker: Dialog | FileChooser | None = None
        self._asked = asyncio.Event()
        self._is_watched = False
        self.screencast = Screencast(painted, self.until_asked)
        self.traffic = PageTraffic()
        self.submissions = Submissions(is_in_use)
        self.question: PageQuestion | None = None
        # Where the owner left it, unless a step may have moved it since.
        self.pointer: tuple[float, float] | None = None
        self.note = ""
        self.downloads = 0
        self.saved: list[SavedDownload] = []
        self.has_crashed = False
        self._adopt(page)

    @property
    def is_open(self) -> bool:
        return bool(self._pages) and not self.has_crashed

    @property
    def page(self) -> Page:
        """The newest pop-up, if there is one."""
        if not self.is_open:
            raise UserError("The browser has closed the page. Try again.")
        return self._pages[-1]

    @property
    def address(self) -> str:
        return next((page.url for page in self._pages[-1:] if page.url.startswith("http")), "")

    @property
    def is_pop_up(self) -> bool:
        return len(self._pages) > 1

    async def go(self, url: str) -> None:
        try:
            await self.until_asked(self.page.goto(url, wait_until="domcontentloaded", timeout=LOADING_SECONDS * 1000))
        except Error as error:
            raise UserError(
                f"The page did not open: {in_one_line(error)}. Check the address and the network."
            ) from None

    async def back(self) -> None:
        """A page that a form led to is opened afresh, and the form is not sent again."""
        session = await self.page.context.new_cdp_session(self.page)
        history = await session.send("Page.getNavigationHistory")
        await session.detach()
        for entry in history["entries"][: history["currentIndex"]][-1:]:
            try:
                if entry["url"].startswith("http"):
                    await self.until_asked(self.page.go_back(wait_until="commit"))
            except Error:
                await self.settle()
                await self.go(entry["url"])

    async def reload(self) -> None:
        """A form that led here is not sent again."""
        url = self.address
        if "#" in url:
            await self.until_asked(self.page.reload(wait_until="commit"))
        else:
            await self.go(url)

    async def start_at(self, url: str) -> None:
        """Afresh, whatever was open."""
        async with self.unless_frozen():
            if self.question:
                await self.answer(accept=False)
            while self.is_pop_up:
                await self.page.close()
        if "#" in url:
            # Going to another part of the same page would keep its state.
            await self.go("about:blank")
        self.traffic.begin_step()
        await self.go(url)

    @asynccontextmanager
    async def unless_frozen(self, seconds: float = 0) -> AsyncIterator[None]:
        """A page whose script never ends takes no input, and not even a reload. It counts as crashed."""
        try:
            async with asyncio.timeout(seconds + FROZEN_SECONDS) as limit:
                yield
        except TimeoutError:
            if limit.expired():
                self._crashed(self.page)
            raise

    async def until_asked(self, work: Coroutine[Any, Any, T]) -> T | None:
        """A page stands still while its dialog is open, and so does whatever opened that."""
        doing = asyncio.ensure_future(work)
        asked = asyncio.ensure_future(self._asked.wait())
        doing.add_done_callback(lambda task: task.cancelled() or task.exception())
        try:
            await asyncio.wait((doing, asked), return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            doing.cancel()
            raise
        finally:
            asked.cancel()
        return doing.result() if doing.done() else None

    async def answer(self, *, accept: bool, text: str = "", files: Sequence[Path] = ()) -> None:
        asker = self._asker
        self._asker = None
        self.question = None
        self._asked.clear()
        self._changed()
        if isinstance(asker, Dialog):
            await (asker.accept(text) if accept else asker.dismiss())
        elif asker and accept:
            await self.until_asked(asker.set_files(files))

    async def settle(self) -> bool:
        """Waits for the page's answer to what was just done. False if the site has not given one in time."""
        began = time.monotonic()
        try:
            async with asyncio.timeout(LOADING_SECONDS):
                await self.until_asked(self._settle(began))
        except TimeoutError:
            return False
        return True

    async def _settle(self, changing_since: float) -> None:
        calm = 0
        while calm < 2 and not self.question:
            put_off = restless = 0.01
            with suppress(Error):
                page = self.page
                await page.wait_for_load_state("domcontentloaded")
                answers = [await elements.ask(frame, "pending") for frame in elements.frames_of(page)]
                put_off, restless = (max(each, default=0) / 1000 for each in zip((0, 0), *answers, strict=True))
            if put_off or self.traffic.is_waiting:
                calm = 0
                changing_since = time.monotonic() + put_off
            else:
                calm = 0 if restless and time.monotonic() - changing_since < RESTLESS_SECONDS else calm + 1
            await asyncio.sleep(max(put_off, 0.02 * (not calm), 0.015 * (calm < 2)))

    async def photograph(self) -> bytes:
        if self.question and not self.question.is_for_files:
            raise UserError(f"The page is asking “{self.question.message[:200]}”. Answer that first.")
        return await self.page.screenshot(type="jpeg", quality=80, caret="initial", timeout=LOADING_SECONDS * 1000)

    async def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        await self._follow_the_top()

    async def close(self) -> None:
        for page in reversed(self._pages.copy()):
            with suppress(Error, TimeoutError):
                async with asyncio.timeout(elements.ANSWER_SECONDS):
                    await page.close()

    async def _follow_the_top(self) -> None:
        await self.screencast.follow(self.page if self._is_watched and self.is_open else None)

    def _adopt(self, page: Page) -> None:
        self._pages.append(page)
        self.pointer = None
        self.traffic.follow(page)
        self.submissions.follow(page)
        page.on("popup", self._popped_up)
        page.on("close", self._closed)
        page.on("crash", self._crashed)
        page.on("dialog", self._asks)
        page.on("filechooser", self._asks)
        page.on("download", self._save)
        page.on("framenavigated", lambda frame: None if frame.parent_frame else self._changed())

    async def _popped_up(self, page: Page) -> None:
        if not page.is_closed():
            self._adopt(page)
            self._changed()
            await self._follow_the_top()

    async def _closed(self, page: Page) -> None:
        self.has_crashed |= page is self._pages[0] and self.is_pop_up
        self._pages.remove(page)
        self.pointer = None
        if self._asker and self._asker.page is page:
            self._asker = self.question = None
            self._asked.clear()
        self._changed()
        await self._follow_the_top()

    def _crashed(self, _: Page) -> None:
        self.has_crashed = True
        self._changed()

    async def _asks(self, asker: Dialog | FileChooser) -> None:
        if isinstance(asker, FileChooser):
            self.question = PageQuestion(PageQuestionKind.FILES if asker.is_multiple() else PageQuestionKind.FILE)
        elif asker.type == "beforeunload":
            with suppress(Error):
                await asker.accept()
            return
        else:
            self.question = PageQuestion(PageQuestionKind(asker.type), asker.message[:2000], asker.default_value)
        self._asker = asker
        self._asked.set()
        self._changed()

    async def _save(self, download: Download) -> None:
        name = Path(Path(download.suggested_filename).name.lstrip(".") or "download")
        file = unused(user_downloads_path(), name.stem, name.suffix)
        saved = SavedDownload(file, download.url, self.address)
        self.downloads += 1
        self._downloading()
        try:
            with self.traffic.downloading():
                await download.save_as(file)
            self.saved.append(saved)
            self.note = f"Downloaded {file}"
        except Error as error:
            self.note = f"{name} was not downloaded: {in_one_line(error)}."
            self.traffic.refuse(self.note)
        self._changed()
