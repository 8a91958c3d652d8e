"""The X11 clipboard, NetworkManager's Wi-Fi networks and MPRIS players."""

from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.linux.clipboard import X11Clipboard
from autoclawd.app.system.linux.dbus import PROPERTIES, BusWatch, unwrapped
from autoclawd.app.system.senses import Track, Watch

_MANAGER = "org.freedesktop.NetworkManager"
_MANAGER_PATH = "/org/freedesktop/NetworkManager"
_MPRIS = "org.mpris.MediaPlayer2"
_MPRIS_PATH = "/org/mpris/MediaPlayer2"
_ACTIVATED = 2
_NO_MANAGER = "NetworkManager does not answer, and places are told by its Wi-Fi. Start it, or switch Places off."
_NO_SESSION = "The session's D-Bus, on which players name their songs, does not answer. Start AutoClawd from a desktop."


class LinuxSenses:
    """The `Senses` on Linux."""

    def clipboard(self) -> Watch[str]:
        return X11Clipboard()

    def networks(self) -> Watch[bytes]:
        rules = (
            f"interface='{PROPERTIES}',path='{_MANAGER_PATH}'",
            f"interface='{_MANAGER}.Connection.Active',member='StateChanged'",
            f"member='NameOwnerChanged',arg0='{_MANAGER}'",
        )
        return BusWatch("SYSTEM", rules, _networks, _NO_MANAGER)

    def players(self) -> Watch[Track]:
        rules = (
            f"interface='{PROPERTIES}',path='{_MPRIS_PATH}'",
            f"member='NameOwnerChanged',arg0namespace='{_MPRIS}'",
        )
        return BusWatch("SESSION", rules, _tracks, _NO_SESSION)


def _networks(bus: BusWatch[bytes]) -> list[bytes]:
    if not (manager := bus.properties(_MANAGER, _MANAGER_PATH, _MANAGER)):
        raise UserError(_NO_MANAGER)
    links = [bus.properties(_MANAGER, path, f"{_MANAGER}.Connection.Active") for path in manager["ActiveConnections"]]
    joined = [link for link in links if (link.get("Type"), link.get("State")) == ("802-11-wireless", _ACTIVATED)]
    points = [bus.properties(_MANAGER, link["SpecificObject"], f"{_MANAGER}.AccessPoint") for link in joined]
    return [point["Ssid"] for point in points if point.get("Ssid")]


def _tracks(bus: BusWatch[Track]) -> list[Track]:
    names = sorted(name for name in bus.ask_bus("ListNames") or () if name.startswith(f"{_MPRIS}."))
    states = {name: bus.properties(name, _MPRIS_PATH, f"{_MPRIS}.Player") for name in names}
    return [
        _track(name.split(".")[3], unwrapped(state.get("Metadata")))
        for name, state in states.items()
        if state.get("PlaybackStatus") == "Playing"
    ]


def _track(player: str, metadata: dict[str, Any]) -> Track:
    """Players stray from the specification: one artist for a list, or a length of any numeric type."""

    def text(name: str) -> str:
        value = metadata.get(name)
        return ", ".join(each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))

    microseconds = metadata.get("mpris:length")
    return Track(
        player=player,
        title=text("xesam:title"),
        artist=text("xesam:artist"),
        album=text("xesam:album"),
        seconds=microseconds / 1e6 if isinstance(microseconds, int | float) else 0,
        address=text("xesam:url"),
    )
