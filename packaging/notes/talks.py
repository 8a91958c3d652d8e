"""The public meetings as the app would store them, and the line between training and held-out meetings."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.observations import Observation, ObservationKind, PipelineStage, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin
from autoclawd.app.pipeline.clean import clean

HELD_OUT_MEETINGS = 20


@dataclass(frozen=True)
class Talk:
    """An utterance's id is its place in `rows`. `listed` has the annotators' actions and decisions."""

    name: str
    rows: list[dict]
    listed: dict

    @property
    def heard(self) -> list[Observation]:
        return [line for number, row in enumerate(self.rows) if (line := _heard(number, row)).text]

    def items(self, ids) -> set[tuple[str, int]]:
        """The actions and decisions that the annotators linked to these utterances."""
        rows = [self.rows[int(id)] for id in ids]
        return {(kind, item) for row in rows for kind in ("items", "decision") for item in row.get(kind, ())}


def meetings(folder: Path, *, held_out: bool) -> list[Talk]:
    listed, spoken = _rows(folder, "ami.meetings"), _by_talk(folder, "ami")
    chosen = listed[-HELD_OUT_MEETINGS:] if held_out else listed[:-HELD_OUT_MEETINGS]
    return [Talk(each["conv"], spoken[each["conv"]], each) for each in chosen]


def _rows(folder: Path, name: str) -> list[dict]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _by_talk(folder: Path, name: str) -> dict[str, list[dict]]:
    talks: dict[str, list[dict]] = {}
    for row in _rows(folder, name):
        talks.setdefault(row["conv"], []).append(row)
    return talks


def _heard(number: int, row: dict) -> Observation:
    return Observation(
        id=str(number),
        kind=ObservationKind.UTTERANCE,
        raw=row["text"],
        text=clean(row["text"], "en"),
        start=row["t0"],
        end=row["t1"],
        speaker=row["spk"],
        at=datetime.fromtimestamp(0, UTC) + timedelta(seconds=row["t0"]),
        origin=Origin.OVERHEARD,
        source=Source.FILE,
        session=row["conv"],
        purpose=UtterancePurpose.PROPOSE,
        stage=PipelineStage.CLEANED,
        analysed_by=None,
    )
