"""Which apps, sites and windows are never read."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

PASSWORD_MANAGERS = (
    *("1Password", "Bitwarden", "Dashlane", "Enpass", "KeePass", "KeePassXC", "Keeper", "LastPass", "MacPass"),
    *("NordPass", "Proton Pass", "RoboForm", "Strongbox", "Keychain Access", "Passwords", "Seahorse", "Secrets"),
    *("KWalletManager", "Authy", "Authenticator"),
)
VAULT_SITES = (
    *("1password.com", "1password.eu", "1password.ca", "bitwarden.com", "bitwarden.eu", "dashlane.com"),
    *("keepersecurity.com", "lastpass.com", "nordpass.com", "pass.proton.me", "passwords.google.com"),
)
# These exist to ask for a password, and no setting lets them in.
_PROMPTS = (
    *("pinentry", "askpass", "ksshaskpass", "gcr-prompter", "polkit", "SecurityAgent", "loginwindow", "LockApp"),
    *("CredentialUIBroker", "LogonUI"),
)
_BROWSERS = (
    *("Chrome", "Chromium", "Firefox", "Safari", "Microsoft Edge", "msedge", "Brave", "Opera", "Vivaldi", "Arc"),
    *("LibreWolf", "Waterfox", "Zen", "Orion", "Epiphany", "Falkon", "qutebrowser", "DuckDuckGo", "Browser"),
)
_PRIVATE = re.compile(
    r"in[ck][oó]gnito|inprivate|private (browsing|window)|tor browser|navigation privée|privater modus|privates fenster"
    r"|navegaci[oó]n privada|navegação privat|navigazione anonima|privénavigatie"
    r"|инкогнито|приватн|シークレット|プライベート"
    r"|无痕|無痕|隐私浏览|隱私瀏覽|시크릿|사생활 보호"
    # In any language, Chromium's kin say so in brackets after their own name.
    r"|(chrome|chromium|brave|vivaldi|opera) ?[(（][^()]+[)）]$",
    re.IGNORECASE,
)
# Extensions are where a browser's password manager shows its vault. The one that is let in is the PDF viewer.
_BROWSER_VAULTS = re.compile(
    r"[a-z-]*extension://(?!mhjfbmdgcfjbbpaeojofohoefgiehjai)|about:logins"
    r"|(?!https?:|file:)[a-z]+://(password-manager|wallet|settings/(passwords|payments|autofill))"
)


@dataclass(frozen=True)
class Site:
    """An excluded host, or only a path under it."""

    host: str
    path: str

    @classmethod
    def parse(cls, text: str) -> "Site":
        parts = urlsplit(text.strip() if "://" in text else f"//{text.strip()}")
        host = (parts.hostname or "").removeprefix("*").strip(".").removeprefix("www.")
        if not re.fullmatch(r"[\w.:-]+", host):
            raise ValueError(f"{text!r} is not a site. Write one as bank.example or example.com/private")
        return cls(host.encode("idna").decode(), unquote(parts.path).rstrip("*/").casefold())

    def holds(self, other: "Site") -> bool:
        return f".{other.host}".endswith(f".{self.host}") and f"{other.path}/".startswith(f"{self.path}/")


@dataclass(frozen=True)
class Exclusions:
    """The user's rules for what on the screen is never read."""

    apps: tuple[str, ...] = PASSWORD_MANAGERS
    sites: tuple[str, ...] = VAULT_SITES
    private_windows: bool = True

    def has_app(self, names: tuple[str, ...]) -> bool:
        return _is_among((*self.apps, *_PROMPTS), names)

    def has_url(self, url: str) -> bool:
        url = re.sub(r"^(view-source:|blob:)+", "", url)
        if _BROWSER_VAULTS.match(url):
            return True
        if not re.match("https?://", url):
            return False
        try:
            return any(Site.parse(site).holds(Site.parse(url)) for site in self.sites if site)
        except ValueError:
            return True

    def has_window(self, *titles: str) -> bool:
        """Of a browser."""
        return self.private_windows and any(map(_PRIVATE.search, titles))


def is_browser(names: tuple[str, ...]) -> bool:
    return _is_among(_BROWSERS, names)


def _is_among(listed: tuple[str, ...], names: tuple[str, ...]) -> bool:
    """Whole words, however they are joined: "Proton Pass" is in proton-pass and in ProtonPass.exe."""
    spelt = " | ".join(names).casefold()
    return any(
        re.search(rf"(?<![^\W_]){'[ ._-]?'.join(words)}(?![^\W\d_])", spelt)
        for entry in listed
        if (words := re.findall(r"[^\W_]+", re.sub(r"\.(exe|app)$", "", entry.casefold())))
    )
