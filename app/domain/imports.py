"""The kinds of file that can be imported, and what an import gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Words

TRANSCRIPT_SUFFIXES = (".vtt", ".srt", ".sbv", ".txt", ".md", ".docx", ".json", ".tsv", ".csv", ".zip")
# The usual ones. A file with any other ending is tried as a recording too.
RECORDING_SUFFIXES = (
    *(".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".caf", ".amr", ".wma"),
    *(".qta", ".mka", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".3gp"),
)
# What was asked for in a chat this long ago has most likely been dealt with.
OLD_MESSAGE = timedelta(days=31)


class UnknownKindOfFile(UserError):
    """Neither a recording nor a transcript."""

    @classmethod
    def at(cls, path: Path) -> "UnknownKindOfFile":
        return cls(
            f"{path} is not a kind of file that AutoClawd reads. It reads sound and video files, subtitles (.vtt, "
            ".srt, .sbv), transcripts (.txt, .md, .docx), Whisper's results (.json, .tsv, .csv) and chats from "
            "WhatsApp or Zoom (.txt, .zip)."
        )


@dataclass(frozen=True, kw_only=True)
class ChatMessage(Words):
    """A message of an exported chat. It has a `sent_at` if it has a date of its own, and otherwise a `start`."""

    sent_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class OpenedFile:
    """A file that has passed its checks. The slow work happens as its batches of words are taken.

    `began` is the moment at which `start` is zero. `title` is empty if the file gives none. `warnings` say what was
    left out or had to be assumed.
    """

    path: Path
    batches: Iterator[Sequence[Words]]
    began: datetime
    title: str = ""
    warnings: tuple[str, ...] = ()
