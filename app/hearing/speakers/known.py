"""The voices that are known: the owner's and other kept ones from the database, and the rest in memory only."""

import threading
from collections.abc import Sequence

import numpy as np

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, Attribution
from autoclawd.app.hearing.speakers.diarization import Diarizer, Speaker
from autoclawd.app.hearing.speakers.owner import OwnerVoice
from autoclawd.app.hearing.speakers.turns import SpeakerTurn, Voiceprint, pooled
from autoclawd.app.storage.voices import StoredVoiceprint, VoiceStore

MOST_UNNAMED = 200
SHORTEST_KEPT_SECONDS = 4
OTHER_MODEL = "Your voice was learned with another voice model. Run: autoclawd voice enroll"


def stored(voiceprint: Voiceprint, speaker_id: str, name: str, model: str) -> StoredVoiceprint:
    vector = voiceprint.total.astype("<f4").tobytes()
    return StoredVoiceprint(
        speaker_id=speaker_id, name=name, model=model, vector=vector, seconds=voiceprint.seconds, at=now()
    )


def _voiceprint(row: StoredVoiceprint) -> Voiceprint:
    return Voiceprint(total=np.frombuffer(row.vector, "<f4"), seconds=row.seconds)


class KnownVoices:
    """Another person's voice reaches the disk only through `keep`. Otherwise it lasts until the app quits, at most."""

    def __init__(self, store: VoiceStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._speakers: dict[str, Speaker] = {}
        self._kept: set[str] = set()
        self._model = ""

    def owner(self, model: str, microphone: str | None) -> OwnerVoice | None:
        """With no `microphone`, what push-to-talk has taught on all of them is used."""
        rows = [row for row in self._store.all() if row.speaker_id == OWNER_ID]
        enrolment = next((row for row in rows if row.microphone is None), None)
        if enrolment is None or enrolment.threshold is None:
            return None
        if enrolment.model != model:
            raise UserError(OTHER_MODEL)
        samples = [_voiceprint(row) for row in rows if row.microphone and microphone in (None, row.microphone)]
        enrolled = _voiceprint(enrolment)
        return OwnerVoice(enrolled, pooled([enrolled, *samples]), enrolment.threshold, enrolment.name or OWNER_LABEL)

    def diarizer(self) -> Diarizer:
        return Diarizer(self._speakers)

    def attribute(
        self, diarizer: Diarizer, turns: Sequence[SpeakerTurn], began: float, owner: OwnerVoice | None, model: str
    ) -> list[tuple[SpeakerTurn, Attribution]]:
        with self._lock:
            self._follow_the_database(model)
            for id in [id for id, each in self._speakers.items() if not each.is_named][:-MOST_UNNAMED]:
                del self._speakers[id]
            return diarizer.attribute(turns, began, owner)

    def name(self, speaker_id: str, name: str) -> None:
        """With no name, the voice is let go, and gets a new number when it is next heard."""
        with self._lock:
            if (speaker := self._speakers.get(speaker_id)) and name:
                speaker.label = name
                speaker.is_named = True
            else:
                self._speakers.pop(speaker_id, None)

    def keep(self, speaker_id: str, name: str) -> None:
        with self._lock:
            speaker = self._speakers.get(speaker_id)
            if speaker is None:
                raise UserError(
                    f"That voice is no longer in memory. Keep it when {name} has next spoken, "
                    "or from a recording, with: autoclawd voice keep NAME FILE"
                )
            if speaker.voiceprint.seconds < SHORTEST_KEPT_SECONDS:
                raise UserError(
                    f"{name} has said too little to be known again. Keep the voice when they have said more."
                )
            row = stored(speaker.voiceprint, speaker_id, name, self._model)
        self._store.put(row)
        self._kept.add(speaker_id)

    def drop_all_but(self, speaker_ids: set[str]) -> None:
        """Those who have no words left are let go. A kept voice is read from the database again."""
        with self._lock:
            for id in set(self._speakers) - speaker_ids:
                del self._speakers[id]
            self._follow_the_database(self._model)

    def _follow_the_database(self, model: str) -> None:
        if model != self._model:
            self._speakers.clear()
        kept = {row.speaker_id: row for row in self._store.all() if row.speaker_id != OWNER_ID and row.model == model}
        for id in self._kept - set(kept):
            self._speakers.pop(id, None)
        for id, row in kept.items():
            self._speakers.setdefault(id, Speaker(_voiceprint(row), row.name, id, is_named=True))
        self._kept = set(kept)
        self._model = model
