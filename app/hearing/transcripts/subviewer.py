"""SubViewer (.sbv), in which YouTube saves captions and Meet the chat of a recording."""

import html
import re

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import seconds_of
from autoclawd.app.hearing.transcripts.cues import cues_of
from autoclawd.app.hearing.transcripts.rolling_captions import unrolled
from autoclawd.app.hearing.transcripts.speakers import with_speakers
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_CLOCK = r"\d{1,3}:[0-5]?\d:[0-5]?\d\.\d{1,3}"
_TIMING = re.compile(rf"\s*(?P<start>{_CLOCK}) ?, ?(?P<end>{_CLOCK})")


def read(text: TranscriptText) -> Transcript | None:
    if not any(map(_TIMING.fullmatch, text.opening if text.suffix == ".sbv" else text.opening[:3])):
        return None
    said = [
        Words(
            raw=html.unescape(" ".join(cue.lines)).replace("[br]", " "),
            start=seconds_of(cue.start),
            end=seconds_of(cue.end),
        )
        for cue in unrolled(cues_of(text, _TIMING, "0:01:02.000,0:01:05.000"))
    ]
    return Transcript(with_speakers(said))
