"""Names a song from its sound. The fingerprint is made here by shazamio, an extra, and only that is sent."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

import httpx
from shazamio import Shazam
from shazamio.interfaces.client import HTTPClientInterface

from autoclawd.app.domain.errors import UserError
from autoclawd.app.providers.flac import flac
from autoclawd.app.providers.whisper import Audio
from autoclawd.app.system.senses import Track

ANSWER_SECONDS = 15
_CURE = "It is tried again later. Its interface is unofficial; if this lasts, switch “Songs by sound” off."


class _OneTry(HTTPClientInterface):
    """shazamio's own client tries twenty times, and the ledger would know of one."""

    def __init__(self, departing: Callable[[str], None]) -> None:
        self._departing = departing

    async def request(self, method: str, url: str, **kwargs: Any) -> Any:
        self._departing(httpx.URL(url).host)
        async with httpx.AsyncClient(timeout=ANSWER_SECONDS) as client:
            reply = await client.request(method, url, headers=kwargs["headers"], json=kwargs["json"])
        return reply.raise_for_status().json()

    async def request_text(self, url: str, *, content_type: str, **kwargs: Any) -> str:
        raise UserError("This version of shazamio asks for more than a song's name. Install AutoClawd's extra again.")


def recognise(audio: Audio, departing: Callable[[str], None], stop: threading.Event) -> Track | None:
    """`departing` is told the host before anything is sent."""

    async def ask() -> object:
        answer = asyncio.create_task(Shazam(http_client=_OneTry(departing)).recognize(flac(audio)))
        while not (answer.done() or stop.is_set()):
            await asyncio.wait([answer], timeout=0.1)
        return answer.result() if answer.done() else None

    try:
        answer = asyncio.run(ask())
    except httpx.HTTPStatusError as error:
        raise UserError(f"Shazam refused with status {error.response.status_code}. {_CURE}") from None
    except (httpx.HTTPError, ValueError):
        raise UserError(f"Shazam gave no answer that can be read. {_CURE}") from None
    match answer:
        case {"track": {"title": str(title), "subtitle": str(artist)}} if title.strip() and artist.strip():
            return Track(player="Shazam", title=title, artist=artist, album="")
    return None
