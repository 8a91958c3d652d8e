"""The kept voices."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import delete, update
from sqlmodel import col, select

from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.voices import OWNER_ID
from autoclawd.app.events import VoicesChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import ObservationRow
from autoclawd.app.storage.tables.voices import VoiceprintRow

SAMPLES_A_MICROPHONE = 20


@dataclass(frozen=True, kw_only=True)
class StoredVoiceprint:
    """`model` is the digest of the file that made `vector`.

    The owner's enrolment has a `threshold`, and a sample from push-to-talk has a `microphone`.
    """

    speaker_id: str
    name: str
    microphone: str | None = None
    model: str
    vector: bytes
    seconds: float
    threshold: float | None = None
    at: datetime


class VoiceStore:
    """Reads and writes voiceprints. They are deleted by forgetting, which also reaches the backups."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def enrolment(self) -> StoredVoiceprint | None:
        return next((each for each in self.all() if each.threshold is not None), None)

    def all(self) -> list[StoredVoiceprint]:
        """Oldest first."""
        with self._database.read() as session:
            rows = session.exec(select(VoiceprintRow).order_by(col(VoiceprintRow.at)))
            return [StoredVoiceprint(**row.model_dump(exclude={"id"})) for row in rows]

    def still_heard(self) -> set[str]:
        """The ids of the speakers who have any words stored."""
        query = select(ObservationRow.speaker_id).where(col(ObservationRow.speaker_id).is_not(None)).distinct()
        with self._database.read() as session:
            return {id for id in session.exec(query) if id}

    def put(self, voiceprint: StoredVoiceprint) -> None:
        """It takes the place of all that is kept of that speaker."""
        with self._database.write() as session:
            session.exec(delete(VoiceprintRow).where(col(VoiceprintRow.speaker_id) == voiceprint.speaker_id))
            session.add(VoiceprintRow(id=new_id(), **asdict(voiceprint)))
            self._database.announce(VoicesChanged())

    def add_sample(self, sample: StoredVoiceprint) -> None:
        """Only the newest are kept, so that the voice follows a cold, or a new room."""
        same = select(VoiceprintRow).where(VoiceprintRow.microphone == sample.microphone)
        with self._database.write() as session:
            # The voice may have been forgotten while this was being worked out.
            if session.exec(select(VoiceprintRow.id).where(VoiceprintRow.speaker_id == OWNER_ID)).first():
                for old in session.exec(same.order_by(col(VoiceprintRow.at).desc()).offset(SAMPLES_A_MICROPHONE - 1)):
                    session.delete(old)
                session.add(VoiceprintRow(id=new_id(), **asdict(sample)))

    def rename(self, speaker_id: str, name: str) -> None:
        own = col(VoiceprintRow.speaker_id) == speaker_id, col(VoiceprintRow.microphone).is_(None)
        with self._database.write() as session:
            session.exec(update(VoiceprintRow).where(*own).values(name=name))
            self._database.announce(VoicesChanged())
