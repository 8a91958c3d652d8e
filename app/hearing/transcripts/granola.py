"""A transcript copied from Granola: a title, a date and the participants, then the turns of "Me" and "Them"."""

import re
from dataclasses import replace

from autoclawd.app.hearing.transcripts import plain_text
from autoclawd.app.hearing.transcripts.front_matter import front_matter
from autoclawd.app.hearing.transcripts.speakers import with_speakers
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_TITLE = re.compile(r"(?i)meeting title ?:.*")
_START = re.compile(r"(?i)transcript ?:\s*(?P<rest>.*)")
_FOOTER = "Chat with meeting transcript:"
# Pasting can turn the line breaks into spaces.
_NEXT_TURN = re.compile(r"(?<=  )(?=(?:Me|Them): )")


def read(text: TranscriptText) -> Transcript | None:
    if not any(map(_TITLE.fullmatch, text.opening[:5])):
        return None
    for place, line in enumerate(text.filled):
        if start := _START.fullmatch(line):
            front = front_matter(text.filled[:place])
            lines = [each for each in (start["rest"], *text.filled[place + 1 :]) if not each.startswith(_FOOTER)]
            transcript = plain_text.timed_lines([turn for each in lines for turn in _NEXT_TURN.split(each)])
            said = with_speakers(transcript.words, carries_on=True)
            return replace(front.above(transcript), words=said, warnings=front.warnings(text))
    return None
