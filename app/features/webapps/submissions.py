"""The changes that a page has sent to a site, and how each was answered."""

import asyncio
import html
import json
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from typing import Any
from urllib.parse import parse_qsl

from playwright.async_api import Error, Page, Request, Response

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.features.webapps.values.webapps import domain_of

MOST_KEPT = 2000
BODY_BYTES = 200_000
ANSWER_SECONDS = 15
_READING = ("GET", "HEAD", "OPTIONS")
# The conventions by which an API refuses under a status of 200.
_FLAGS = ("ok", "success", "saved", "valid", "accepted")
_ERRORS = ("error", "errors", "usererrors")


@dataclass(kw_only=True)
class Submission:
    """`status` is 0 until it is answered. `values` are the letters of each value in it, if its body can be read.

    `loaded_at` is when the page that sent it arrived, and `complaint` is what the answer gave as its reason.
    """

    method: str = "POST"
    url: str
    at: float = 0
    loaded_at: float = 0
    is_form: bool = False
    is_own_site: bool = True
    values: tuple[str, ...] | None = ()
    status: int = 0
    answered_at: float = 0
    is_json: bool = False
    is_refused: bool = False
    complaint: str = ""

    @property
    def is_redirected(self) -> bool:
        return 300 <= self.status < 400

    def has_value(self, text: str) -> bool:
        return bool(letters(text)) and letters(text) in (self.values or ())

    def may_carry(self, text: str) -> bool:
        """Word by word, since an editor may send its text in pieces."""
        return self.values is None or all(any(letters(word) in each for each in self.values) for word in text.split())


class Submissions:
    """Of one tab, kept only while they are wanted. It `has_credentials` once it has sent a password or a token."""

    def __init__(self, is_wanted: Callable[[], bool]) -> None:
        self._is_wanted = is_wanted
        self.has_credentials = False
        self._all: deque[Submission] = deque(maxlen=MOST_KEPT)
        self._open: dict[Request, Submission] = {}
        self._loaded_at = 0.0

    def follow(self, page: Page) -> None:
        page.on("request", lambda request: self._begin(request, page))
        page.on("response", self._answered)
        page.on("requestfailed", self._failed)

    def since(self, moment: float) -> list[Submission]:
        return [each for each in self._all if each.at >= moment]

    async def answered(self, since: float) -> None:
        """Waits for the answers to what has been sent since then. One that stays open is given up on."""
        awaited = [each for each in self.since(since) if each.is_own_site]
        while any(not each.answered_at and time.time() - each.at < ANSWER_SECONDS for each in awaited):
            await asyncio.sleep(0.05)

    def clear(self) -> None:
        self._all.clear()

    def _begin(self, request: Request, page: Page) -> None:
        self.has_credentials |= "authorization" in request.headers
        if request.method in _READING or request.resource_type not in ("document", "xhr", "fetch"):
            return
        body = request.post_data_buffer or b""
        self.has_credentials |= b"passw" in body.lower()
        if self._is_wanted() and not _is_a_query(body):
            kind = request.headers.get("content-type", "")
            self._open[request] = submission = Submission(
                method=request.method,
                url=request.url,
                at=time.time(),
                loaded_at=self._loaded_at,
                is_form=request.is_navigation_request(),
                is_own_site=domain_of(request.url) in (domain_of(page.url), domain_of(request.frame.url)),
                values=values_in(body, kind),
            )
            self._all.append(submission)

    async def _answered(self, response: Response) -> None:
        request = response.request
        answered_at = time.time()
        if request.is_navigation_request() and request.frame.parent_frame is None:
            self._loaded_at = answered_at
        if not (submission := self._open.pop(request, None)):
            return
        submission.is_json = bool(re.search(r"[/+]json\b", response.headers.get("content-type", "")))
        is_refused = False
        complaint = ""
        with suppress(Error, ValueError, RecursionError):
            if submission.is_json and len(body := await response.body()) <= BODY_BYTES:
                is_refused, complaint = verdict_in(json.loads(body))
        submission.is_refused = is_refused or response.status >= 400
        submission.complaint = complaint
        submission.status = response.status
        submission.answered_at = answered_at

    def _failed(self, request: Request) -> None:
        if submission := self._open.pop(request, None):
            submission.answered_at = time.time()


def _is_a_query(body: bytes) -> bool:
    """GraphQL reads by POST."""
    return bool(re.search(rb'"query"\s*:\s*"(\s|\\n)*(query\b[^"]*)?\{', body[:BODY_BYTES]))


def values_in(body: bytes, kind: str) -> tuple[str, ...] | None:
    """The browser withholds a body that has a file in it."""
    if len(body) > BODY_BYTES or (not body and "multipart" in kind):
        return None
    text = body.decode(errors="replace")
    if "multipart" in kind:
        parts = message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body, policy=policy.HTTP).walk()
        payloads = (part.get_payload(decode=True) for part in parts)
        found = [each.decode(errors="replace") for each in payloads if isinstance(each, bytes)]
    else:
        found = [text, *(value for _, value in parse_qsl(text))]
    for each in found.copy():
        with suppress(ValueError, RecursionError):
            found += _strings(json.loads(each))
    # An editor sends its text as HTML.
    found += [html.unescape(re.sub(r"<[^<>]*>", "", each)) for each in found]
    return tuple(dict.fromkeys(map(letters, found)))


def verdict_in(answer: Any, depth: int = 0) -> tuple[bool, str]:
    """Whether an answer in JSON is a refusal, and its words. Deeper down, only GraphQL's errors are not data."""
    if not isinstance(answer, dict):
        return False, ""
    named = {name.lower(): value for name, value in answer.items()}
    errors = [named[name] for name in _ERRORS if named.get(name)]
    is_refused = bool(errors) or any(named.get(name) is False for name in _FLAGS)
    is_refused |= not depth and str(named.get("status", named.get("result"))).lower() in ("error", "fail", "failed")
    if not (is_refused or depth) and isinstance(data := named.get("data"), dict):
        for inner in data.values():
            if (verdict := verdict_in(inner, depth + 1))[0]:
                return verdict
    reasons = [*errors, *(named.get(name) for name in ("message", "detail", "reason"))]
    words = [each for each in _strings(reasons) if " " in each] or [*_strings(errors)]
    return is_refused, " ".join(words)[:300].encode(errors="replace").decode()


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
