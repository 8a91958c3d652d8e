"""The skills that need an account, against a loopback server that gives each service's documented answers."""

import email
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs

import pytest

from tests.windows.skipping import windows_lacks


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.got.append(SimpleNamespace(line=f"{self.command} {self.path}", headers=self.headers, body=body))
        status, answer = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/session")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.got, server.answers = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_slack_is_sent_markdown_that_calls_nobody_and_its_refusal_is_a_failure(script, service, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "made-up")
    Path("m.md").write_text("\ufeff**Done** <!channel>\n")
    service.answers = [
        (200, {"ok": True, "channel": "C1", "ts": "1.2"}),
        (200, {"ok": False, "error": "not_in_channel"}),
    ]

    assert "ts 1.2" in script("slack-post", "--", "#team", "m.md", API=service.url)
    with pytest.raises(SystemExit, match="Invite the app"):
        script("slack-post", "--thread", "1.2", "C1", "m.md", API=service.url)

    first, second = service.got
    assert (first.line, first.headers["Authorization"]) == ("POST /chat.postMessage", "Bearer made-up")
    assert json.loads(first.body) == {"channel": "#team", "markdown_text": "**Done** <\u200b!channel>"}
    assert json.loads(second.body)["thread_ts"] == "1.2"


@windows_lacks("such file names and modes")
def test_discord_is_sent_a_form_with_the_files_and_no_mentions(script, service, monkeypatch):
    monkeypatch.setenv("DISCORD_WEBHOOK_URL", f"{service.url}/api/webhooks/1/made-up?thread_id=2")
    Path("m.md").write_text("Hello @everyone")
    Path('a "b".png').write_bytes(b"\x89PNG\0\xff")
    service.answers = [(200, {"id": "7"})]

    assert "message 7" in script("discord-post", "m.md", 'a "b".png')
    Path("m.md").write_text("x" * 2001)
    with pytest.raises(SystemExit, match="2,000"):
        script("discord-post", "m.md")

    [got] = service.got
    message, file = email.message_from_bytes(
        b"Content-Type: %s\r\n\r\n%s" % (got.headers["Content-Type"].encode(), got.body)
    ).get_payload()
    assert got.line == "POST /api/webhooks/1/made-up?thread_id=2&wait=true"
    assert json.loads(message.get_payload()) == {"content": "Hello @everyone", "allowed_mentions": {"parse": []}}
    assert (file.get_filename(), file.get_payload(decode=True)) == ("a__b_.png", b"\x89PNG\0\xff")


def test_drive_is_signed_in_to_and_sent_the_file_in_a_session(script, service, monkeypatch):
    for name in ("CLIENT_ID", "CLIENT_SECRET", "REFRESH_TOKEN"):
        monkeypatch.setenv(f"GOOGLE_{name}", f"made-up {name}")
    Path("report.pdf").write_bytes(b"%PDF")
    places = {"TOKENS": f"{service.url}/token", "UPLOADS": f"{service.url}/files"}
    service.answers = [(200, {"access_token": "brief"}), (200, {}), (200, {"webViewLink": "the link"})]
    service.answers += [(400, {"error": "invalid_grant"})]

    said = script("drive-upload", "--folder=drive/folders/F1?usp=sharing", "report.pdf", **places)
    with pytest.raises(SystemExit, match="invalid_grant"):
        script("drive-upload", "report.pdf", **places)

    token, start, content, _ = service.got
    assert said == "report.pdf: the link\n"
    assert parse_qs(token.body)[b"grant_type"] == [b"refresh_token"]
    assert start.line.startswith("POST /files?uploadType=resumable")
    assert (start.headers["Authorization"], json.loads(start.body)["parents"]) == ("Bearer brief", ["F1"])
    assert (content.line, content.headers["Content-Type"], content.body) == ("PUT /session", "application/pdf", b"%PDF")


def test_github_is_read_page_by_page_and_written_to_from_a_file(script, service, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    Path("issue.md").write_text("# It fails\r\n\r\nWith `$(this)`.\r\n")
    issue = {"number": 1, "title": "One", "updated_at": "2030-01-01T00:00:00Z", "user": None}
    service.answers = [(200, [issue] * 100), (200, [issue]), (201, {"html_url": "the link"}), (404, {"message": "No"})]

    assert len(script("github", "list", "me/shop", API=service.url).splitlines()) == 101
    assert script("github", "open", "me/shop", "--text", "issue.md", API=service.url) == "the link\n"
    with pytest.raises(SystemExit, match="404"):
        script("github", "diff", "me/shop", "--number", 3, API=service.url)
    with pytest.raises(SystemExit, match="OWNER/NAME"):
        script("github", "list", "me/..", API=service.url)

    _, second, opened, diff = service.got
    assert (second.line, opened.line) == ("GET /repos/me/shop/issues?per_page=100&page=2", "POST /repos/me/shop/issues")
    assert json.loads(opened.body) == {"title": "It fails", "body": "With `$(this)`."}
    assert (diff.line, diff.headers["Accept"]) == ("GET /repos/me/shop/pulls/3", "application/vnd.github.diff")
