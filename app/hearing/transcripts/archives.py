"""Zip archives, which Word documents are too. Nothing is written to disk, and only one file is unpacked."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import RECORDING_SUFFIXES, TRANSCRIPT_SUFFIXES, UnknownKindOfFile

_ENCRYPTED = 1


@contextmanager
def open_archive(path: Path, file: IO[bytes]) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            if len(archive.infolist()) > limits.ARCHIVE_FILES:
                raise UserError(f"{path} is over the limit of {limits.ARCHIVE_FILES:,} files. Unpack it first.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
        raise UserError(f"{path} is damaged, or locked with a password. Export it again without one.") from None


def read_member(path: Path, archive: ZipFile, member: ZipInfo, most_bytes: int) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise UserError(f"{path} is locked with a password. Unpack it first.")
    # With the other methods, Python puts no bound on what a single read unpacks.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UserError(f"{path} is compressed in an unusual way. Unpack it first.")
    if member.file_size > most_bytes:
        raise UserError(f"{path} is over the limit of {most_bytes // 10**6} MB when unpacked. Split it up.")
    with archive.open(member) as file:
        return io.BytesIO(file.read(most_bytes))


def transcript_in(path: Path, archive: ZipFile) -> tuple[ZipInfo, tuple[str, ...]]:
    """Its chat or its only transcript, with a warning if other words are left out."""
    # A Mac adds a hidden twin of each file that it packs.
    names = {each: PurePath(each.filename.lower()) for each in archive.infolist() if not each.is_dir()}
    names = {each: name for each, name in names.items() if not name.name.startswith(".")}
    readable = [each for each, name in names.items() if name.suffix in TRANSCRIPT_SUFFIXES and name.suffix != ".zip"]
    chats = [each for each in readable if names[each].match("_chat.txt") or names[each].match("*whatsapp*.txt")]
    recordings = sum(name.suffix in RECORDING_SUFFIXES for name in names.values())
    match chats or readable:
        case [only]:
            left_out = recordings + len(readable) - 1
            warning = f"Recordings and documents left out of {path.name}: {left_out}. Unpack it to import them."
            return only, (warning,) if left_out else ()
        case [_, *others]:
            raise UserError(f"{path} holds {len(others) + 1} transcripts. Unpack it, and import those that you want.")
    if any(name.suffix == ".zip" for name in names.values()):
        raise UserError(f"{path} holds another archive, which is not opened. Unpack it first.")
    if recordings:
        raise UserError(f"{path} holds recordings and no transcript. Unpack it, and import those.")
    raise UnknownKindOfFile.at(path)
