"""A web app, the live page that it shows, and what a person or a model does to that page."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.text import plain

PAGE_WIDTH, PAGE_HEIGHT = 1280, 720
URL_CHARACTERS = 4096
NAME_CHARACTERS = 100
_LOCAL = re.compile(r"(localhost|[\d.]+|\[.*\])(:\d+)?([/?#]|$)")
_HELD = "Alt AltGraph Control ControlOrMeta Meta Shift".split()
_NAMED = (
    "Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight "
    "CapsLock NumLock ScrollLock Pause PrintScreen ContextMenu F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"
).split()
# X11's names, which older logs have.
_KEYS = {name.lower(): name for name in (*_HELD, *_NAMED)} | {
    "return": "Enter",
    "kp_enter": "Enter",
    "esc": "Escape",
    "space": " ",
    "ctrl": "Control",
    "cmd": "Meta",
    "page_up": "PageUp",
    "page_down": "PageDown",
    **{way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
}


def checked_key(text: str) -> str:
    """A DOM key name, perhaps after some that are held, as in Shift+Tab."""
    *held, key = (_KEYS.get(part.lower(), part) for part in re.split(r"(?<=[^+])\+(?=.)", text))
    is_letter = len(key) == 1 and key.isprintable() and (key.isascii() or not held)
    if not (is_letter or key in _KEYS.values()) or set(held) - set(_HELD):
        raise UserError(f"{text[:40]!r} is not a key. Name one as the DOM does, such as Enter, a or Shift+Tab.")
    return "+".join([*held, key])


def checked_name(name: str) -> str:
    if len(name) > NAME_CHARACTERS or not plain(name):
        raise UserError(f"The name is empty or too long. Give one of 1 to {NAME_CHARACTERS} characters.")
    return plain(name)


def checked_url(text: str) -> str:
    """As people type it, so the scheme may be missing."""
    url = text.strip()
    if not re.match(r"[a-zA-Z][\w+.-]*:(?!\d+([/?#]|$))", url):
        url = f"{'http' if _LOCAL.match(url) else 'https'}://{url}"
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or len(url) > URL_CHARACTERS or not url.isprintable() or re.search(r"[\s\\]", parts.netloc):
        raise UserError(f"{text[:80]!r} is not a web address. Give one that begins with http:// or https://.")
    if "@" in parts.netloc:
        raise UserError("The address has a name or a password in it. Leave that out, and sign in on the page.")
    return url


def site_of(url: str) -> str:
    """The scheme, host and port."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def domain_of(url: str) -> str:
    """The last two parts of its host, which a site's own servers share."""
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])


class PageState(StrEnum):
    """Whether a web app's page is open and can be used."""

    STOPPED = "stopped"
    STARTING = "starting"
    READY = "ready"
    FAILED = "failed"


class Exposure(StrEnum):
    """What a page would give away, least first. `ELSEWHERE` is a sign-in at another site than the web app's own."""

    PUBLIC = "public"
    SIGNED_IN = "signed_in"
    ELSEWHERE = "elsewhere"
    EXCLUDED = "excluded"

    def may_be_shown(self, app: "WebApp") -> bool:
        return self is Exposure.PUBLIC or (self is Exposure.SIGNED_IN and (app.is_granted or app.is_lent))

    def require_shown(self, app: "WebApp") -> None:
        """To an agent. Only a `Forbidden` is put to the owner, since only that can be mended by consent."""
        if self is Exposure.EXCLUDED:
            raise UserError(f"{app.name} is at a site that the owner has excluded, and is never shown.")
        if self is Exposure.ELSEWHERE:
            raise UserError(f"{app.name} has gone on to another site, which may hold a sign-in. It is not shown there.")
        if not self.may_be_shown(app):
            raise Forbidden(f"{app.name} may hold a sign-in. The owner can run: autoclawd webapps grant {app.id}")


def strictest(*exposures: Exposure) -> Exposure:
    return max(exposures, key=list(Exposure).index)


class PageUse(StrEnum):
    """What a page is taken up with."""

    TEACHING = "teaching"
    REPLAYING = "replaying"
    ASSISTING = "assisting"


class PageQuestionKind(StrEnum):
    """The dialogs and file choosers with which a page can stop to ask something."""

    ALERT = "alert"
    CONFIRM = "confirm"
    PROMPT = "prompt"
    FILE = "file"
    FILES = "files"


@dataclass(frozen=True)
class PageQuestion:
    """A dialog or a file chooser that the page has opened."""

    kind: PageQuestionKind
    message: str = ""
    default: str = ""

    @property
    def is_for_files(self) -> bool:
        return self.kind in (PageQuestionKind.FILE, PageQuestionKind.FILES)


@dataclass(frozen=True, kw_only=True)
class WebApp:
    """`url` is where it starts, and `address` where it is now. `recorded` counts steps that are not saved yet.

    `is_lent` while the owner lets agents work its page, and `note` is the last thing that happened there unseen.
    `is_granted` lets agents see its page although that holds a sign-in.
    `halted` is the replay that lost its target, while the page is still where that left it.
    """

    id: str
    url: str
    name: str
    created_at: datetime
    is_granted: bool = False
    state: PageState = PageState.STOPPED
    problem: str = ""
    address: str = ""
    is_pop_up: bool = False
    question: PageQuestion | None = None
    use: PageUse | None = None
    recorded: int = 0
    is_lent: bool = False
    note: str = ""
    halted: str | None = None


class GestureKind(StrEnum):
    """What the owner did with the pointer or the keyboard."""

    MOVE = "move"
    DOWN = "down"
    UP = "up"
    WHEEL = "wheel"
    KEY = "key"
    TEXT = "text"


@dataclass(frozen=True, kw_only=True)
class Gesture:
    """One thing that the owner does to the live page. `key` is a key such as Shift+Tab, or those held in a click."""

    kind: GestureKind
    x: float = 0
    y: float = 0
    button: int = 1
    count: int = 1
    by: tuple[float, float] = (0, 0)
    key: str = ""
    text: str = ""


@dataclass(frozen=True)
class Gestures:
    """In the order in which they were made."""

    all: tuple[Gesture, ...]


class Navigation(StrEnum):
    """The browser's own buttons, which act on a page from outside it."""

    BACK = "back"
    RELOAD = "reload"
    CLOSE = "close"


@dataclass(frozen=True, kw_only=True)
class PageReading:
    """What a model is shown of a page. Each of `elements` is a line that begins with its number."""

    address: str
    question: PageQuestion | None = None
    elements: tuple[str, ...] = ()
    picture: Picture | None = None
