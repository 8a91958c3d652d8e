"""What a page says and what its fields hold at one moment, as `resources/page_state.js` reports it."""

import asyncio
import re
import time
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import Error

from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.expectations import PageLine, PageLineKind


@dataclass(frozen=True, kw_only=True)
class FieldSnapshot:
    """A ticked box holds "on". A field for a password is never among these."""

    role: str = "textbox"
    name: str
    value: str
    is_rich: bool = False


@dataclass(frozen=True)
class Appearance:
    """A line that was put on the page, and may have gone again. It `is_readable` if it stayed for a moment."""

    line: PageLine
    at: float
    is_readable: bool = True


@dataclass(frozen=True, kw_only=True)
class PageSnapshot:
    """`document` differs once another page has loaded, and is 0 if the page could not be asked."""

    at: float = 0
    document: float = 0
    address: str = ""
    lines: tuple[PageLine, ...] = ()
    appeared: tuple[Appearance, ...] = ()
    fields: tuple[FieldSnapshot, ...] = ()
    asks_password: bool = False

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def unchanged(self) -> "PageSnapshot":
        return replace(self, at=time.time())

    def differs_from(self, before: "PageSnapshot") -> bool:
        return (self.document, self.lines, self.fields) != (before.document, before.lines, before.fields)

    def new_lines(self, before: "PageSnapshot") -> list[PageLine]:
        """A clock or a count that has moved on is nothing new, unless it is in a message."""
        known = set(map(_identity, before.lines))
        return [line for line in dict.fromkeys(self.lines) if _identity(line) not in known]

    def passed_lines(self, before: "PageSnapshot") -> list[Appearance]:
        """Those that have come and gone since."""
        known = set(map(_identity, (*before.lines, *self.lines)))
        return [each for each in self.appeared if each.at >= before.at and _identity(each.line) not in known]


def _identity(line: PageLine) -> str:
    return line.text if line.kind.is_marked else re.sub(r"\d+", "0", line.text)


async def take_snapshot(tab: BrowserTab, last: PageSnapshot | None = None) -> PageSnapshot:
    """A page stands still behind its dialog, and so is as it was `last`."""
    at = time.time()
    answers = None if tab.question else await tab.until_asked(_ask_frames(tab))
    if answers is None and last:
        return last.unchanged()
    if not answers or isinstance(answers[0], BaseException):
        return PageSnapshot(at=at, address=tab.address)
    frames = [each for each in answers if not isinstance(each, BaseException)]
    return PageSnapshot(
        at=at,
        document=frames[0]["opened_at"],
        address=tab.address,
        lines=tuple(_line(each) for frame in frames for each in frame["lines"]),
        appeared=tuple(
            Appearance(_line(each), each["at"], each["is_readable"]) for frame in frames for each in frame["appeared"]
        ),
        fields=tuple(FieldSnapshot(**each) for frame in frames for each in frame["fields"]),
        asks_password=any(frame["asks_password"] for frame in frames),
    )


async def _ask_frames(tab: BrowserTab) -> list[Any]:
    async def ask(frame: Any) -> Any:
        try:
            return await elements.ask(frame, "snapshot")
        except (Error, TimeoutError) as error:
            return error

    return await asyncio.gather(*map(ask, elements.frames_of(tab.page)))


def _line(described: dict[str, Any]) -> PageLine:
    return PageLine(PageLineKind(described["kind"]), described["text"])
