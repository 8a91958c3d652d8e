"""Searching the web, and reading a page of it."""

import socket
import threading
import time
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

import httpx

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.features.assistant import documents
from autoclawd.app.features.assistant.addresses import is_public
from autoclawd.app.features.assistant.values.web import SearchResult, WebPage
from autoclawd.app.ledger import Ledger

RESULTS = 5
MOST_REDIRECTS = 5
PAGE_BYTES = 5_000_000
PART_CHARACTERS = 4_000
SECONDS = 20
# DuckDuckGo's way of asking whether there is a person here, which may come with the status 200 too.
_CHALLENGE = "#challenge-form, .challenge-form, [class*=anomaly-modal]"
_RESULTS_PAGE = ".no-results, .results, .result"
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; AutoClawd)", "Accept-Encoding": "identity"}


@dataclass(frozen=True)
class WebReader:
    """Fetches search results and pages for Dot, and notes each request in the ledger."""

    ledger: Ledger

    def search(self, query: str, engine: str) -> list[SearchResult]:
        """`engine` serves DuckDuckGo's HTML form. The owner chose it, so it may be local."""
        from bs4 import BeautifulSoup

        response, content = self._fetch(
            _parsed(engine).copy_add_param("q", query), [engine], SpendingPurpose.WEB_SEARCH
        )
        page = BeautifulSoup(content, "html.parser")
        if response.status_code == 202 or page.select_one(_CHALLENGE):
            raise UserError("The search engine is turning away automatic searches. Try again in a few minutes.")
        found = []
        for result in page.select(".result:not(.result--ad)"):
            if link := result.select_one("a.result__a[href]"):
                [url, *_] = parse_qs(str(link["href"]).partition("?")[2]).get("uddg", [str(link["href"])])
                snippet = result.select_one(".result__snippet")
                found.append(SearchResult(link.get_text().strip(), url, snippet.get_text().strip() if snippet else ""))
        if not (found or page.select_one(_RESULTS_PAGE)):
            raise UserError("The search engine's answer was not a page of results. Try again in a few minutes.")
        return found[:RESULTS]

    def read(self, url: str, start: int, web_apps: Collection[str]) -> WebPage:
        response, content = self._fetch(_parsed(url), web_apps, SpendingPurpose.WEB_PAGE)
        where = str(response.url)
        kind = response.headers.get("Content-Type", "text/html").lower()
        if "html" in kind:
            title, text = documents.page_text(content, where, response.charset_encoding)
        else:
            title = ""
            text = documents.text_of(content, "That", response.charset_encoding)
        if not text:
            raise UserError("That page has no text. If it needs a browser, add it as a web app.")
        end = start + PART_CHARACTERS
        return WebPage(url=where, title=title[:200], text=text[start:end], next_start=end if end < len(text) else None)

    def _fetch(
        self, url: httpx.URL, allowed: Collection[str], purpose: SpendingPurpose
    ) -> tuple[httpx.Response, bytes]:
        sites = {_site(_parsed(each)) for each in allowed}
        deadline = time.monotonic() + SECONDS
        try:
            for _ in range(MOST_REDIRECTS + 1):
                addresses = _addresses(url, may_be_private=_site(url) in sites)
                self.ledger.settle(self.ledger.reserve(purpose, url.host, 0), 0)
                response, content = _get(url, addresses, deadline)
                if not response.has_redirect_location:
                    break
                url = _parsed(str(url.join(response.headers["Location"])))
            else:
                raise UserError(f"That page redirects more than {MOST_REDIRECTS} times. Try another.")
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
            raise UserError(f"{url.host} could not be reached, or did not answer. Check the address.") from None
        if not response.is_success:
            raise UserError(f"{url.host} answered with status {response.status_code}. Try another page.")
        return response, content


def _parsed(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and not url.userinfo and urlsplit(text).port != 0:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise UserError("That is not a web address. Give one that begins with http:// or https://, with no password.")


def _site(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _addresses(url: httpx.URL, *, may_be_private: bool) -> list[str]:
    found = [str(each[4][0]) for each in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)]
    if not (may_be_private or all(map(is_public, found))):
        raise UserError(f"{url.host} is a local or private address. The owner can allow it by adding it as a web app.")
    return found


def _get(url: httpx.URL, addresses: list[str], deadline: float) -> tuple[httpx.Response, bytes]:
    """From the very addresses that were checked: a second look-up, or a proxy's, could give others."""
    address, *others = addresses
    request = httpx.Request(
        "GET",
        url.copy_with(host=address),
        headers=_HEADERS | {"Host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": httpx.Timeout(10, connect=5).as_dict()},
    )
    with httpx.HTTPTransport() as transport, ExitStack() as stack:
        # A server that sends its headers a byte at a time never trips a timeout.
        cutting = threading.Timer(deadline - time.monotonic(), transport.close)
        cutting.start()
        stack.callback(cutting.cancel)
        try:
            response = transport.handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            if not others or time.monotonic() > deadline:
                raise
            return _get(url, others, deadline)
        response.request = httpx.Request("GET", url)
        content = bytearray()
        for chunk in response.iter_bytes() if response.is_success else ():
            content += chunk
            if len(content) > PAGE_BYTES or time.monotonic() > deadline:
                raise UserError(f"That page is over the limit of {PAGE_BYTES // 10**6} MB or {SECONDS} s. Try another.")
    return response, bytes(content)
