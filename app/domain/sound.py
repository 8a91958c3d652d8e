"""Microphones, which of them to open, and what can go wrong with sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from autoclawd.app.domain.errors import UserError

NO_MICROPHONE = "No microphone"
MICROPHONE_MUTED = "Microphone muted"
MICROPHONE_SILENT = "Microphone silent"
NO_SOUND_SERVER = "No sound server"
NO_SYSTEM_AUDIO = "No system audio"
NO_SPEAKERS = "No speakers"


@dataclass(frozen=True)
class InputDevice:
    """A microphone, with what is needed to choose among several."""

    id: str
    name: str
    is_default: bool = False
    is_built_in: bool = False
    is_bluetooth: bool = False
    is_under_closed_lid: bool = False


class SoundFault(UserError):
    """The summary fits on the pill; the message gives the cause and the cure."""

    def __init__(self, summary: str, message: str) -> None:
        super().__init__(message)
        self.summary = summary


class Overrun(Exception):
    """Sound was not collected in time. All that came before `since` has been given, and the rest is lost."""

    def __init__(self, since: datetime) -> None:
        super().__init__()
        self.since = since


def choose_microphone(devices: Sequence[InputDevice], wanted: str) -> InputDevice:
    """`wanted` is a device's id or name, or empty to follow the system's default."""
    microphones = [device for device in devices if not device.id.endswith(".monitor")]
    if wanted:
        by_id = [device for device in microphones if device.id == wanted]
        by_name = [device for device in microphones if device.name.casefold() == wanted.casefold()]
        if not (by_id or by_name):
            raise SoundFault(NO_MICROPHONE, f"The microphone {wanted} is not connected. Plug it in, or choose another.")
        return (by_id or by_name)[0]
    if not microphones:
        raise SoundFault(NO_MICROPHONE, "No microphone is connected. Plug one in.")
    # A recent MacBook cuts its own microphone off when it is closed, but goes on listing it, even as the default.
    microphones = [device for device in microphones if not device.is_under_closed_lid] or microphones
    # Opening a Bluetooth headset's microphone drops its sound to telephone quality.
    return max(
        microphones,
        key=lambda it: (it.is_default and not it.is_bluetooth, it.is_built_in, it.is_default, not it.is_bluetooth),
    )
