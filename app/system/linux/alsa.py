"""The microphones and speakers of a machine that has no sound server."""

import re
from pathlib import Path

from autoclawd.app.domain.sound import InputDevice

DEFAULT = "default"


def microphones(proc: Path = Path("/proc/asound")) -> tuple[InputDevice, ...]:
    """An id is `hw:CARD,DEVICE`, with the card's name, which outlasts its number."""
    found = []
    for card, device, name in re.findall(r"^(\d+)-(\d+): .*? : (.*?) :.* capture \d", _read(proc / "pcm"), re.M):
        folder = proc / f"card{int(card)}"
        label = _read(folder / "id").strip()
        if not label.startswith("Loopback"):
            is_usb = (folder / "usbid").exists()
            found.append(InputDevice(f"hw:{label},{int(device)}", f"{label}: {name}", is_built_in=not is_usb))
    if found or Path.home().joinpath(".asoundrc").exists() or Path("/etc/asound.conf").exists():
        found.insert(0, InputDevice(DEFAULT, "ALSA default", is_default=True))
    return tuple(found)


def is_playing(proc: Path = Path("/proc/asound")) -> bool:
    """Whether any card plays. These files do not tell speakers from headphones."""
    cards = (card for card in proc.glob("card[0-9]*") if not _read(card / "id").startswith("Loopback"))
    return any("state: RUNNING" in _read(status) for card in cards for status in card.glob("pcm*p/sub*/status"))


def recording_pids(proc: Path = Path("/proc/asound")) -> list[int]:
    """The processes that have a microphone open."""
    statuses = "".join(map(_read, proc.glob("card[0-9]*/pcm*c/sub*/status")))
    return list(map(int, re.findall(r"^owner_pid\s*: (\d+)", statuses, re.M)))


def portaudio_name(id: str, proc: Path = Path("/proc/asound")) -> str:
    if id == DEFAULT:
        return id
    label, _, device = id.removeprefix("hw:").rpartition(",")
    return f"*(hw:{(proc / label).resolve().name.removeprefix('card')},{device})"


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
