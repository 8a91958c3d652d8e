"""Transcripts from Microsoft Teams, as a document or as text. Its .vtt files are ordinary subtitles."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import seconds_of, timed
from autoclawd.app.hearing.transcripts.cues import ARROW_TIMING, Cue, cues_of
from autoclawd.app.hearing.transcripts.front_matter import front_matter
from autoclawd.app.hearing.transcripts.headings import headings_in, turns
from autoclawd.app.hearing.transcripts.speakers import is_name, labelled_share, may_be_name
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

# "Ida Berg started transcription", and "stopped", in the language of whoever saved it.
_NOTICE = re.compile(
    r"""(?x) (?:.{0,100}\ )?(?:started|stopped)\ transcription
    | .{0,100}(?:\ hat\ die\ Transkription\ (?:gestartet|beendet|gestoppt)
      | \ a\ (?:commencé|démarré|arrêté)\ la\ transcription
      | \ (?:inició|detuvo|ha\ iniciado|ha\ detenido)\ la\ transcripción
      | \ (?:começou|iniciou|parou|interrompeu)\ a\ transcrição
      | \ transcriptie\ (?:gestart|gestopt) | \ trascrizione\ (?:avviata|arrestata)
      | 文字起こしを(?:開始|停止)しました | 已(?:开始|停止)(?:听录|转录))"""
)
_LENGTH = re.compile(r"(?:\d+ ?(?:h|m|min|Std\.|Min\.) ?){1,2}\d+ ?(?:s|sec|Sek\.)")
_UNPADDED = re.compile(r"\d:\d{1,2}:\d{1,2}\.\d+")


def read(text: TranscriptText) -> Transcript | None:
    """A title, a date and a length, then "Ida Berg   0:03" above each turn."""
    if not any(_NOTICE.fullmatch(line) or _LENGTH.fullmatch(line) for line in text.opening[:8]):
        return None
    lines = [line for line in text.filled if not _NOTICE.fullmatch(line)]
    headings = headings_in(lines)
    if not headings:
        return None
    front = front_matter([line for line in lines[: min(headings)] if not _LENGTH.fullmatch(line)])
    return replace(front.above(timed(turns(lines, headings))), warnings=front.warnings(text))


def read_cues(text: TranscriptText) -> Transcript | None:
    """The older form: two times, then the speaker on a line, then the words."""
    timing = next((place for place, line in enumerate(text.opening[:10]) if ARROW_TIMING.fullmatch(line)), None)
    if timing is None or any(line.isdigit() or line.startswith("WEBVTT") for line in text.opening[:timing]):
        return None
    cues = cues_of(text, ARROW_TIMING, "0:1:2.0 --> 0:1:5.0")
    firsts = [cue.lines[0] for cue in cues if len(cue.lines) > 1 and may_be_name(cue.lines[0])]
    if len(firsts) <= len(cues) / 2 or labelled_share(firsts) > 0.5 or any(line.startswith("<") for line in firsts):
        return None
    is_unpadded = bool(_UNPADDED.fullmatch(cues[0].start))
    has_names = all(is_name(line) and not line.endswith(".") for line in firsts) or len(set(firsts)) <= len(firsts) / 2
    if not (has_names or (is_unpadded and text.suffix != ".srt")):
        return None
    return front_matter(text.opening[:timing]).above(Transcript(list(_said(cues))))


def _said(cues: list[Cue]) -> Iterator[Words]:
    for cue in cues:
        is_named = len(cue.lines) > 1 and may_be_name(cue.lines[0])
        yield Words(
            raw=" ".join(cue.lines[is_named:]),
            speaker=cue.lines[0] if is_named else None,
            start=_seconds(cue.start),
            end=_seconds(cue.end),
        )


def _seconds(clock: str) -> float:
    """Teams pads nothing, so "0:0:2.90" is two seconds and 90 milliseconds."""
    whole, _, milliseconds = clock.replace(",", ".").partition(".")
    return round(seconds_of(whole) + int(milliseconds or 0) / 1000, 3)
