"""Any other text: a line is an utterance, and may begin with a time and a speaker."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import CLOCK, seconds_of, timed
from autoclawd.app.hearing.transcripts.speakers import with_speakers
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_ALONE = re.compile(rf"[\[(]?(?P<start>{CLOCK})[\])]?")
_OFFSET = rf"(?:{CLOCK}|\d{{1,6}}\.\d{{1,3}})"
_STAMPED = (
    # As Whisper prints its results, and as the scripts around it do.
    re.compile(rf"\[(?P<start>{_OFFSET})s? *(?:-*>|[-–]) *(?P<end>{_OFFSET})s?\]:? *(?P<text>.*)"),
    re.compile(rf"[\[(](?P<start>{CLOCK})[\])] *(?P<text>.*)"),
    re.compile(r"(?P<start>\d\d:\d\d:\d\d)\s+(?P<text>.+)"),
    re.compile(rf"(?P<name>[^:\[(]{{1,60}}) [\[(](?P<start>{CLOCK})[\])](?P<text>: .+)"),
)


def read(text: TranscriptText) -> Transcript:
    transcript = timed_lines(text.filled)
    return replace(transcript, words=with_speakers(transcript.words))


def timed_lines(lines: Sequence[str], first_start: float | None = None) -> Transcript:
    """A time on a line of its own is that of the lines below it. Speakers' labels are left in the words."""
    alone = {place: found for place, line in enumerate(lines[:-1]) if (found := _ALONE.fullmatch(line))}
    # A single "10:30" among other lines is something that was said.
    if len(alone) == 1 and 0 not in alone and first_start is None:
        alone = {}
    said = []
    start = first_start
    for place, line in enumerate(lines):
        if place in alone:
            start = seconds_of(alone[place]["start"])
        elif found := next(filter(None, (pattern.fullmatch(line) for pattern in _STAMPED)), None):
            parts = found.groupdict()
            end = seconds_of(parts["end"]) if "end" in parts else None
            said.append(Words(raw=parts.get("name", "") + parts["text"], start=seconds_of(parts["start"]), end=end))
        elif not (alone and _ALONE.fullmatch(line)):
            said.append(Words(raw=line, start=start))
    return timed(said)
