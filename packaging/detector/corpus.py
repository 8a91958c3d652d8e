"""The public data, cut into turns as the app cuts talk, and the line between training and held-out data."""

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autoclawd.app.domain.observations import Observation, ObservationKind, PipelineStage, Source, UtterancePurpose
from autoclawd.app.domain.rights import Origin
from autoclawd.app.pipeline.clean import clean
from autoclawd.app.pipeline.spotting import TalkTurn
from autoclawd.app.pipeline.talk import sentences
from autoclawd.app.settings.hearing import VoiceSettings

FILES = ("ami", "ami.meetings", "clinc", "slurp", "shoptalk")
HELD_OUT_MEETINGS = 20


@dataclass(frozen=True)
class Meeting:
    """`rows` are the corpus's utterances, and `sources` those that each turn was made of."""

    name: str
    hours: float
    rows: list[dict]
    turns: list[TalkTurn]
    sources: list[list[dict]]

    @property
    def teaches_the_model(self) -> bool:
        """Only Edinburgh's do, so that the other sites show how the model does on meetings that are new to it."""
        return self.name.startswith("E")

    def items(self, turn: int) -> set[int]:
        return {item for row in self.sources[turn] for item in row.get("items", [])}


def rows(folder: Path, name: str) -> list[dict]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def meetings(folder: Path, *, held_out: bool) -> list[Meeting]:
    listed, spoken = rows(folder, "ami.meetings"), rows(folder, "ami")
    chosen = listed[-HELD_OUT_MEETINGS:] if held_out else listed[:-HELD_OUT_MEETINGS]
    return [_meeting(each, [row for row in spoken if row["conv"] == each["conv"]]) for each in chosen]


def reminders(folder: Path, *, held_out: bool) -> list[dict]:
    every = rows(folder, "clinc") + rows(folder, "slurp")
    fifth = set(random.Random(0).sample(range(len(every)), len(every) // 5))
    return [row for number, row in enumerate(every) if (number in fifth) == held_out]


def _meeting(listed: dict, spoken: list[dict]) -> Meeting:
    cut = list(sentences((_heard(number, row) for number, row in enumerate(spoken)), VoiceSettings()))
    turns = [each.as_turn() for each in cut]
    sources = [[spoken[int(id)] for id, _ in each.quotes] for each in cut]
    return Meeting(listed["conv"], listed["seconds"] / 3600, spoken, turns, sources)


def _heard(number: int, row: dict) -> Observation:
    return Observation(
        id=str(number),
        kind=ObservationKind.UTTERANCE,
        raw=row["text"],
        text=clean(row["text"]),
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
