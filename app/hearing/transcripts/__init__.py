"""Transcripts, subtitles and chats, as programs and people save them: one utterance a cue, line or message."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import ChatMessage, OpenedFile
from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.text import plain
from autoclawd.app.hearing.file_dates import StatedTime, beginning, saved_at
from autoclawd.app.hearing.file_names import described_by, described_by_path
from autoclawd.app.hearing.transcripts import (
    google_meet,
    granola,
    otter,
    plain_text,
    subtitles,
    subviewer,
    teams,
    whatsapp_export,
    whisper_json,
    whisper_table,
    zoom_captions,
    zoom_chat,
)
from autoclawd.app.hearing.transcripts.unpacking import unpack
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

# Each gives None for a text that is not in its format. A chat may quote any other format, so chats come first.
READERS: tuple[Callable[[TranscriptText], Transcript | None], ...] = (
    whisper_json.read,
    whisper_table.read,
    whatsapp_export.read,
    zoom_chat.read,
    subviewer.read,
    teams.read_cues,
    subtitles.read,
    zoom_captions.read,
    granola.read,
    google_meet.read,
    teams.read,
    otter.read,
)


def read_transcript(path: Path, said_at: datetime | None = None) -> OpenedFile:
    """`said_at` is when it began, if the user has said."""
    unpacked = unpack(path)
    text = TranscriptText(path, unpacked.suffix, unpacked.lines, saved_at(path), said_at)
    transcript = next(filter(None, (read(text) for read in READERS)), None) or plain_text.read(text)
    said = [part for words in transcript.words for part in _within_the_limit(_tidied(words), path) if part.raw]
    if not said:
        raise UserError(f"{path} holds no words. Choose a transcript that does.")
    seconds = max(max(words.start or 0, words.end or 0) for words in said)
    if seconds > limits.TRANSCRIPT_HOURS * 3600:
        raise UserError(f"{path} has a time over the limit of {limits.TRANSCRIPT_HOURS:,} hours. Correct it.")
    title, stamped = described_by(transcript.title)
    name, named = described_by_path(path)
    return OpenedFile(
        path=path,
        batches=iter([said]),
        began=said_at or beginning(_stated(transcript, stamped | named), seconds, text.saved_at),
        title=title or name or described_by(unpacked.stem)[0],
        warnings=(*unpacked.warnings, *transcript.warnings),
    )


def _stated(transcript: Transcript, named: StatedTime) -> StatedTime:
    """The stamp in a name is exact, where the date in a heading may be in another time zone."""
    own = transcript.stated
    if not (named.day and named.clock):
        return own | named
    if not (transcript.is_on_the_clock and own.clock):
        return named
    # A meeting that began just before midnight may have its first words on the next day.
    is_next_day = named.clock.hour - own.clock.hour > 12
    return own | StatedTime(named.day + timedelta(is_next_day))


def _tidied(words: Words) -> Words:
    # JSON can spell half of a character, which the database cannot hold.
    raw, speaker = (each.encode(errors="replace").decode() for each in (words.raw, words.speaker or ""))
    return replace(words, raw=" ".join(raw.split()), speaker=plain(speaker) or None)


def _within_the_limit(words: Words, path: Path) -> Iterator[Words]:
    """A very long turn is cut between sentences. A message is cut wherever it has to be."""
    most = limits.TEXT_CHARACTERS
    start = 0
    while len(words.raw) - start > most:
        window = words.raw[start : start + most]
        sentences = re.match(r".*(?:[.!?] |[。！？])", window)
        if not (sentences or isinstance(words, ChatMessage)):
            raise UserError(f"{path} has a line over the limit of {most:,} characters. Break it up.")
        part = sentences[0] if sentences else window.rpartition(" ")[0] or window
        yield replace(words, raw=part.strip())
        start += len(part)
    yield replace(words, raw=words.raw[start:].strip()) if start else words
