"""Takes passwords, PINs, keys and card numbers out of talk, and leaves talk about them as it is.

Text on a screen has labels and random strings to go by, and `domain.secrets` reads that. Talk has only its grammar.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from autoclawd.app.domain.secrets import REDACTED, known_keys, passes_luhn
from autoclawd.app.domain.spoken_secrets.cues import announced, awaited_at
from autoclawd.app.domain.spoken_secrets.values import Span

# A secret may be asked for, waited for and spelled out over so many lines.
CONTEXT_LINES = 4
SECRET_WAITS = timedelta(seconds=60)

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "oh")
_DIGIT = rf"\d|\b(?:{'|'.join(_DIGITS)})\b"
_LONG_NUMBER = re.compile(rf"(?<![\w.])(?:{_DIGIT})(?:(?:[,.]?\s|[,-])?(?:{_DIGIT})){{14,22}}(?!\w)", re.IGNORECASE)
_BEGUN_NUMBER = re.compile(rf"(?:(?:{_DIGIT})[ ,.-]{{0,2}}){{7,30}}\Z", re.IGNORECASE)
_WITHOUT_SPACES = re.compile(
    r"(?:密码|密碼|口令|パスワード|暗証番号|비밀번호)[是为為はが는:： ]{0,3}([!-~][ -~]{2,60}[!-~])"
)


def without_secrets(text: str) -> str:
    return "\n".join(lines_without_secrets(text.split("\n")))


def unfinished_without_secrets(before: str, text: str) -> str:
    """Words that are still being said. What may be the beginning of a secret is held back until that is known."""
    text = lines_without_secrets([before, text])[1]
    ends = [awaited_at(text), *(found.start() for found in _BEGUN_NUMBER.finditer(text))]
    return text[: min(ends)].rstrip()


def lines_without_secrets(lines: Sequence[str]) -> list[str]:
    """Successive lines of one talk, since a secret may be announced in one and said in the next."""
    text = "\n".join(lines)
    spans = [*announced(text), *known_keys(text), *_card_numbers(text)]
    spans += (found.span(1) for found in _WITHOUT_SPACES.finditer(text))
    if not spans:
        return list(lines)
    is_secret = bytearray(len(text))
    for start, end in spans:
        is_secret[start:end] = b"\1" * (end - start)
    redacted = []
    offset = 0
    for line in lines:
        runs = [found.span() for found in re.finditer(b"\1+", is_secret[offset : offset + len(line)])]
        offset += len(line) + 1
        for start, end in reversed(runs):
            line = line[:start] + REDACTED + line[end:]
        redacted.append(line)
    return redacted


def _card_numbers(text: str) -> Iterator[Span]:
    """Those that nobody announced. An expiry date or a security code may follow in the same breath."""
    for found in _LONG_NUMBER.finditer(text):
        said = re.findall(_DIGIT, found[0].lower())
        digits = "".join(each if each.isdecimal() else str(_DIGITS.index(each) % 10) for each in said)
        if digits[0] in "23456" and passes_luhn(digits[: 15 if digits[:2] in ("34", "37") else 16]):
            yield found.span()
