"""The captions that Zoom saves during a meeting: "[Ida Berg] 14:02:11", with the words below."""

import re

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import CLOCK, HOUR, seconds_of, timed
from autoclawd.app.hearing.transcripts.front_matter import front_matter
from autoclawd.app.hearing.transcripts.headings import turns
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_HEADING = re.compile(rf"\[(?P<name>.{{0,100}})\]\s+(?P<clock>{CLOCK})")


def read(text: TranscriptText) -> Transcript | None:
    if not any(map(_HEADING.fullmatch, text.opening[:10])):
        return None
    headings = {
        place: Words(raw="", speaker=found["name"], start=seconds_of(found["clock"]))
        for place, line in enumerate(text.filled)
        if (found := _HEADING.fullmatch(line))
    }
    front = front_matter(text.filled[: min(headings)])
    said = [Words(raw=line) for line in front.prose] + turns(text.filled, headings)
    # Zoom writes the time of day. Programs that copy its layout count from zero.
    is_zooms = text.path.stem.startswith("meeting_saved")
    return front.above(timed(said, clock_from=0 if is_zooms else HOUR))
