"""The voices that are kept: vectors, and never sound."""

from datetime import datetime

from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class VoiceprintRow(Row, table=True):
    """The owner's enrolment, one push-to-talk of the owner's, or another person's voice that the user chose to keep."""

    __tablename__ = "voiceprints"

    id: str = Field(primary_key=True)
    speaker_id: str
    name: str
    microphone: str | None = None
    model: str
    vector: bytes
    seconds: float
    threshold: float | None = None
    at: datetime
