"""Settings for the WhatsApp self-chat and bot."""

from enum import StrEnum

from pydantic import Field

from autoclawd.app.settings.section import Section


class Notify(StrEnum):
    OWN = "own"
    ALL = "all"
    NONE = "none"


class WhatsAppSettings(Section):
    notify: Notify = Field(
        Notify.OWN,
        title="Results and reminders",
        description="Which tasks the self-chat is told of. Its own are those that you gave it there.",
    )
    digest_at: str = Field(
        "",
        pattern=r"^(([01]?\d|2[0-3]):[0-5]\d)?$",
        title="Daily digest",
        description="When it goes to the self-chat, as in 18:00. Empty is never.",
    )
    paused: bool = Field(False, title="Pause the bot", description="In every chat but your own.")
    prefix: str = Field("!", pattern=r"^\S{1,3}$", title="Command prefix", description="One to three characters.")
    name: str = Field("Dot", pattern=r"^\w{2,20}$", title="Assistant's name", description="One word that it answers.")
    per_minute: int = Field(20, ge=1, le=1000, title="Rate limit", description="Commands a minute from one guest.")
    pace_seconds: float = Field(1, ge=0, le=60, title="Pace", description="Seconds between messages that are sent.")
    download_mb: float = Field(30, gt=0, le=100, title="Largest download", description="Megabytes for one video.")
    memory_mb: int = Field(
        500, ge=20, le=100_000, title="Memory limit", description="Megabytes past which an account's process restarts."
    )
    phishing_url: str = Field(
        "https://data.phishtank.com/data/online-valid.csv.gz",
        pattern=r"^https?://\S+$",
        title="Phishing list",
        description="The address of PhishTank's CSV file.",
    )
