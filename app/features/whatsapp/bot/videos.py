"""Videos from YouTube and Facebook. A guest chooses the link, so yt-dlp runs in a child that reaches only those."""

import json
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.children import child

LONGEST_SECONDS = 180
NO_DENO = "YouTube needs Deno, which is missing or out of date here. The owner can run: autoclawd whatsapp install"


@dataclass(frozen=True)
class VideoSite:
    """`hosts` are all that may be reached, with their subdomains, and `extractors` yt-dlp's names for the site."""

    hosts: tuple[str, ...]
    extractors: tuple[str, ...]


YOUTUBE = VideoSite(("youtube.com", "googlevideo.com", "ytimg.com"), ("youtube",))
FACEBOOK = VideoSite(("facebook.com", "fb.watch", "fbcdn.net"), ("facebook", "facebook:reel"))

_START = r"(?<![^\s(<])(?:https?://)?(?:(?:www|m|web|music)\.)?"
_YOUTUBE = r"(?:youtu\.be/|youtube\.com/(?:shorts/|live/|embed/|watch\?(?:[\w=%.-]*&){0,9}v=))([\w-]{11})(?![\w-])"
# The address is built anew from the video's id, so that nothing else in a link has any effect.
_LINKS = (
    (_YOUTUBE, "https://www.youtube.com/watch?v={}", YOUTUBE),
    (
        r"facebook\.com/(?:watch/?\?v=|[\w.-]+/videos/(?:[\w.-]+/)??)(\d+)\b",
        "https://www.facebook.com/watch/?v={}",
        FACEBOOK,
    ),
    (r"facebook\.com/(reel/\d+|share/[vr]/\w+)", "https://www.facebook.com/{}/", FACEBOOK),
    (r"fb\.watch/([\w-]+)", "https://fb.watch/{}/", FACEBOOK),
)


@dataclass(frozen=True)
class Video:
    """A link to a video on one of the sites that may be downloaded from."""

    url: str
    site: VideoSite


def video_in(text: str) -> Video | None:
    for pattern, url, site in _LINKS:
        if found := re.search(_START + pattern, text, re.ASCII | re.IGNORECASE):
            return Video(url.format(found[1]), site)
    return None


def fetch(video: Video, limit_bytes: int, stop: threading.Event) -> tuple[str, bytes]:
    """Its file name and its content."""
    # On the command line, every user of the machine could read what was linked in the chat.
    order = json.dumps({"url": video.url, "limit": limit_bytes, **asdict(video.site)})
    with (
        tempfile.TemporaryDirectory(prefix="autoclawd-video-") as folder,
        child(
            "autoclawd.app.features.whatsapp.bot.video_child", folder, variables={"AUTOCLAWD_VIDEO": order}
        ) as process,
    ):
        deadline = time.monotonic() + LONGEST_SECONDS
        while process.poll() is None:
            if stop.is_set() or time.monotonic() > deadline:
                raise UserError("The download took too long. Try a shorter video.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        assert process.stdout
        match json.loads(process.stdout.read() or "{}"):
            case {"name": str(name)}:
                return name, Path(folder, "video").read_bytes()
            case {"is_too_large": True}:
                raise UserError(f"That video is over the limit of {limit_bytes / 1e6:g} MB. Try a shorter one.")
            case {"is_unreachable": True}:
                raise UserError("That video could not be downloaded, since its site did not answer. Try again later.")
            case {"lacks_deno": True}:
                raise UserError(NO_DENO)
        raise UserError("That video could not be downloaded. It may be private, live or removed.")
