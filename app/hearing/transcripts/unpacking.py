"""From a file to lines of text, through any archive, document or markup around them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO

from autoclawd.app.domain import limits
from autoclawd.app.domain.decoding import decode
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import UnknownKindOfFile
from autoclawd.app.hearing.transcripts import markdown, word_document
from autoclawd.app.hearing.transcripts.archives import open_archive, read_member, transcript_in

# What another alphabet, or damaged UTF-8, looks like in Windows-1252.
_GARBLED = re.compile(r"[^\0-\x7f]{5}|Ã[¡-¿]|â€")
# Terminal colours, and the byte order marks of files that were joined.
_NOISE = re.compile(r"\x1b\[[\d;]*m|\ufeff|\x1a\Z")
_LINE_END = re.compile(r"\r{0,3}\n|\r")
_SPACES = str.maketrans("\xa0\u202f\u2028\u2029\v\f", "  \n\n\n\n")


@dataclass(frozen=True)
class UnpackedText:
    """`stem` and `suffix` are those of the innermost file."""

    stem: str
    suffix: str
    lines: list[str]
    warnings: tuple[str, ...] = ()


def unpack(path: Path) -> UnpackedText:
    with path.open("rb") as file:
        if path.suffix.lower() != ".zip":
            return _unpacked(path, path, file)
        with open_archive(path, file) as archive:
            member, warnings = transcript_in(path, archive)
            name = PurePath(member.filename)
            most = limits.DOCUMENT_BYTES if name.suffix.lower() == ".docx" else limits.TRANSCRIPT_BYTES
            return replace(_unpacked(path, name, read_member(path, archive, member, most)), warnings=warnings)


def _unpacked(path: Path, name: PurePath, file: IO[bytes]) -> UnpackedText:
    suffix = name.suffix.lower()
    text = word_document.text_of(path, file) if suffix == ".docx" else _decoded(path, file)
    text = _LINE_END.sub("\n", _NOISE.sub("", text)).translate(_SPACES)
    text = unicodedata.normalize("NFC", text)
    if suffix == ".md":
        text = markdown.text_of(text)
    return UnpackedText(name.stem, suffix, [line.rstrip() for line in text.split("\n")])


def _decoded(path: Path, file: IO[bytes]) -> str:
    content = file.read(limits.TRANSCRIPT_BYTES + 1)
    if len(content) > limits.TRANSCRIPT_BYTES:
        raise UserError(f"{path} is over the limit of {limits.TRANSCRIPT_BYTES // 10**6} MB. Split it up.")
    decoded = decode(content)
    text = decoded.text
    if "\0\0" in text or content.startswith((b"%PDF-", b"{\\rtf")):
        raise UnknownKindOfFile.at(path)
    if "\0" in text or (not decoded.is_unicode and _GARBLED.search(text)) or decoded.has_losses:
        raise UserError(f"{path} is in an encoding that cannot be read. Save it again with the encoding UTF-8.")
    return text
