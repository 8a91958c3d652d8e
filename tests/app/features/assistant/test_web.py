import socket
from unittest.mock import Mock

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.assistant.addresses import is_public
from autoclawd.app.features.assistant.web import WebReader
from tests.app.features.assistant.conftest import result
from tests.fixtures.pages import Pages

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1"""


@pytest.fixture
def web():
    return WebReader(Mock())


def test_only_addresses_of_the_public_internet_are_public():
    assert [each for each in PRIVATE.split() if is_public(each)] == []
    assert all(map(is_public, ("11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1")))


def test_a_page_is_read_in_parts_with_whole_links_and_no_scripts(web, site):
    site.pages["/"] = f"<title>Färn</title><script>hidden()</script><h1>Ferns</h1><a href=a>A</a> {'word ' * 900} end"
    page = web.read(site.url, 0, [site.url])
    assert page.title == "Färn" and page.text.startswith(f"# Ferns\n\n[A]({site.url}/a) word")
    rest = web.read(site.url, page.next_start, [site.url])
    assert rest.text.endswith("end") and rest.next_start is None


def test_a_local_server_is_refused_by_any_spelling_and_behind_a_redirect(web, site):
    with Pages() as other:
        site.pages = {"/away": (302, {"Location": other.url}, b""), "/near": (301, {"Location": "/"}, b""), "/": "Hi"}
        assert web.read(f"{site.url}/near", 0, [f"{site.url}/start"]).url == f"{site.url}/"
        spellings = [f"http://{host}:{other.server_port}" for host in ("localhost", "2130706433", "[::ffff:7f00:1]")]
        for url in (other.url, f"{site.url}/away", *spellings):
            with pytest.raises(UserError, match="local or private"):
                web.read(url, 0, [site.url])
        assert other.asked == []


def test_the_address_that_was_checked_is_the_one_that_is_used(web, site, monkeypatch):
    looked_up, real = [], socket.getaddrinfo

    def look_up(host, *rest, **options):
        looked_up.append(host)
        return real("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    site.pages["/"], host = "Hi", f"ferns.test:{site.server_port}"
    assert web.read(f"http://{host}", 0, [f"http://{host}"]).text == "Hi"
    assert looked_up == [b"ferns.test", "127.0.0.1"] and site.asked == [(host, "/")]


@pytest.mark.parametrize(
    ("page", "fault"),
    [
        ((302, {"Location": "/"}, b""), "redirects more than"),
        ((302, {"Location": "file:///nothing"}, b""), "not a web address"),
        ((200, {}, b" " * 5_000_001), "over the limit"),
        ((200, {"Content-Type": "image/png"}, b"\0\1"), "no text"),
        ((200, {"Content-Type": "application/pdf"}, b"%PDF-1.4 cut"), "damaged"),
        ((500, {}, b""), "status 500"),
    ],
    ids=range(6),
)
def test_a_page_that_cannot_be_read_says_why(web, site, page, fault):
    site.pages["/"] = page
    with pytest.raises(UserError, match=fault):
        web.read(site.url, 0, [site.url])


def test_search_gives_the_top_five_without_advertisements_and_is_in_the_ledger(dot, site):
    wrapped = "//duckduckgo.com/l/?uddg=https%3A%2F%2Fferns.test%2F{}&amp;rut=1"
    results = [result(f"Fern {number}", wrapped.format(number), "A <b>fern</b>.") for number in range(7)]
    site.pages["/html/"] = result("Buy", "/ad", kind="result--ad") + "".join(results)
    found = dot.core.call("web_search", query="ferns & moss")
    assert [each.url for each in found] == [f"https://ferns.test/{number}" for number in range(5)]
    assert (found[0].title, found[0].snippet, site.asked[0][1]) == ("Fern 0", "A fern.", "/html/?q=ferns+%26+moss")
    assert [(sent.purpose, sent.destination) for sent in dot.core.call("spending_sent")] == [
        ("web_search", "127.0.0.1")
    ]


def test_a_challenge_or_an_unknown_page_is_not_taken_for_no_results(web, site):
    site.pages["/none"] = '<div class="no-results">No results.</div>'
    site.pages["/challenge"] = '<form id="challenge-form"><div class="anomaly-modal__title">Select ducks.</div></form>'
    site.pages["/other"] = "<p>Sign in to this network.</p>"
    assert web.search("ferns", f"{site.url}/none") == []
    for path, cause in (("challenge", "turning away"), ("other", "not a page of results")):
        with pytest.raises(UserError, match=cause):
            web.search("ferns", f"{site.url}/{path}")
