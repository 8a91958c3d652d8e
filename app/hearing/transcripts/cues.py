"""Cues, which all subtitles are made of: a line with two times, and the words below it."""

import re
from dataclasses import dataclass

from autoclawd.app.domain.errors import UserError
from autoclawd.app.hearing.transcripts.values import TranscriptText

CUE_CLOCK = r"(?:(?:\d{1,3}:)?[0-5]?\d:[0-5]?\d[.,]\d{1,3}|\d{1,3}:[0-5]\d:[0-5]\d)"
ARROW_TIMING = re.compile(rf"\s*(?P<start>{CUE_CLOCK})\s*-->\s*(?P<end>{CUE_CLOCK})(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(
    r"\s*[\d:.,]{5,20}.{0,12}->|[^a-z]{0,20}-->\s*\d+:|\d{1,2}:\d\d:\d\d[.,]\d{0,3}(?:[ -]*|,[\d:.]*)$"
)
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")


@dataclass(frozen=True)
class Cue:
    """`start` and `end` are as they were written."""

    start: str
    end: str
    lines: list[str]


def cues_of(text: TranscriptText, timing: re.Pattern[str], example: str, *, is_webvtt: bool = False) -> list[Cue]:
    """Editors add and drop blank lines, so only the next line of times ends a cue."""
    cues: list[Cue] = []
    is_comment = False
    lines = ["", *text.lines, ""]
    for number in range(1, len(lines) - 1):
        line = lines[number]
        opens_a_block = not lines[number - 1]
        if found := timing.fullmatch(line):
            cues.append(Cue(found["start"], found["end"], []))
            is_comment = False
        elif _MEANT_AS_TIMING.match(line):
            raise UserError(f"{text.path} has damaged times on line {number}. Write them as {example}.")
        elif is_webvtt and opens_a_block and _COMMENT.match(line):
            is_comment = True
        elif line and cues and not is_comment and not _is_identifier(lines, number, timing, is_webvtt=is_webvtt):
            cues[-1].lines.append(line.strip())
    return cues


def _is_identifier(lines: list[str], number: int, timing: re.Pattern[str], *, is_webvtt: bool) -> bool:
    """A cue's number or, in WebVTT, its name, which stands just above its times."""
    if timing.fullmatch(lines[number + 1]):
        return lines[number].strip().isdigit() or (is_webvtt and not lines[number - 1])
    # With a blank line after every line, a number that follows the times would be the cue's words.
    is_spaced = not (lines[number - 1] or lines[number + 1]) and lines[number].isdigit()
    above = lines[max(0, number - 2)]
    below = lines[min(len(lines) - 1, number + 2)]
    return is_spaced and bool(timing.fullmatch(below)) and not timing.fullmatch(above)
