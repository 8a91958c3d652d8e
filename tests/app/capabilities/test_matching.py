import pytest

from autoclawd.app.capabilities.matching import matching
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from tests.fixtures.library import record


def matches(triggers, **view):
    return bool(matching(ScreenView(at=now(), **view), [parse_capability(record(triggers=triggers))]))


@pytest.mark.parametrize(
    ("pattern", "url", "expected"),
    [
        ("x.com", "https://x.com/home", True),
        ("x.com", "https://mobile.X.com.:443", True),
        ("https://www.x.com/", "x.com", True),
        ("*.x.com", "https://a.x.com", True),
        ("x.com", "https://dropbox.com", False),
        ("x.com", "https://x.com.example.org/", False),
        ("x.com", "https://x.com@example.org/", False),
        ("x.com", "https://example.org/x.com?to=x.com", False),
        ("youtube.com/watch", "https://www.youtube.com/watch?v=1", True),
        ("youtube.com/watch", "https://www.youtube.com/feed/watch", False),
        ("github.com/*/pull/*", "https://github.com/a/b/pull/3", True),
        ("github.com/*/pull/*", "https://github.com/a/b/issues/3", False),
        ("github", "https://gist.github.com", True),
        ("hub", "https://github.com", False),
        ("/admin", "https://shop.example/admin/orders", True),
        ("localhost:3000", "http://localhost:3000/a", True),
        ("localhost:3000", "http://localhost:4000/a", False),
        ("*", "https://x.com", False),
    ],
)
def test_a_url_pattern_matches_a_host_and_the_start_of_a_path(pattern, url, expected):
    assert matches({"urlPatterns": [pattern]}, url=url) is expected


def test_an_address_in_the_text_counts_only_when_the_browser_gives_none():
    triggers = {"urlPatterns": ["x.com"]}
    assert matches(triggers, text="Back https://x.com/home Reload")
    assert not matches(triggers, text="dropbox.com/x.com, or write to me@x.com")
    assert not matches(triggers, text="See x.com", url="https://mail.example")


@pytest.mark.parametrize(
    ("app", "expected"),
    [("Google Chrome", True), ("google-chrome", True), ("Code", True), ("Xcode", False), (None, False)],
)
def test_an_app_is_matched_by_whole_words(app, expected):
    assert matches({"apps": ["Chrome", "Code", "…"]}, app=app) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Amount due: 40, overdue", True),
        ("AMOUNTDUE over due", True),
        ("Amount\ndue for invoice no. 7 of May", True),
        ("Amount due", False),
        ("overdue reminder", False),
        ("overdue reminder unpaid", True),
    ],
)
def test_three_points_are_enough_and_spaces_do_not_matter(text, expected):
    triggers = {
        "ocrPatterns": ["Amount due", "amountdue", "Invoice*May", "*"],
        "keywords": ["overdue", "reminder", "unpaid"],
    }
    assert matches(triggers, text=text) is expected


def test_the_best_match_comes_first():
    kinds = {"site": {"urlPatterns": ["x.com"]}, "app": {"apps": ["Firefox"]}}
    capabilities = [parse_capability(record(slug, triggers=triggers)) for slug, triggers in kinds.items()]
    assert [each.slug for each in matching(ScreenView(at=now(), app="Firefox", url="x.com"), capabilities)] == [
        "app",
        "site",
    ]


def test_a_pattern_is_never_a_regular_expression():
    patterns = ["(a+)+$", "a*" * 2000 + "b", "["]
    assert not matches({"ocrPatterns": patterns, "urlPatterns": patterns}, text="a" * 200_000 + " a." * 20_000)
