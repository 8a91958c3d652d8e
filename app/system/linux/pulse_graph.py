"""What a pulse server's devices and streams amount to: which are microphones, and whether speakers are sounding."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.domain.text import plain
from autoclawd.app.system.sound import Route, SoundState

TAG = "autoclawd.tag"
OWNER = "autoclawd.owner"
_NO_INDEX = 0xFFFFFFFF
_HARDWARE = 0x4


@dataclass(frozen=True)
class PulseGraph:
    """The values are pulsectl's. A filter, such as an echo canceller, is a device fed by a stream of its own module."""

    default_source: str | None
    default_sink: str | None
    sources: Mapping[int, Any]
    sinks: Mapping[int, Any]
    recordings: Sequence[Any]
    playbacks: Sequence[Any]

    def describe(self, changes: Mapping[int, int]) -> SoundState:
        microphones = [source for source in self.sources.values() if self._is_microphone(source)]
        return SoundState(
            microphones=tuple(map(self._device, microphones)),
            muted=frozenset(it.name for it in microphones if _is_muted(it) or _is_muted(self._root(it))),
            output=next((it.monitor_source_name for it in self.sinks.values() if it.name == self.default_sink), None),
            is_playing=any(map(self._is_sounding, self.playbacks)),
            recording_apps=tuple(dict.fromkeys(map(_app_name, filter(self._is_listening, self.recordings)))),
            routes={
                stream.proplist[TAG]: Route(self.sources[stream.source].name, changes[stream.index])
                for stream in self.recordings
                if TAG in stream.proplist and stream.source in self.sources
            },
        )

    def _is_microphone(self, source: Any) -> bool:
        if source.monitor_of_sink != _NO_INDEX or source.proplist.get("device.class") == "monitor":
            return False
        root = self._root(source)
        # A filter that loses its microphone is moved to a monitor, like any other stream.
        if (sink := self.sinks.get(root.monitor_of_sink)) and self._is_output(sink):
            return False
        return not (root.port_active and root.port_active.available == "no")

    def _root(self, source: Any) -> Any:
        return _behind_filters(source, self.sources, [(it.owner_module, it.source) for it in self.recordings])

    def _device(self, source: Any) -> InputDevice:
        properties = self._root(source).proplist | source.proplist
        bus = properties.get("device.bus")
        form = properties.get("device.form_factor")
        is_bluetooth = bus == "bluetooth" or "bluez" in properties.get("device.api", "")
        return InputDevice(
            source.name,
            source.description or source.name,
            is_default=source.name == self.default_source,
            is_built_in=not is_bluetooth and (form == "internal" or bus in ("pci", "platform")),
            is_bluetooth=is_bluetooth,
        )

    def _is_output(self, sink: Any) -> bool:
        """Any other sink is plumbing between programs."""
        return sink.name == self.default_sink or bool(sink.flags & _HARDWARE)

    def _is_listening(self, stream: Any) -> bool:
        """A filter only passes sound on, and a volume meter only reads its peaks."""
        source = self.sources.get(stream.source)
        is_filter = any(_NO_INDEX != stream.owner_module == each.owner_module for each in self.sources.values())
        is_idle = is_filter or stream.corked or stream.resample_method == "peaks"
        return source is not None and self._is_microphone(source) and not (is_idle or OWNER in stream.proplist)

    def _is_sounding(self, stream: Any) -> bool:
        is_ours = str(os.getpid()) in (stream.proplist.get(OWNER), stream.proplist.get("application.process.id"))
        is_filter = any(_NO_INDEX != stream.owner_module == sink.owner_module for sink in self.sinks.values())
        sink = self.sinks.get(stream.sink)
        if sink is None or is_ours or is_filter or stream.corked or _is_muted(stream):
            return False
        last = _behind_filters(sink, self.sinks, [(it.owner_module, it.sink) for it in self.playbacks])
        is_heard = self._is_output(sink) or self._is_output(last)
        return is_heard and not (_is_muted(sink) or _is_muted(last) or _is_headphones(last))


def _behind_filters(device: Any, devices: Mapping[int, Any], streams: Sequence[tuple[int, int]]) -> Any:
    """`streams` are pairs of an owning module and a device's index."""
    masters = {module: devices[index] for module, index in streams if module != _NO_INDEX and index in devices}
    while device.owner_module in masters:
        device = masters.pop(device.owner_module)
    return device


def _app_name(stream: Any) -> str:
    """Programs that are built on a browser's engine give the engine's name, and their own only as their file's."""
    name = str(stream.proplist.get("application.name", "")).removesuffix(" input")
    is_generic = not name or name.startswith(("WEBRTC", "ALSA plug-in", "Chromium"))
    return plain(stream.proplist.get("application.process.binary", name) if is_generic else name)[:60]


def _is_muted(item: Any) -> bool:
    return bool(item.mute) or set(item.volume.values) == {0}


def _is_headphones(sink: Any) -> bool:
    port = sink.port_active.name.lower() if sink.port_active else ""
    return any(word in port or word == sink.proplist.get("device.form_factor") for word in ("headphone", "headset"))
