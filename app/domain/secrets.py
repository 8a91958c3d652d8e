"""Whether text looks like a secret. In doubt it does: a lost clipboard item costs less than a kept password."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

REDACTED = "[redacted]"

_LABEL = (
    r"pass(?:word|wd|wort|phrase|code)|(?<![a-z])(?:pass|pwd?|pin|otp|cv[vc]|auth|sig)|secret|token|credentials?"
    r"|(?:api|access|private|secret|account|licen[cs]e|signing|encryption|master|recovery)[ _-]?key|[_-]key"
    r"|signature|session_?id|contraseña|mot de passe|senha|пароль|密码|パスワード"
)
_KEYS = re.compile(
    "|".join(
        (
            r"PRIVATE KEY( BLOCK)?-----|PuTTY-User-Key-File|AGE-SECRET-KEY-|otpauth(-migration)?://",
            r"\b(sk|[sr]k_(live|test)|whsec|gsk|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|hf|npm|pypi)[_-][\w-]{16}",
            r"\b(AKIA|ASIA)[A-Z0-9]{16}|\bAIza[\w-]{30}|\beyJ[\w-]{8,200}\.[\w-]{8}",
            r"://[^\s/:@]{0,200}:[^\s/@]{1,200}@",
            r"hooks\.slack\.com/|/api/webhooks/|[?&#](key|code)=[\w%.-]{8}",
        )
    )
)
_LABELLED = re.compile(
    "|".join(
        (
            # A label with a value: in a URL, a file of settings, JSON, a header or a note.
            rf"(?i:({_LABEL})(_\w{{1,30}})?[\"']?[ \t]{{0,20}}(:=|=>|[=:](?![=:]))\s{{0,20}}(?P<value>\S))",
            r"(?i:\b(password|passphrase|passcode|pin) is:? (\S{0,40}[\d_!@#$%*]|\S{1,40}$))",
            r"(?i:--(password|token|secret|api-key) \S|\b(authorization|cookie): \S|\bbearer [\w.~+/-]{16})",
            r"\bcurl .{0,200}(-u|--user) ?\S{1,100}:\S|\b(mysql|sshpass) .{0,200}(?<!\S)-p ?\S",
            # One-time codes, in the message that brought them.
            r"(?i:\b(verification|security|login|sign-in|confirmation|one-time|backup|recovery|2fa|your)"
            r"( \w{1,20})? (pass)?codes?\b\D{0,30}\d{3}[ -]?\d|\d{4} is your\b)",
        )
    ),
    re.MULTILINE,
)
_KEY_BLOCK = re.compile(r"(?<!-)-{3,} ?BEGIN[A-Z ]{0,30}PRIVATE ?KEY.*?(END[A-Z ]{0,40}-+|\Z)", re.DOTALL)
_CODE = re.compile(r"(G-)?\d{4,8}|\d{3,4}[ -]\d{3,4}")
_BACKUP_CODE = re.compile(r"^[ \t]{0,20}(?=\S{0,12}\d)[A-Za-z0-9]{4,6}[ -][A-Za-z0-9]{4,6}[ \t]*$", re.MULTILINE)
# Recovery codes, licence keys, app passwords, and the passwords that browsers make up.
_GROUPS = re.compile(
    r"[a-z]{4}( [a-z]{4}){3}|(?=.*[\d-])[A-Za-z0-9]{4}([ -][A-Za-z0-9]{4}){3,}"
    r"|[A-Za-z0-9]{5,6}(-[A-Za-z0-9]{5,6}){2,}"
)
_CARD = re.compile(r"(?<![\w.])(\d{13,19}|\d{4}([ -])\d{6}\2\d{4,5}|\d{4}([ -])\d{4}\3\d{4}\3\d{4})(?!\w)")
# As OCR gives it, with spaces lost.
_LOOSE_CARD = re.compile(r"(?<![\d.])[2-6](?:[ -]{0,2}\d){13,18}(?!\d)")
_ADDRESS = re.compile(r"https?://[^\s?#]+")
_LONG_WORD = re.compile(r"[A-Za-z0-9+_-]{20,}")
# Written in full, these have the look of a password and are none.
_HARMLESS = re.compile(
    r"[a-z][a-z+]+://\S+|www\.\S+|[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}"
    r"|(~|\.{1,2}|[A-Z]:)?[/\\]([A-Z]?[a-z\d_. -]+|[A-Z]+)([/\\][\w.-]*)+"
    r"|[a-z\d_./-]+\.[a-z]{1,5}\d?(:\d+)*|[A-Z]{2,10}-\d+|v?[\d.,:/TZ+-]+|[a-z_.]+\(\)|[A-Z]?[a-z]+\?"
)


def looks_secret(text: str) -> bool:
    text = _unveiled(text).strip()
    return bool(
        _KEYS.search(text)
        or _LABELLED.search(text)
        or _CODE.fullmatch(text)
        or len(_BACKUP_CODE.findall(text)) >= 3
        or _GROUPS.fullmatch(text)
        or any(passes_luhn(found[0]) for found in _CARD.finditer(text))
        or any(map(_is_random, _LONG_WORD.findall(_ADDRESS.sub(" ", text))))
        or _is_password(text)
        or _is_seed_phrase(text)
    )


def redacted(text: str) -> str:
    """The same lines, with each secret in them replaced."""
    text = _unveiled(text)
    hidden = list(text)
    for start, end in _secrets(text):
        hidden[start:end] = ("\n" if each == "\n" else "\0" for each in text[start:end])
    return re.sub("\0+", REDACTED, "".join(hidden))


def known_keys(text: str) -> Iterator[tuple[int, int]]:
    """Where it has secrets that are known by their form alone."""
    for found in _KEYS.finditer(text):
        yield _word_at(text, found.start()), _after(text, r"\S*", found.end())
    yield from (found.span() for found in _KEY_BLOCK.finditer(text))


def _word_at(text: str, position: int) -> int:
    return max(text.rfind(" ", 0, position), text.rfind("\n", 0, position)) + 1


def _after(text: str, pattern: str, position: int) -> int:
    return next(re.compile(pattern).finditer(text, position)).end()


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    yield from known_keys(text)
    for found in _LABELLED.finditer(text):
        # A password may have spaces in it.
        yield found.start("value") if found["value"] else _word_at(text, found.start()), _after(text, ".*", found.end())
    yield from (found.span() for card in (_CARD, _LOOSE_CARD) for found in card.finditer(text) if passes_luhn(found[0]))
    for found in _LONG_WORD.finditer(_ADDRESS.sub(lambda address: " " * len(address[0]), text)):
        if _is_random(found[0]):
            yield found.start(), _after(text, r"[\w+/=-]*", found.end())
    if len(codes := list(_BACKUP_CODE.finditer(text))) >= 3:
        yield from (found.span() for found in codes)
    yield from (found.span() for found in re.finditer(".+", text) if _is_seed_phrase(found[0]))


def _unveiled(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")


def passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * each, 10)) for each in digits[1::2])) % 10 == 0


def _changes(word: str) -> int:
    """How often it goes between digits and letters, or from a small letter to a capital."""
    pairs = [(a, b) for a, b in pairwise(word) if a.isalnum() and b.isalnum()]
    return sum(a.isdigit() != b.isdigit() or (a.islower() and b.isupper()) for a, b in pairs)


def _is_random(word: str) -> bool:
    has_digit = any(map(str.isdigit, word))
    return _changes(word) >= len(word) / (6 if has_digit else 4.5)


def _is_password(text: str) -> bool:
    """One word that no one would write in a sentence, or as a name in a program."""
    if not 6 <= len(text) <= 128 or len(text.split()) > 1 or _HARMLESS.fullmatch(text):
        return False
    if not re.search("[A-Za-z]", text) or any(unicodedata.category(each) == "Lo" for each in text):
        return False
    is_jumbled = _changes(text) >= max(3, len(text) / 4.5)
    return is_jumbled or bool(re.search(r"[\d!@#$%^&*+=?~|<>{}\[\];]", text))


def _is_seed_phrase(text: str) -> bool:
    """A wallet's words: a set number of them, of three to eight small letters, with none that binds a sentence."""
    words = text.split()
    is_listed = len(words) in (12, 15, 18, 21, 24) and all(re.fullmatch("[a-z]{3,8}", word) for word in words)
    return is_listed and not {"the", "and", "for", "with", "are", "was", "not"} & set(words)
