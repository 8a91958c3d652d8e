import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.screen.reading import sift
from autoclawd.app.screen.scene import Refusal, ScreenGate
from autoclawd.app.system.desktop import BrowserPage, FocusedField, Outline, Window, WindowContent

WHOLE, CORNER = Box(-800, 0, 800, 600), Box(-800, 0, 200, 100)
GATE = ScreenGate(Exclusions(), own_pid=7)


def window(app, box=WHOLE, **more):
    return Window(id=hash((app, box)), box=box, app=app, **more)


def admit(one, outline=Outline(), above=(), below=()):  # noqa: B008
    return GATE.admit(one, [*above, one, *below], lambda _: outline)


@pytest.mark.parametrize(
    "name",
    ["1Password 8", "org.keepassxc.KeePassXC", "KeePass2", "proton-pass", "ProtonPass", "com.apple.keychainaccess"],
)
def test_an_excluded_app_is_not_even_asked_for_its_outline(name):
    vault = window("Something", aliases=(name,))
    assert GATE.admit(vault, [vault], lambda _: pytest.fail("It was asked")) is Refusal.APP


def test_a_name_is_matched_by_whole_words_and_password_prompts_stay_out():
    chosen = Exclusions(apps=("Code.exe", "", "*"))
    assert [chosen.has_app((name,)) for name in ("code", "Xcode", "Mail", "pinentry-qt")] == [True, False, False, True]


@pytest.mark.parametrize(
    ("url", "is_excluded"),
    [
        ("https://bank.example/", True),
        ("https://me@Login.BANK.example.:8443/a?b", True),
        ("view-source:https://bank.example/", True),
        ("https://xn--bcher-kva.example/", True),
        ("https://work.example/h%72/pay", True),
        ("chrome://password-manager/passwords", True),
        ("moz-extension://1234/popup.html", True),
        ("https://riverbank.example/", False),
        ("https://bank.example.org/?to=bank.example", False),
        ("https://work.example/hrms", False),
        ("file:///notes.html", False),
    ],
)
def test_a_site_is_a_host_with_its_subdomains_and_perhaps_a_path(url, is_excluded):
    assert (
        Exclusions(sites=("*.bank.example", "https://www.work.example/hr/", "bücher.example")).has_url(url)
        is is_excluded
    )


def test_what_is_not_a_site_is_refused_as_a_setting(core):
    with pytest.raises(UserError, match="not a site"):
        core.call("settings_set", key="screen.excluded_sites", value="my bank")


@pytest.mark.parametrize(
    ("app", "name"),
    [
        ("firefox", "News — Mozilla Firefox Private Browsing"),
        ("msedge", "News - [InPrivate] - Microsoft Edge"),
        ("Google Chrome", "News - Google Chrome (Gizli mod)"),
    ],
)
def test_a_private_window_is_known_by_its_name(app, name):
    assert admit(window(app), Outline(name, (BrowserPage("https://news.example/", WHOLE),))) is Refusal.PRIVATE


def test_a_browser_that_gives_no_address_is_not_read():
    assert admit(window("Safari")) is Refusal.UNCHECKED


def test_an_excluded_window_behind_is_masked_only_where_it_could_shine_through():
    below = [window("Bitwarden", CORNER), window("Mail")]
    assert admit(window("Terminal"), below=below).covered == ()
    assert admit(window("Terminal", is_opaque=False), below=below).covered == (CORNER,)


def test_a_page_that_the_app_paints_by_itself_is_left_to_ocr():
    scene = admit(window("Chromium"), Outline("", (BrowserPage("https://sheets.example/", WHOLE),)))
    menu = (TextPiece("File Edit", CORNER), FocusedField("Title", TextPiece("Budget", CORNER)))
    assert [sift(WindowContent(menu, painted), scene).is_enough for painted in ((CORNER,), (WHOLE,))] == [True, False]


def test_of_a_browser_only_the_page_and_its_own_title_are_taken():
    page = BrowserPage("https://news.example/", Box(-800, 100, 800, 500), "News")
    scene = admit(window("Chromium", title="My vault - Chromium"), Outline("News - Chromium", (page,)))
    assert (scene.title, scene.covered) == ("News", (Box(-800, 0, 800, 100),))
