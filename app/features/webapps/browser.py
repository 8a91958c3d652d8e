"""The user's own browser, without a window, in a profile of ours."""

import asyncio
import json
import subprocess
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from importlib.resources import files
from pathlib import Path

from playwright.async_api import BrowserContext, Error, Page, async_playwright

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.webapps.tab import FROZEN_SECONDS, in_one_line
from autoclawd.app.features.webapps.values.webapps import PAGE_HEIGHT, PAGE_WIDTH
from autoclawd.app.storage.home import remove, write_atomically
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.browsers import NO_CALLS_HOME, QUIET_WINDOW, browser_program, is_root, user_agent_flags

CLOSING_SECONDS = 15
_SCRIPTS = ("page.js", "page_state.js", "page_reading.js")
# Playwright passes these itself. Without them, an ordinary window would keep its cookies under another key.
_SAME_COOKIE_KEY = ("--password-store=basic", "--use-mock-keychain")
# Forgetting could not search these, and no login needs them.
_HISTORY = ("History*", "Cache", "Code Cache", "Sessions*", "Web Data*", "Top Sites*", "Favicons*", "Shortcuts*")


class Browser:
    """One headless browser process, with the profile that holds the web apps' logins."""

    def __init__(self, folder: Path, settings: SettingsFile, environment: Mapping[str, str]) -> None:
        self._profile = folder / "profile"
        self._cookies = folder / "cookies.json"
        self._settings = settings
        self._environment = {name: value for name, value in environment.items() if not name.endswith("_API_KEY")}
        self._lock = asyncio.Lock()
        self._stack = AsyncExitStack()
        self._context: BrowserContext | None = None
        self._window: subprocess.Popen[bytes] | None = None

    async def new_page(self) -> Page:
        """Starting and stopping run to their end even if the caller is cancelled, or a process would be left."""
        return await asyncio.shield(self._new_page())

    async def _new_page(self) -> Page:
        async with self._lock:
            if self._context:
                with suppress(Exception):  # Playwright raises a bare one once its driver has died.
                    async with asyncio.timeout(FROZEN_SECONDS):
                        return await self._context.new_page()
            await self._close()
            self._context = await self._launch()
            return self._context.pages[0]

    async def keep_logins(self) -> None:
        """Chromium drops the cookies that have no date when it stops, and writes the others only now and then."""
        with suppress(Exception):
            if self._context:
                cookies = json.dumps(await self._context.cookies()).encode()
                await asyncio.to_thread(write_atomically, self._cookies, cookies)

    async def close(self) -> None:
        async def in_turn() -> None:
            async with self._lock:
                await self._close()

        await asyncio.shield(in_turn())

    async def open_window(self, url: str) -> None:
        """Some sites refuse to sign in a browser that is being driven. One profile serves one browser at a time."""
        async with self._lock:
            await self._close()
            # They would take the place of the newer ones that this window is for.
            self._cookies.unlink(missing_ok=True)
            flags = [*_SAME_COOKIE_KEY, *QUIET_WINDOW, *NO_CALLS_HOME, *(["--no-sandbox"] if is_root() else [])]
            window = subprocess.Popen(
                [self._program(), f"--user-data-dir={self._profile}", *flags, url],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            self._window = self._window if self._has_window() else window

    def _has_window(self) -> bool:
        return self._window is not None and self._window.poll() is None

    def _program(self) -> Path:
        return browser_program(self._settings.of(WebAppSettings).browser)

    async def _launch(self) -> BrowserContext:
        if self._has_window():
            raise UserError("The window for signing in is still open. Quit that browser, and try again.")
        program = self._program()
        user_agent = await asyncio.to_thread(user_agent_flags, program, self._environment)
        self._profile.mkdir(parents=True, exist_ok=True)
        try:
            playwright = await self._stack.enter_async_context(async_playwright())
            context = await playwright.chromium.launch_persistent_context(
                self._profile,
                executable_path=program,
                args=["--disable-quic", "--disable-smooth-scrolling", *user_agent, *NO_CALLS_HOME],
                ignore_default_args=["--hide-scrollbars"],
                env=dict(self._environment),
                chromium_sandbox=not is_root(),
                viewport={"width": PAGE_WIDTH, "height": PAGE_HEIGHT},
                handle_sigint=False,
            )
            self._stack.push_async_callback(context.close)
            scripts = (files("autoclawd.resources").joinpath(name).read_text("utf-8") for name in _SCRIPTS)
            await context.add_init_script("\n".join(scripts))
        except Error as error:
            await self._close()
            raise UserError(
                f"{program} did not start: {in_one_line(error)}. Set webapps.browser to a Chrome or Chromium that does."
            ) from None
        with suppress(OSError, ValueError, Error):
            await context.add_cookies(json.loads(self._cookies.read_bytes()))
        return context

    async def _close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                await self.keep_logins()
        self._context = None
        with suppress(Exception):
            async with asyncio.timeout(CLOSING_SECONDS):
                await self._stack.aclose()
        if not self._has_window():
            await asyncio.to_thread(self._drop_history)

    def _drop_history(self) -> None:
        for pattern in _HISTORY:
            for path in self._profile.glob(f"Default/{pattern}"):
                with suppress(OSError):
                    remove(path)
