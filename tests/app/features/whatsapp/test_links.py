import gzip
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.bot import video_child, videos
from autoclawd.app.features.whatsapp.bot.phishing import PhishingList
from autoclawd.app.features.whatsapp.bot.videos import Video, VideoSite, video_in
from autoclawd.app.features.whatsapp.jobs import BotJobRunner
from tests.app.features.whatsapp.phones import GUEST

WATCH = "https://www.youtube.com/watch?v=abcdefghijk"
LIST = b"""phish_id,url,phish_detail_url,submission_time,verified,verification_time,online,target\r
1,https://bank.example.test/,x,,yes,,yes,Other\r
2,"https://pages.example.test/a,b/login",x,,yes,,yes,Other\r
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.headers["Host"].partition(":")[0], self.path))
        if self.path == "/away.mp4":
            self.send_response(302)
            self.send_header("Location", f"http://localhost:{self.server.server_port}/clip.mp4")
            return self.end_headers()
        body = self.server.files.get(self.path)
        self.send_response(200 if body else 509)
        self.send_header("Content-Type", "video/mp4")
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.files = {"/clip.mp4": b"v" * 5000, "/list": gzip.compress(LIST), "/page": b"<html>Sign in"}
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("see https://youtu.be/abcdefghijk?si=1", WATCH),
        ("m.youtube.com/watch?list=PL1&v=abcdefghijk&next=http://example.test", WATCH),
        ("(https://www.youtube.com/shorts/abcdefghijk)", WATCH),
        ("https://www.facebook.com/some.page/videos/a-title/123/", "https://www.facebook.com/watch/?v=123"),
        ("https://fb.watch/a_B-1/", "https://fb.watch/a_B-1/"),
        ("https://youtube.com.example.test/watch?v=abcdefghijk", None),
        ("https://youtube.com@example.test/watch?v=abcdefghijk", None),
        ("https://example.test/youtu.be/abcdefghijk", None),
        ("https://www.youtube.com/redirect?q=http://example.test", None),
        ("https://www.facebook.com/l.php?u=http://example.test", None),
        ("file:///clip.mp4", None),
    ],
)
def test_only_a_videos_id_is_taken_from_a_link(text, url):
    assert getattr(video_in(text), "url", None) == url


@pytest.mark.slow
def test_a_download_keeps_to_its_site_and_its_limit(site):
    def fetch(path, limit=10_000):
        return videos.fetch(Video(site.url + path, VideoSite(("127.0.0.1",), ("generic",))), limit, threading.Event())

    assert fetch("/clip.mp4") == ("clip.mp4", b"v" * 5000)
    with pytest.raises(UserError, match="over the limit"):
        fetch("/clip.mp4", 1000)
    with pytest.raises(UserError, match="its site did not answer"):
        fetch("/away.mp4")
    assert ("127.0.0.1", "/away.mp4") in site.asked
    assert {host for host, _ in site.asked} == {"127.0.0.1"}


@pytest.mark.slow
@pytest.mark.skipif(Path(sys.executable).with_name("deno").exists(), reason="Deno is installed.")
def test_youtube_without_deno_does_not_blame_the_video(monkeypatch, site, tmp_path):
    from yt_dlp import YoutubeDL

    urlopen = YoutubeDL.urlopen
    site.files["/youtube"] = b"{}"
    monkeypatch.setattr(YoutubeDL, "urlopen", lambda client, request: urlopen(client, f"{site.url}/youtube"))
    monkeypatch.setenv("PATH", str(tmp_path))
    order = {"url": WATCH, "extractors": ["youtube"], "limit": 1000}
    assert video_child.attempt(str(tmp_path), order) == {"lacks_deno": True, "is_unreachable": False}


def test_a_link_is_downloaded_only_where_that_is_switched_on(bot, monkeypatch):
    monkeypatch.setattr(videos, "fetch", lambda video, *_: (f"{video.url[-11:]}.mp4", b"v"))
    bot.core.call("whatsapp_enable", chat=GUEST)
    assert bot(WATCH, GUEST) == ""
    bot.core.call("whatsapp_enable", chat=GUEST, downloads=True)
    assert bot(WATCH, GUEST) == "Dot: abcdefghijk.mp4"
    assert [each.destination for each in bot.core.call("spending_sent")] == ["www.youtube.com"]


def test_the_phishing_list_is_fetched_only_when_wanted_and_outlasts_a_bad_refresh(bot, site):
    bot.core.call("settings_set", key="whatsapp.phishing_url", value=f"{site.url}/list")
    bot.core.call("whatsapp_enable", chat=GUEST)
    bot.core.get(BotJobRunner).tick(moment := now())
    assert site.asked == []
    bot.core.call("whatsapp_enable", chat=GUEST, phishing=True)
    bot.core.get(BotJobRunner).tick(moment)
    for path, cause in (("/page", "not PhishTank's CSV"), ("/limited", "status 509")):
        with pytest.raises(UserError, match=cause):
            bot.core.get(PhishingList).refresh(site.url + path)

    links = [
        "WWW.Bank.example.test/any",
        "go:http://pages.example.test/a,b/login?id=7",
        "https://pages.example.test/mine",
    ]
    assert ["Do not open" in bot(f"look at {link}.", GUEST) for link in links] == [True, True, False]
