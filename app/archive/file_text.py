"""All the words in a file, whatever program saved it, or why they cannot be read."""

import bz2
import email
import email.policy
import gzip
import html
import io
import logging
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

LARGEST_BYTES = 100_000_000
_DEEPEST = 3
_PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:hei|mif|avif)", re.DOTALL
)
_RECORDING = re.compile(rb"....ftyp|RIFF....(?:WAVE|AVI )|fLaC|OggS\0|ID3[\2-\4]|\x1aE\xdf\xa3", re.DOTALL)
_MAIL = re.compile(rb"(?im)^content-transfer-encoding: *(?:base64|quoted-printable)")
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# An office document's own furniture, which has nothing of the user's.
_FURNITURE = re.compile(r"(?i)content_types|docProps/app|theme|styles|settings|fontTable|thumbnail|manifest|mimetype")
# A word processor may cut a word anywhere with other tags. Only these end one.
_ENDS_A_WORD = re.compile(r"</(?:\w+:)?(?:p|h|si|c|comment|title|subject|creator|keywords|description|lastModifiedBy)>")
_SPACE = re.compile(r"<(?:\w+:)?(?:tab|br|cr|s|line-break)\b[^>]*>")
_NAMED = re.compile(r'(?:author|descr|<sheet name|table:name)="([^"]*)"|(?:Target|href)="((?:https?|mailto):[^"]*)"')
_RTF = re.compile(r"\\u(-?\d+) ?(?:\\'\w\w|\?)?|\\'([0-9a-f]{2})|\\(par|line|tab|cell)\b ?|\\[a-z]+-?\d* ?|[{}\r\n]")
_LEGIBLE = re.compile(rb"[ -~]{16,}")
_LEGIBLE_UTF16 = re.compile(rb"(?:[ -~\xc0-\xff]\0){4,}")


@dataclass(frozen=True)
class Unreadable:
    """Why a file, or a part of it, cannot be searched. It completes "…, because it"."""

    reason: str


TOO_LARGE = Unreadable(f"is over {LARGEST_BYTES // 10**6} MB")
_DAMAGED = Unreadable("is damaged or locked")


def texts_in(content: bytes, depth: int = 0) -> Iterator[str | Unreadable]:
    unpack = next((opener for magic, opener in _COMPRESSED.items() if content.startswith(magic)), None)
    try:
        if len(content) > LARGEST_BYTES:
            yield TOO_LARGE
        elif depth > _DEEPEST:
            yield Unreadable("has archives within archives")
        elif _PICTURE.match(content):
            yield Unreadable("has a picture in it" if depth else "is a picture")
        elif _RECORDING.match(content):
            yield Unreadable("has sound or video in it" if depth else "is sound or video")
        elif content.startswith(b"%PDF-"):
            yield from _pdf(content)
        elif content.startswith(b"PK\3\4"):
            yield from _zip(content, depth + 1)
        elif unpack:
            yield from texts_in(unpack(io.BytesIO(content)).read(LARGEST_BYTES + 1), depth + 1)
        elif content[257:262] == b"ustar":
            yield from _tar(content, depth + 1)
        elif content.startswith(b"{\\rtf"):
            yield _RTF.sub(_rtf_text, content.decode("cp1252", "replace"))
        else:
            yield from _plain(content)
            if _MAIL.search(content):
                yield from _mail(content, depth + 1)
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
        lzma.LZMAError,
    ):
        yield _DAMAGED


def _plain(content: bytes) -> Iterator[str | Unreadable]:
    """In every encoding that fits, since a wrong reading makes up no words."""
    from charset_normalizer import from_bytes

    readings = [str(each) for each in from_bytes(content, threshold=0.5)]
    for text in readings:
        yield text
        if "&" in text or "\\" in text:
            yield html.unescape(re.sub(r"\\u([0-9a-fA-F]{4})|\\[nrt]", _unescaped, text))
    if not readings or "\0" in readings[0]:
        yield "\n".join(each.decode() for each in _LEGIBLE.findall(content))
        yield "\n".join(each.decode("utf-16-le") for each in _LEGIBLE_UTF16.findall(content))
        yield Unreadable("is in a format that AutoClawd cannot read whole")


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else " "


def _rtf_text(found: re.Match[str]) -> str:
    if found[1]:
        return chr(int(found[1]) % 0x10000)
    if found[2]:
        return bytes.fromhex(found[2]).decode("cp1252", "replace")
    return " " if found[3] else ""


def _pdf(content: bytes) -> Iterator[str | Unreadable]:
    import pypdf

    # Its warnings quote the document.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(content))
        about = reader.metadata
        yield from map(str, filter(None, (about.title, about.author, about.subject) if about else ()))
        for page in reader.pages:
            text = page.extract_text()
            yield text
            yield text.replace("-\n", "")
            for note in (each.get_object() for each in page.annotations or ()):
                yield from (str(note[key]) for key in ("/Contents", "/V") if key in note)
            if not text.strip():
                yield Unreadable("has pages with no text, as a scan has")
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError, LookupError, TypeError, AttributeError):
        yield _DAMAGED


def _zip(content: bytes, depth: int) -> Iterator[str | Unreadable]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > 2 * LARGEST_BYTES:
            yield TOO_LARGE
            return
        is_document = not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
        for name in archive.namelist():
            if not is_document:
                yield name
                yield from texts_in(archive.read(name), depth)
            elif _FURNITURE.search(name):
                continue
            elif name.endswith((".xml", ".rels", ".rdf")):
                yield _document_text(archive.read(name).decode(errors="replace"))
            else:
                yield from texts_in(archive.read(name), depth)


def _document_text(markup: str) -> str:
    named = ["".join(each) for each in _NAMED.findall(markup)]
    spaced = _SPACE.sub(" ", _ENDS_A_WORD.sub("\n", markup))
    return html.unescape("\n".join([re.sub(r"<[^<>]*>", "", spaced), *named]))


def _tar(content: bytes, depth: int) -> Iterator[str | Unreadable]:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            yield member.name
            if member.isfile() and (file := archive.extractfile(member)):
                yield from texts_in(file.read(LARGEST_BYTES + 1), depth)


def _mail(content: bytes, depth: int) -> Iterator[str | Unreadable]:
    for part in email.message_from_bytes(content, policy=email.policy.default).walk():
        yield from (str(part[name]) for name in ("subject", "from", "to", "cc") if name in part)
        yield part.get_filename("")
        if isinstance(payload := part.get_payload(decode=True), bytes):
            yield from texts_in(payload, depth)
