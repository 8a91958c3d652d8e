"""The clipboard, and what the Windows Runtime knows of networks and of the players in the volume flyout."""

import sys
from contextlib import suppress
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.senses import Polled, PolledClipboard, Track, Watch
from autoclawd.app.system.windows import clipboard

assert sys.platform == "win32"

_NETWORK_SECONDS = 20
_PLAYER_SECONDS = 5
_ANSWER_SECONDS = 2


class WindowsSenses:
    """The `Senses` on Windows."""

    def clipboard(self) -> Watch[str]:
        return PolledClipboard(clipboard.count, clipboard.copied)

    def networks(self) -> Watch[bytes]:
        return Polled(_networks, _NETWORK_SECONDS)

    def players(self) -> Watch[Track]:
        from winrt.windows.media.control import GlobalSystemMediaTransportControlsSessionManager as Sessions

        try:
            sessions = _result(Sessions.request_async())
        except OSError:
            raise UserError("Windows does not say what plays. That needs Windows 10, version 1809 or later.") from None
        return Polled(lambda: [track for each in sessions.get_sessions() if (track := _track(each))], _PLAYER_SECONDS)


def _networks() -> list[bytes]:
    from winrt.windows.networking.connectivity import NetworkConnectivityLevel, NetworkInformation

    try:
        names = [
            profile.wlan_connection_profile_details.get_connected_ssid()
            for profile in NetworkInformation.get_connection_profiles()
            if profile.is_wlan_connection_profile
            and profile.get_network_connectivity_level() != NetworkConnectivityLevel.NONE
        ]
    except OSError:
        raise UserError("Windows does not tell the Wi-Fi network. Allow location in Settings, Privacy.") from None
    return [name.encode(errors="replace") for name in names if name]


def _result(operation: Any) -> Any:
    from winrt.windows.foundation import AsyncStatus

    if operation.wait(_ANSWER_SECONDS) == AsyncStatus.STARTED:
        operation.cancel()
        raise TimeoutError
    return operation.get_results()


def _track(session: Any) -> Track | None:
    from winrt.windows.media import MediaPlaybackType
    from winrt.windows.media.control import GlobalSystemMediaTransportControlsSessionPlaybackStatus as Status

    # A player may close between two questions.
    with suppress(OSError):
        state = session.get_playback_info()
        if (
            state
            and state.playback_status == Status.PLAYING
            and (it := _result(session.try_get_media_properties_async()))
        ):
            timeline = session.get_timeline_properties()
            return Track(
                player=session.source_app_user_model_id.rpartition("!")[2].removesuffix(".exe"),
                title=it.title,
                artist=it.artist,
                album=it.album_title,
                seconds=(timeline.end_time - timeline.start_time).total_seconds() if timeline else 0,
                is_video=it.playback_type == MediaPlaybackType.VIDEO,
            )
    return None
