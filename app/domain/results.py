"""What goes into a task besides words, and what comes out of one that has no project."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attachment:
    """A file that was put on a task, by its name and its size."""

    name: str
    bytes: int


@dataclass(frozen=True, kw_only=True)
class ResultFile:
    """`text` is None for a binary file, and is cut short for a long one. Saving writes all of it."""

    path: str
    bytes: int
    text: str | None


@dataclass(frozen=True, kw_only=True)
class Result:
    """Claude's closing words, in Markdown, and the files that it made."""

    text: str
    files: tuple[ResultFile, ...]


@dataclass(frozen=True, kw_only=True)
class Handover:
    """`command` continues a run in any terminal. `is_opened` is false if no window was opened for it."""

    command: str
    is_opened: bool
