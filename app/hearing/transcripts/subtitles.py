"""WebVTT (.vtt) and SubRip (.srt), which editors mix up, under any name."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import seconds_of
from autoclawd.app.hearing.transcripts.cues import ARROW_TIMING, Cue, cues_of
from autoclawd.app.hearing.transcripts.rolling_captions import unrolled
from autoclawd.app.hearing.transcripts.speakers import with_speakers
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

_EXAMPLE = "00:01:02.000 --> 00:01:05.000"
_STYLE = re.compile(r"\{\\[^{}]*\}|<[\d:.]+>")
_NOT_A_TAG = re.compile(r"<(?!/?[a-zA-Z][^<>]*>)")
_VOICE = re.compile(r"(?=<v[ .])")


def read(text: TranscriptText) -> Transcript | None:
    is_named_so = text.suffix in (".vtt", ".srt", ".sbv") and bool(text.filled)
    if not (is_named_so or any(map(ARROW_TIMING.fullmatch, text.opening[:10]))):
        return None
    is_webvtt = text.suffix == ".vtt" or text.filled[0].startswith("WEBVTT")
    cues = cues_of(text, ARROW_TIMING, _EXAMPLE, is_webvtt=is_webvtt)
    if not cues:
        raise UserError(f"{text.path} has no cues with times. If it is plain text, rename it to end in .txt.")
    cues = [replace(cue, lines=[_STYLE.sub("", line) for line in cue.lines]) for cue in cues]
    return Transcript(with_speakers([words for cue in unrolled(cues) for words in _voices(cue)]))


def _voices(cue: Cue) -> Iterator[Words]:
    import webvtt

    for turn in filter(None, _VOICE.split(_NOT_A_TAG.sub("&lt;", " ".join(cue.lines)))):
        caption = webvtt.Caption(text=turn)
        speaker = html.unescape(caption.voice or "").strip() or None
        yield Words(
            raw=html.unescape(caption.text), speaker=speaker, start=seconds_of(cue.start), end=seconds_of(cue.end)
        )
