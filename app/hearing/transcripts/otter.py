"""Otter's exports, and any other transcript with a heading such as "Ida Berg  0:03" above each turn."""

import re
from dataclasses import replace

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts import plain_text
from autoclawd.app.hearing.transcripts.clocks import timed
from autoclawd.app.hearing.transcripts.front_matter import front_matter
from autoclawd.app.hearing.transcripts.headings import are_a_transcripts, headings_in, turns
from autoclawd.app.hearing.transcripts.values import OPENING_LINES, Transcript, TranscriptText

_FOOTER = re.compile(r"(?i)(?:- \d+ -\s+)?transcribed by (?:https://)?otter\.ai")
_NOBODY = "Unknown Speaker"


def read(text: TranscriptText) -> Transcript | None:
    lines = [line for line in text.filled if not _FOOTER.fullmatch(line)]
    is_otters = len(lines) < len(text.filled) or "SUMMARY KEYWORDS" in text.opening
    if not (is_otters or headings_in(lines[:OPENING_LINES])):
        return None
    headings = headings_in(lines)
    if not (headings and (is_otters or are_a_transcripts(headings, lines))):
        return plain_text.read(replace(text, lines=lines)) if is_otters else None
    front = front_matter(lines[: min(headings)])
    said = [Words(raw=line) for line in front.prose] + turns(lines, headings)
    return front.above(timed([replace(words, speaker=None) if words.speaker == _NOBODY else words for words in said]))
