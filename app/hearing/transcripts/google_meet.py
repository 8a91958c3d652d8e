"""Google Meet's transcripts: a title, then "Ida Berg: words", with a time on a line of its own now and then."""

import re
from dataclasses import replace

from autoclawd.app.hearing.transcripts import plain_text
from autoclawd.app.hearing.transcripts.front_matter import front_matter
from autoclawd.app.hearing.transcripts.speakers import labelled_share, with_speakers
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_TIME = re.compile(r"\d\d:\d\d:\d\d")
_TITLE = re.compile(r"(?P<title>.{1,200}?) +[-–] Trans[ck]ri\w+")
_LAST_OF_THE_HEADER = re.compile(rf"{_TITLE.pattern}|\W{{0,4}}Trans[ck]ri\w+")
_DISCLAIMER = "This editable transcript was computer generated"
# "Transcription ended after 00:28:51", in any language.
_ENDED = re.compile(r"[^:\d]{5,60}\d\d:\d\d:\d\d[^:\d]{0,30}")
_FOOTER_LINES = 4


def read(text: TranscriptText) -> Transcript | None:
    lines = [line for line in text.filled if not line.startswith(_DISCLAIMER)]
    is_meets = len(lines) < len(text.filled)
    first_time = next((place for place, line in enumerate(lines) if _TIME.fullmatch(line)), None)
    if first_time is None and not is_meets:
        return None
    headers = [place for place, line in enumerate(lines[:first_time]) if _LAST_OF_THE_HEADER.fullmatch(line)]
    if not (is_meets or headers or labelled_share(lines[first_time:][:200]) > 0.4):
        return None
    last = range(max(0, len(lines) - _FOOTER_LINES), len(lines))
    end = next((place for place in last if _ENDED.fullmatch(lines[place])), len(lines))
    start = headers[-1] + 1 if headers else 0
    if first_time is not None and labelled_share(lines[start:first_time]) < 0.5:
        start = first_time
    front = front_matter(lines[:start])
    titles = [found["title"] for place in headers if (found := _TITLE.fullmatch(lines[place]))]
    # The older form gives its first time five minutes in.
    transcript = plain_text.timed_lines(lines[start:end], first_start=None if start == first_time else 0)
    transcript = replace(transcript, words=with_speakers(transcript.words, carries_on=True))
    return replace(front.above(transcript), title=titles[-1] if titles else front.title, warnings=front.warnings(text))
