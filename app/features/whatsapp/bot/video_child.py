"""Downloads one video into a folder, and prints what came of it."""

import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autoclawd.app.system.children import end_with_parent


class VideoTooLarge(Exception):
    """The download has passed the limit on its size."""


class DownloadLog:
    """yt-dlp's logger. It tells only in a warning that YouTube's formats were out of its reach."""

    def __init__(self) -> None:
        self.lacks_deno = False

    def warning(self, message: str) -> None:
        self.lacks_deno |= "JavaScript runtime" in message

    def debug(self, message: str) -> None:
        """Not kept."""

    def error(self, message: str) -> None:
        """It is raised too."""


def confine(hosts: Sequence[str]) -> None:
    """Every connection begins with a look-up, so this also holds for redirects and for addresses within a page."""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo" and not f".{arguments[0]}".endswith(tuple(f".{host}" for host in hosts)):
            raise PermissionError("That host is not one of the site's.")

    sys.addaudithook(check)
    # It would connect from C, unseen.
    sys.modules["curl_cffi"] = None  # type: ignore[assignment]
    os.environ["YTDLP_NO_PLUGINS"] = "1"


def download(file: Path, url: str, extractors: Sequence[str], limit: int, log: DownloadLog) -> str:
    from yt_dlp import YoutubeDL

    def watch(progress: dict[str, Any]) -> None:
        if max(progress.get("downloaded_bytes") or 0, progress.get("total_bytes") or 0) > limit:
            raise VideoTooLarge

    # One plain file, since merging and streams would bring in ffmpeg, which makes connections of its own.
    plain = "best[protocol~='^https?$']"
    options = {
        "allowed_extractors": list(extractors),
        "format": f"{plain}[filesize<=?{limit}][filesize_approx<=?{limit}]/worst[protocol~='^https?$']",
        "ffmpeg_location": str(file.with_name("none")),
        "fixup": "never",
        "outtmpl": str(file).replace("%", "%%"),
        "noplaylist": True,
        "playlist_items": "1",
        "progress_hooks": [watch],
        # Behind a proxy, only the proxy's name would be looked up.
        "proxy": "",
        "cachedir": False,
        "socket_timeout": 20,
        "retries": 1,
        "logger": log,
        "quiet": True,
        "noprogress": True,
    }
    with YoutubeDL(options) as client:
        if re.match(r"https://(fb\.watch|www\.facebook\.com/share)/", url):
            url = client.urlopen(url).url
        found = client.extract_info(url)
    [found] = found.get("entries") or [found]
    title = re.sub(r"[^\w ,.()-]+", " ", found.get("title") or "").strip(" .")[:80]
    return f"{title or 'video'}.{found['ext']}"


def attempt(folder: str, order: dict[str, Any]) -> dict[str, object]:
    from yt_dlp.utils import YoutubeDLError

    log = DownloadLog()
    try:
        file = Path(folder, "video")
        name = download(file, order["url"], order["extractors"], order["limit"], log)
    except VideoTooLarge:
        return {"is_too_large": True}
    except YoutubeDLError as error:
        return {"lacks_deno": log.lacks_deno, "is_unreachable": "TransportError" in repr(error)}
    return {"name": name} if file.is_file() else {}


def main(folder: str, order: dict[str, Any]) -> dict[str, object]:
    end_with_parent()
    confine(order["hosts"])
    return attempt(folder, order)


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], json.loads(os.environ["AUTOCLAWD_VIDEO"]))))
