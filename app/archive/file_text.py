"""All the words in a file, whatever program saved it, or why they cannot be read."""

import bz2
import codecs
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

from autoclawd.app.domain.decoding import decode

LARGEST_BYTES = 100_000_000
_DEEPEST = 4
_PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:hei|mif|avif)", re.DOTALL
)
_RECORDING = re.compile(rb"....ftyp|RIFF....(?:WAVE|AVI )|fLaC|OggS\0|ID3[\2-\4]|\x1aE\xdf\xa3", re.DOTALL)
_MAIL = re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-(?:type|transfer-encoding):")
_ENCODED_PART = re.compile(rb"(?im)^content-transfer-encoding: *(?:base64|quoted-printable)")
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
_RTF = re.compile(
    r"""(?P<open>\{)(?P<furniture>\\(?:fonttbl|stylesheet|\*\\(?:latentstyles|generator|xmlnstbl|listtable)))?
    | (?P<close>\}) | \\u(?P<unicode>-?\d+)\ ?(?:\\'\w\w|\?)? | \\'(?P<byte>[0-9a-f]{2})
    | \\(?P<space>(?:par|line|tab|cell|e[mn]dash)\b|[\n~]) | \\(?P<quote>[lr]quote)\ ? | \\[a-zA-Z]+-?\d*\ ? | \\.
    | (?P<text>[^\\{}\r\n]+)""",
    re.VERBOSE,
)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# UTF-8 is among them for a text that has a damaged byte.
_CODE_PAGES = (
    "utf_8 mac_roman cp850 cp1250 iso8859_2 cp1251 koi8_r cp1253 cp1254 cp1255 cp1256 cp874 cp932 gb18030 big5 cp949"
).split()
_STYLE = re.compile(r'<style\b[^<]*</style>| style="[^"<>]*"')
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
# Of a format that is not known, only long stretches are taken for text. Shorter ones are chance, or fonts' names.
_LEGIBLE = re.compile(rb"[ -~]{24,}")
_LEGIBLE_UTF16 = re.compile(rb"(?:[ -~\xc0-\xff]\0){24,}")


@dataclass(frozen=True)
class UnreadableFile:
    """Why a file, or a part of it, cannot be searched. It completes "…, because it"."""

    reason: str


class GuessedText(str):
    """A text that does not say which encoding it has, read in one that it may have.

    A wrong one can cut "Donát" into "Don" and a sign, but it does not make up a word with letters beyond ASCII.
    """


TOO_LARGE = UnreadableFile(f"is over {LARGEST_BYTES // 10**6} MB")
_UNKNOWN = UnreadableFile("is in a format that AutoClawd cannot read whole")
_DAMAGED = UnreadableFile("is damaged or locked")


def texts_in(content: bytes, depth: int = 0) -> Iterator[str | UnreadableFile]:
    unpack = next((opener for magic, opener in _COMPRESSED.items() if content.startswith(magic)), None)
    try:
        if len(content) > LARGEST_BYTES:
            yield TOO_LARGE
        elif depth > _DEEPEST:
            yield UnreadableFile("has archives within archives")
        elif _PICTURE.match(content):
            yield UnreadableFile("has a picture in it" if depth else "is a picture")
        elif _RECORDING.match(content):
            yield UnreadableFile("has sound or video in it" if depth else "is sound or video")
        elif b"%PDF-" in content[:16]:
            yield from _pdf(content)
        elif content.startswith(b"PK\3\4"):
            yield from _zip(content, depth + 1)
        elif unpack:
            yield from texts_in(unpack(io.BytesIO(content)).read(LARGEST_BYTES + 1), depth + 1)
        elif content[257:262] == b"ustar":
            yield from _tar(content, depth + 1)
        elif content.startswith(b"{\\rtf"):
            yield _rtf(content.decode("cp1252", "replace"))
        elif content.startswith(b"%!PS"):
            yield _UNKNOWN
        elif _MAIL.match(content):
            yield from _mail(content, depth + 1)
        else:
            yield from _plain(content)
            # A mailbox, or a text with a mail pasted into it.
            if _ENCODED_PART.search(content):
                yield UnreadableFile("has encoded mail in it")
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


def _plain(content: bytes) -> Iterator[str | UnreadableFile]:
    is_binary = b"\0" in content and not content.startswith(_WIDE_MARKS)
    decoded = None if is_binary else decode(content)
    if decoded and decoded.is_unicode and "\0" not in decoded.text:
        yield from _unescaped(decoded.text)
    elif b"\0" not in content:
        yield from _unescaped(content.decode("cp1252", "replace"))
        yield from (GuessedText(content.decode(each, "replace")) for each in _CODE_PAGES)
    else:
        runs = [each.decode() for each in _LEGIBLE.findall(content)]
        runs += [each.decode("utf-16-le") for each in _LEGIBLE_UTF16.findall(content)]
        yield "\n".join(each for each in runs if "Microsoft" not in each)
        yield _UNKNOWN


def _unescaped(written: str) -> Iterator[str]:
    text = html.unescape(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), _STYLE.sub(" ", written)))
    yield text
    # In JSON, a line's first word is joined to the n of its "\n".
    if "\\" in text:
        yield re.sub(r"\\[nrt]", " ", text)


def _rtf(markup: str) -> str:
    parts = []
    depth = 0
    skipped_from = 0
    for found in _RTF.finditer(markup):
        if found["open"]:
            depth += 1
            skipped_from = skipped_from or (depth if found["furniture"] else 0)
        elif found["close"]:
            skipped_from = 0 if skipped_from == depth else skipped_from
            depth -= 1
        elif skipped_from:
            continue
        elif found["unicode"]:
            parts.append(chr(int(found["unicode"]) % 0x10000))
        elif found["byte"]:
            parts.append(bytes.fromhex(found["byte"]).decode("cp1252", "replace"))
        else:
            mark = "'" if found["quote"] else ""
            parts.append(found["text"] or (" " if found["space"] else mark))
    return "".join(parts)


def _pdf(content: bytes) -> Iterator[str | UnreadableFile]:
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
                yield UnreadableFile("has pages with no text, as a scan has")
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError, LookupError, TypeError, AttributeError):
        yield _DAMAGED


def _zip(content: bytes, depth: int) -> Iterator[str | UnreadableFile]:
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


def _tar(content: bytes, depth: int) -> Iterator[str | UnreadableFile]:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            yield member.name
            if member.isfile() and (file := archive.extractfile(member)):
                yield from texts_in(file.read(LARGEST_BYTES + 1), depth)


def _mail(content: bytes, depth: int) -> Iterator[str | UnreadableFile]:
    for part in email.message_from_bytes(content, policy=email.policy.default).walk():
        yield from (str(value) for name, value in part.items() if not name.lower().startswith(("content-", "x-")))
        yield part.get_filename("")
        if isinstance(payload := part.get_payload(decode=True), bytes):
            yield from texts_in(payload, depth)
