"""A diff laid out as the rows of a view: folded, wrapped, and in one column or two."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, groupby, zip_longest
from typing import NamedTuple

from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.diffs import FileDiff
from autoclawd.ui.dashboard.review.lines import DiffLine, LineMark, is_changed, lines_of, side_by_side, visible
from autoclawd.ui.dashboard.review.syntax import Colouring
from autoclawd.ui.dashboard.review.words import Span

CONTEXT_LINES, FEWEST_FOLDED = 3, 4
# The files past this many changed lines begin folded.
OPEN_LINES = 20_000


@dataclass(eq=False)
class ShownFile:
    """A file of the diff, with what the user has folded and unfolded in it."""

    diff: FileDiff
    lines: list[DiffLine]
    colouring: Colouring
    is_folded: bool = False
    unfolded: set[DiffLine] = field(default_factory=set)
    _unwrapped: dict[bool, list[tuple["DiffRow", float]]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return visible(self.diff.change.path)

    def unfold(self, lines: Sequence[DiffLine]) -> None:
        self.unfolded.update(lines)
        self._unwrapped.clear()

    def unwrapped(self, is_split: bool) -> list[tuple["DiffRow", float]]:
        """Each row with the columns that are sure to hold it. They are kept, so that resizing need only wrap."""
        if is_split not in self._unwrapped:
            self._unwrapped[is_split] = [_unwrapped(kind, self, lines) for kind, lines in _units(self, is_split)]
        return self._unwrapped[is_split]


class DiffRowKind(Enum):
    """What a row of a diff holds, which decides how it is drawn and what a click does."""

    NAME = auto()
    CODE = auto()
    REMARK = auto()
    FOLD = auto()
    COMMENT = auto()
    END = auto()


class DiffCell(NamedTuple):
    """As much of a line as fits in a row. Only the cell that starts a line shows its numbers and its mark."""

    line: DiffLine
    start: int
    end: int


class DiffRow(NamedTuple):
    """One row of a diff on the screen. Code has one cell, or two side by side. A fold has the lines that it hides."""

    kind: DiffRowKind
    file: ShownFile
    cells: tuple[DiffCell | None, ...] = ()
    hidden: Sequence[DiffLine] = ()
    comment: Comment | None = None

    def shows(self, file: ShownFile, line: DiffLine | None) -> bool:
        for cell in self.cells:
            if cell and cell.line is line:
                return True
        return self.file is file and (line is None or line in self.hidden[:1])

    def ends(self, comment: Comment) -> bool:
        for cell in self.cells:
            if cell and comment.last == (cell.line.old if comment.is_on_old else cell.line.new):
                return True
        return False


@dataclass(frozen=True)
class DiffLayout:
    """Folds and wraps a diff's files into rows of equal height.

    `columns` is the room for text in a cell. `width_of` gives a character's width, in columns.
    """

    columns: int
    is_split: bool = False
    width_of: Callable[[str], float] = len

    def wrapped(self, text: str) -> list[Span]:
        """A row ends after a space, if there is one in its second half."""
        edges = range(len(text) + 1) if text.isascii() else [0, *accumulate(map(self.width_of, text))]
        spans, start = [], 0
        while (end := max(start + 1, bisect_right(edges, edges[start] + self.columns, start) - 1)) < len(text):
            end = text.rfind(" ", (start + end) // 2, end) + 1 or end
            spans.append((start, end))
            start = end
        return [*spans, (start, len(text))]


def shown_files(diffs: Sequence[FileDiff]) -> list[ShownFile]:
    """Slow for a long diff, so it is not for the window thread."""
    files, changed = [], 0
    for diff in diffs:
        lines = lines_of(diff)
        files.append(ShownFile(diff, lines, Colouring(diff.change.path, lines), is_folded=changed > OPEN_LINES))
        for is_split in () if files[-1].is_folded else (False, True):
            files[-1].unwrapped(is_split)
        changed += diff.change.added + diff.change.removed
    return files


def describe(row: DiffRow) -> str:
    """For a screen reader. The rest of a wrapped line has no mark of its own."""
    match row.kind:
        case DiffRowKind.NAME:
            return row.file.name
        case DiffRowKind.FOLD:
            return f"Show {len(row.hidden):,} unchanged lines"
        case DiffRowKind.COMMENT if row.comment:
            return f"Comment on {row.comment.lines}: {row.comment.text}"
    return " | ".join(
        f"{'↪' if start else line.mark.replace(LineMark.REMARK, ' ')} {line.text[start:end]}"
        for line, start, end in dict.fromkeys(filter(None, row.cells))
    )


def comment_on(file: ShownFile, lines: Sequence[DiffLine]) -> Comment:
    new = [line.new for line in lines if line.new]
    numbers = new or [line.old for line in lines if line.old]
    code = tuple(line.mark + line.source.removesuffix("\r") for line in lines)
    return Comment(path=file.diff.change.path, first=numbers[0], last=numbers[-1], is_on_old=not new, code=code)


def is_about(comment: Comment, file: ShownFile, line: DiffLine) -> bool:
    number = line.old if comment.is_on_old else line.new
    return comment.path == file.diff.change.path and number is not None and comment.first <= number <= comment.last


def rows_of(file: ShownFile, layout: DiffLayout, comments: Sequence[Comment] = ()) -> Iterator[DiffRow]:
    """A comment stands under its last line, or if that is not shown, at the end of its file."""
    yield DiffRow(DiffRowKind.NAME, file)
    waiting = [each for each in comments if each.path == file.diff.change.path]
    for row, columns in () if file.is_folded else file.unwrapped(layout.is_split):
        if columns <= layout.columns:
            yield row
        else:
            yield from (
                DiffRow(row.kind, file, each) for each in zip_longest(*[_cut(cell, layout) for cell in row.cells])
            )
        for comment in [each for each in waiting if row.ends(each)] if waiting else ():
            waiting.remove(comment)
            yield DiffRow(DiffRowKind.COMMENT, file, comment=comment)
    yield from (DiffRow(DiffRowKind.COMMENT, file, comment=comment) for comment in waiting)
    yield DiffRow(DiffRowKind.END, file)


def _cut(cell: DiffCell | None, layout: DiffLayout) -> list[DiffCell]:
    return [DiffCell(cell.line, start, end) for start, end in layout.wrapped(cell.line.text)] if cell else []


def _unwrapped(kind: DiffRowKind, file: ShownFile, lines: Sequence[DiffLine | None]) -> tuple[DiffRow, float]:
    if kind is DiffRowKind.FOLD:
        return DiffRow(kind, file, hidden=[line for line in lines if line]), 0
    cells = tuple(DiffCell(line, 0, len(line.text)) if line else None for line in lines)
    return DiffRow(kind, file, cells), max(
        len(line.text) if line.text.isascii() else math.inf for line in lines if line
    )


def _units(file: ShownFile, is_split: bool) -> Iterator[tuple[DiffRowKind, Sequence[DiffLine | None]]]:
    for mark, group in groupby(file.lines, lambda line: None if is_changed(line) else line.mark):
        run = list(group)
        if mark is LineMark.REMARK:
            yield from ((DiffRowKind.REMARK, (line,)) for line in run)
        elif mark is None:
            yield from ((DiffRowKind.CODE, each) for each in (side_by_side(run) if is_split else zip(run)))
        else:
            above, hidden, below = _folded(run, file)
            yield from ((DiffRowKind.CODE, (line,) * (1 + is_split)) for line in above)
            yield from [(DiffRowKind.FOLD, hidden)] if hidden else ()
            yield from ((DiffRowKind.CODE, (line,) * (1 + is_split)) for line in below)


def _folded(kept: list[DiffLine], file: ShownFile) -> tuple[list[DiffLine], list[DiffLine], list[DiffLine]]:
    start = 0 if kept[0].old == kept[0].new == 1 else CONTEXT_LINES
    end = len(kept) - (0 if kept[-1] is file.lines[-1] else CONTEXT_LINES)
    if end - start < FEWEST_FOLDED or kept[start] in file.unfolded:
        return kept, [], []
    return kept[:start], kept[start:end], kept[end:]
