"""What stands above the first words of a transcript: a title, a date, a list of people, or somebody's notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autoclawd.app.hearing.file_dates import StatedTime, stated_in
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_FIELD = re.compile(r"(?i)(?:meeting )?(?P<name>title|date|time|participants|attendees|duration) ?: *(?P<value>.*)")
# Otter puts a recording's length after its date: "Tue, Feb 10, 2026 2:00PM • 45:12".
_LENGTH = re.compile(r"(?<=[AP]M) ?[•·] ?[\d:]+$|^(?:\d+ ?(?:h|m|min|s) ?)+$")
_LABEL = re.compile(r"(?i)\W*(?:transcri\w+|notes|attendees|speakers|summary keywords)\W*")
_FEWEST_WORDS_OF_PROSE = 4


@dataclass(frozen=True)
class FrontMatter:
    """`prose` is the lines that are sentences."""

    title: str
    stated: StatedTime
    prose: list[str]

    def above(self, transcript: Transcript) -> Transcript:
        return replace(transcript, title=self.title, stated=transcript.stated | self.stated)

    def warnings(self, text: TranscriptText) -> tuple[str, ...]:
        return (f"The notes above the transcript in {text.path.name} were left out.",) if self.prose else ()


def front_matter(lines: Sequence[str]) -> FrontMatter:
    title = ""
    stated = StatedTime()
    prose = []
    is_first = True
    for line in lines:
        field = _FIELD.fullmatch(line)
        value = _LENGTH.sub("", field["value"] if field else line)
        if field and field["name"].lower() == "title":
            title = value
            is_first = False
        elif day := stated_in(value):
            stated |= day
        elif field or not value:
            continue
        elif _LABEL.fullmatch(line):
            is_first = is_first and not re.search("(?i)attendees|speakers|keywords", line)
        elif line.endswith((".", "!", "?", "。")) and (len(line.split()) >= _FEWEST_WORDS_OF_PROSE or not is_first):
            prose.append(line)
        elif is_first:
            title = line
            is_first = False
    return FrontMatter(title, stated, prose)
