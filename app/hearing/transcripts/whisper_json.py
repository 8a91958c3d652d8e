"""The JSON that Whisper writes, and its relatives: OpenAI's service, WhisperX, whisper.cpp and Transformers."""

import json
import re
from typing import Annotated

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import UnknownKindOfFile
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

Position = Annotated[float, Field(ge=0, allow_inf_nan=False)] | None


class _Segment(BaseModel, coerce_numbers_to_str=True):
    text: str
    speaker: str | None = None
    start: Position = Field(None, validation_alias=AliasChoices("start", AliasPath("timestamp", 0)))
    end: Position = Field(None, validation_alias=AliasChoices("end", AliasPath("timestamp", 1)))
    start_ms: Position = Field(None, validation_alias=AliasPath("offsets", "from"))
    end_ms: Position = Field(None, validation_alias=AliasPath("offsets", "to"))


class _Result(BaseModel):
    segments: list[_Segment] = Field(validation_alias=AliasChoices("segments", "transcription", "chunks"))
    language: str | None = Field(None, validation_alias=AliasChoices("language", AliasPath("result", "language")))


def read(text: TranscriptText) -> Transcript | None:
    if text.suffix != ".json":
        return None
    result = _result(text)
    # The service spells a language out, and only a code is of use.
    language = result.language if re.fullmatch("[a-z]{2,3}", result.language or "") else None
    said = [
        Words(
            raw=each.text,
            speaker=each.speaker,
            language=language,
            start=_seconds(each.start, each.start_ms),
            end=_seconds(each.end, each.end_ms),
        )
        for each in result.segments
    ]
    return Transcript(said)


def _result(text: TranscriptText) -> _Result:
    try:
        parsed = json.loads("\n".join(text.lines))
    except json.JSONDecodeError as error:
        raise UserError(f"{text.path} has damaged JSON on line {error.lineno}. Export it again.") from None
    except (RecursionError, ValueError):
        raise UnknownKindOfFile.at(text.path) from None
    match parsed:
        case [{"text": _, "start": _} | {"text": _, "timestamp": _}, *_]:
            parsed = {"segments": parsed}
        case {"segments": list()} | {"transcription": list()} | {"chunks": list()}:
            pass
        case {"text": str()}:
            parsed = parsed | {"segments": [parsed]}
        case _:
            raise UnknownKindOfFile.at(text.path)
    try:
        return _Result.model_validate(parsed)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise UserError(f"{text.path} has a missing or wrong value at {place}. Export it again.") from None


def _seconds(seconds: float | None, milliseconds: float | None) -> float | None:
    value = seconds if milliseconds is None else milliseconds / 1000
    return None if value is None else round(value, 3)
