"""PhishTank's list, kept as hashes. Links are checked here, and never sent anywhere."""

import csv
import hashlib
import io
import re
import zlib
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.features.whatsapp.folders import WHATSAPP
from autoclawd.app.ledger import Ledger
from autoclawd.app.storage.home import Home, write_atomically

LARGEST_BYTES = 200_000_000
_SIZE = 8
_LINK = re.compile(r"(?:https?://)?(?:[^\s/@]+@)?([\w-]+(?:\.[\w-]+)+)\.?(?::\d+)?([/?][^\s#]*)?", re.IGNORECASE)


def _mark(host: str, rest: str) -> bytes:
    link = host.lower().removeprefix("www.") + rest.replace("/?", "?").rstrip("/")
    return hashlib.blake2b(link.encode(errors="replace"), digest_size=_SIZE).digest()


class PhishingList:
    """Says whether a text has a link that PhishTank lists, from a copy of the list on disk."""

    def __init__(self, home: Home, ledger: Ledger) -> None:
        self._file = WHATSAPP.within(home) / "phishing"
        self._ledger = ledger
        self._marks: bytes | None = None

    @property
    def exists(self) -> bool:
        return self._file.exists()

    def is_in(self, text: str) -> bool:
        """Whether it has a listed link. A listed page never condemns its whole site, which may be a shared one."""
        if self._marks is None:
            self._marks = self._file.read_bytes() if self.exists else b""
        links = (
            _LINK.match(word.strip("<>()[]*_~\"'")) for word in re.split(r"\s+|(?=https?://)", text) if "." in word
        )
        return any(
            _mark(link[1], rest) in self._marks
            for link in filter(None, links)
            for path in [link[2] or ""]
            for rest in {path, path.rstrip(".,!?;:)"), path.partition("?")[0], ""}
        )

    def refresh(self, url: str) -> None:
        """If it fails, the list that there was stays."""
        self._ledger.settle(self._ledger.reserve(SpendingPurpose.PHISHING, urlsplit(url).hostname or url, 0), 0)
        try:
            rows = csv.DictReader(io.StringIO(_fetched(url).decode("utf-8-sig", "replace"), newline=""))
            links = (_LINK.match(row.get("url") or "") for row in rows)
            marks = {_mark(link[1], link[2] or "") for link in links if link}
        except (csv.Error, zlib.error):
            marks = set()
        if not marks:
            raise UserError("The phishing list is not PhishTank's CSV file. Check whatsapp.phishing_url.")
        self._file.parent.mkdir(exist_ok=True)
        content = b"".join(marks)
        write_atomically(self._file, content)
        self._marks = content


def _fetched(url: str) -> bytes:
    import httpx

    content = bytearray()
    try:
        # PhishTank turns away clients that do not say who they are.
        with httpx.stream("GET", url, headers={"User-Agent": "phishtank/autoclawd"}, follow_redirects=True) as response:
            for piece in response.raise_for_status().iter_bytes():
                content += piece
                if len(content) > LARGEST_BYTES:
                    raise UserError("The phishing list is over the limit of 200 MB. Check whatsapp.phishing_url.")
    except httpx.HTTPError as error:
        cause = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else "no answer"
        raise UserError(
            f"The phishing list could not be fetched ({cause}). Check the network and whatsapp.phishing_url."
        ) from None
    is_packed = content.startswith(b"\x1f\x8b")
    return zlib.decompressobj(wbits=31).decompress(content, LARGEST_BYTES) if is_packed else bytes(content)
