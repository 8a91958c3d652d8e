"""A file's patch as numbered lines. Characters that cannot be seen are spelled out, so that nothing can hide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise, zip_longest

from autoclawd.app.domain.diffs import FileDiff
from autoclawd.ui.dashboard.review.words import matching_lines

_UNSEEN = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class LineMark(StrEnum):
    """Whether a line of a patch is added, removed, unchanged or a remark.

    A remark is our own words, such as the number of lines that a patch leaves out.
    """

    ADDED = "+"
    REMOVED = "-"
    KEPT = " "
    REMARK = "\\"


@dataclass(eq=False, slots=True)
class DiffLine:
    """One numbered line of a file's patch.

    `text` is for showing and `source` for copying. `partner` is the line that it replaces or is replaced by.
    """

    mark: LineMark
    text: str
    source: str = ""
    old: int | None = None
    new: int | None = None
    partner: "DiffLine | None" = None


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", text).expandtabs(4)


def lines_of(file: FileDiff) -> list[DiffLine]:
    remarks = ["You have changed this file since. Apply tries to merge."] if file.is_stale else []
    remarks += [f"Renamed from {visible(file.renamed_from)}"] if file.renamed_from else []
    remarks += [f"Binary file, {file.change.kind}"] if file.change.is_binary else []
    lines = [*(DiffLine(LineMark.REMARK, each) for each in remarks), *_parsed(file.patch)]
    code = [line for line in lines if line.mark is not LineMark.REMARK]
    # Where all of the lines end alike, the ending says nothing.
    unended = {line for line, following in pairwise(lines) if following.text.startswith("No newline")}
    hides_returns = all(line.source.endswith("\r") or line in unended for line in code)
    for line in code:
        line.text = visible(line.source.removesuffix("\r") if hides_returns else line.source)
    for removed, added in _replacements(lines):
        for old, new in matching_lines([line.text for line in removed], [line.text for line in added]):
            removed[old].partner, added[new].partner = added[new], removed[old]
    return lines or [DiffLine(LineMark.REMARK, "An empty file")]


def side_by_side(changed: list[DiffLine]) -> Iterator[tuple[DiffLine | None, DiffLine | None]]:
    """Of a run of removed and added lines. Partners stand opposite each other."""
    added = iter([line for line in changed if line.mark is LineMark.ADDED])
    waiting: list[DiffLine] = []
    for line in changed:
        if line.mark is LineMark.REMOVED and line.partner:
            yield from zip_longest(waiting, list(iter(added.__next__, line.partner)))
            yield line, line.partner
            waiting = []
        elif line.mark is LineMark.REMOVED:
            waiting.append(line)
    yield from zip_longest(waiting, added)


def is_changed(line: DiffLine) -> bool:
    return line.mark is LineMark.ADDED or line.mark is LineMark.REMOVED


def _replacements(lines: list[DiffLine]) -> Iterator[tuple[list[DiffLine], list[DiffLine]]]:
    for is_change, group in groupby(lines, is_changed):
        if is_change:
            run = list(group)
            yield (
                [each for each in run if each.mark is LineMark.REMOVED],
                [each for each in run if each.mark is LineMark.ADDED],
            )


def _parsed(patch: str) -> Iterator[DiffLine]:
    old = new = 1
    is_in_hunk = False
    for text in patch.removesuffix("\n").split("\n"):
        mark, source = text[:1], text[1:]
        if is_in_hunk and mark == " ":
            yield DiffLine(LineMark.KEPT, "", source, old, new)
            old, new = old + 1, new + 1
        elif is_in_hunk and mark == "+":
            yield DiffLine(LineMark.ADDED, "", source, new=new)
            new += 1
        elif is_in_hunk and mark == "-":
            yield DiffLine(LineMark.REMOVED, "", source, old=old)
            old += 1
        elif mark == "\\":
            yield DiffLine(LineMark.REMARK, source.strip())
        elif hunk := _HUNK.match(text):
            skipped = int(hunk[2]) - new
            if skipped > 0:
                yield DiffLine(LineMark.REMARK, f"⋯ {skipped:,} unchanged line{'s' if skipped > 1 else ''}")
            old = int(hunk[1])
            new = int(hunk[2])
            is_in_hunk = True
        else:
            is_in_hunk = False
            if text.startswith(("new mode", "new file mode")) and text.endswith(("755", "120000")):
                yield DiffLine(LineMark.REMARK, "Executable" if text.endswith("755") else "A link to:")
            elif text.startswith("new mode"):
                yield DiffLine(LineMark.REMARK, "No longer executable")
            elif text.startswith("index ") and text.endswith(" 120000"):
                yield DiffLine(LineMark.REMARK, "A link to:")
