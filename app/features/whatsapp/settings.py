"""Settings for the WhatsApp self-chat and bot."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    HIGHER_WINS,
    LOWER_WINS,
    PRESENT_WINS,
    OnRestore,
    first_of,
)
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section, keep_days


class Notify(StrEnum):
    """Which tasks the self-chat is told of."""

    OWN = "own"
    ALL = "all"
    NONE = "none"


class WhatsAppSettings(Section):
    """What the self-chat is sent, and how the bot behaves."""

    notify: Annotated[Notify, first_of("none", "own", "all")] = Field(
        Notify.OWN,
        title="Results and reminders",
        description="Which tasks the self-chat is told of. Its own are those that you gave it there.",
    )
    digest_at: Annotated[str, OnRestore(lambda ours, theirs: ours and theirs)] = Field(
        "",
        pattern=r"^(([01]?\d|2[0-3]):[0-5]\d)?$",
        title="Daily digest",
        description="When it goes to the self-chat, as in 18:00. Empty is never.",
    )
    paused: Annotated[bool, HIGHER_WINS] = Field(
        False, title="Pause the bot", description="In every chat but your own."
    )
    prefix: str = Field("!", pattern=r"^\S{1,3}$", title="Command prefix", description="One to three characters.")
    name: str = Field("Dot", pattern=r"^\w{2,20}$", title="Assistant's name", description="One word that it answers.")
    per_minute: Annotated[int, LOWER_WINS] = Field(
        20, ge=1, le=1000, title="Rate limit", description="Commands a minute from one guest."
    )
    pace_seconds: float = Field(1, ge=0, le=60, title="Pace", description="Seconds between messages that are sent.")
    download_mb: float = Field(30, gt=0, le=100, title="Largest download", description="Megabytes for one video.")
    memory_mb: int = Field(
        500, ge=20, le=100_000, title="Memory limit", description="Megabytes past which an account's process restarts."
    )
    phishing_url: Annotated[str, PRESENT_WINS] = Field(
        "https://data.phishtank.com/data/online-valid.csv.gz",
        pattern=r"^https?://\S+$",
        title="Phishing list",
        description="The address of PhishTank's CSV file.",
    )


SETTINGS = FeatureSettings(
    FeatureSection("whatsapp", "WhatsApp", WhatsAppSettings),
    keep={"whatsapp_days": keep_days(30, "WhatsApp chats", "Days to keep the bot's messages and its log.")},
)
