"""What a page is still waiting for, and which of its requests the site has turned down."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from playwright.async_api import Page, Request, Response

from autoclawd.app.features.webapps.values.webapps import domain_of

# A request that only reads and takes longer is taken for one that stays open, as a chat's does.
READING_SECONDS = 3
# One that is made again as soon as it has ended, after so long, is how the page listens for news.
POLL_SECONDS = 10
POLL_AGAIN_SECONDS = 0.5
_AWAITED = ("document", "xhr", "fetch")


class PageTraffic:
    """A request is vital if a step has failed without it: a page that opens, or a change that is sent to the site."""

    def __init__(self) -> None:
        self._began: WeakKeyDictionary[Request, float] = WeakKeyDictionary()
        self._open: dict[Request, bool] = {}
        self._refused: dict[str, str] = {}
        self._polled = ("", 0.0)
        self._has_moved_on = False
        self._downloads = 0

    def follow(self, page: Page) -> None:
        page.on("request", lambda request: self._begin(request, page))
        page.on("response", self._answered)
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._failed)

    def begin_step(self) -> None:
        self._open = {}
        self._refused = {}
        self._has_moved_on = False

    @property
    def is_waiting(self) -> bool:
        recently = time.monotonic() - READING_SECONDS
        return self._downloads > 0 or any(vital or self._began[each] > recently for each, vital in self._open.items())

    def refusal(self, is_usual: Callable[[str], bool]) -> str | None:
        """`is_usual` says of an address whether a refusal from it is no news."""
        return next((reason for url, reason in self._refused.items() if not is_usual(url)), None)

    @contextmanager
    def downloading(self) -> Iterator[None]:
        self._downloads += 1
        try:
            yield
        finally:
            self._downloads -= 1

    def refuse(self, reason: str) -> None:
        self._refused[reason] = reason

    def _begin(self, request: Request, page: Page) -> None:
        if request.resource_type not in _AWAITED:
            return
        now = self._began[request] = time.monotonic()
        if self._polled[0] == request.url and now - self._polled[1] < POLL_AGAIN_SECONDS:
            return
        # What a new page sends as it opens is not the step's doing, nor is a count of visits at another site.
        is_change = request.method != "GET" and not self._has_moved_on
        if request.is_navigation_request():
            self._open[request] = is_change or request.frame.parent_frame is None
        else:
            self._open[request] = is_change and domain_of(request.url) in map(domain_of, (page.url, request.frame.url))

    def _end(self, request: Request) -> None:
        self._open.pop(request, None)
        if (now := time.monotonic()) - self._began.pop(request, now) > POLL_SECONDS:
            self._polled = request.url, now

    def _answered(self, response: Response) -> None:
        request = response.request
        if self._open.get(request):
            # A site may try again, as after renewing a login.
            self._refused.pop(request.url, None)
            if response.status >= 400:
                self._refused[request.url] = f"{_place(request.url)} answered {response.status}."
            if request.is_navigation_request() and request.frame.parent_frame is None:
                self._open = {request: True}
                self._has_moved_on = True
            else:
                self._open[request] = False

    def _failed(self, request: Request) -> None:
        # Downloads end so, and whatever the page itself has called off.
        if self._open.get(request) and request.failure != "net::ERR_ABORTED":
            self._refused[request.url] = f"{_place(request.url)} was not reached ({request.failure})."
        self._end(request)


def _place(url: str) -> str:
    return f"{urlsplit(url).hostname}{urlsplit(url).path[:60]}"
