"""A child process that records from a device, or plays a file, through sounddevice.

It is a process of its own because PortAudio blocks for ever on a frozen sound server, and sees new devices
only when it starts.
"""

import argparse
import queue
import threading
import time
from pathlib import Path
from typing import Any

from autoclawd.app.system.children import end_with_parent
from autoclawd.app.system.sound_pipe import BLOCK_SECONDS, announce, refuse, send

_RATE = 16_000
_WAITING_SECONDS = 3


def _find(sounddevice: Any, kind: str, names: list[str], host: str) -> Any:
    """The device with the first of `names` that exists. `*END` matches the end of a name; none means the default."""
    if not names:
        return sounddevice.query_devices(kind=kind)
    devices = [
        device
        for device in sounddevice.query_devices()
        if device[f"max_{kind}_channels"] and host in sounddevice.query_hostapis(device["hostapi"])["name"]
    ]
    for name in names:
        for device in devices:
            if device["name"] == name or (name.startswith("*") and device["name"].endswith(name[1:])):
                return device
    raise LookupError


def _record(sounddevice: Any, device: Any, is_converted: bool) -> None:
    rate, channels = (_RATE, 1) if is_converted else (int(device["default_samplerate"]), device["max_input_channels"])
    frames = round(rate * BLOCK_SECONDS)
    stream = sounddevice.RawInputStream(rate, frames, device["index"], channels, "float32", latency=BLOCK_SECONDS)
    stream.start()
    announce(rate, channels)
    # The parent may be loading a library, and a pipe holds only a fraction of a second.
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def pass_on() -> None:
        while True:
            send(waiting.get())

    threading.Thread(target=pass_on, daemon=True).start()
    while True:
        waiting.put(bytes(stream.read(frames)[0]))
        while waiting.qsize() > _WAITING_SECONDS / BLOCK_SECONDS:
            time.sleep(BLOCK_SECONDS)


def _play(sounddevice: Any, device: Any, file: Path) -> None:
    with sounddevice.RawOutputStream(_RATE, 0, device["index"], 1, "float32", latency=BLOCK_SECONDS) as stream:
        # Some drivers drop what is still buffered when the stream stops.
        stream.write(file.read_bytes() + bytes(_RATE))
    announce(_RATE, 1)


def main() -> None:
    end_with_parent()
    parser = argparse.ArgumentParser()
    parser.add_argument("--device", action="append", default=[])
    parser.add_argument("--host", default="", help="part of the name of PortAudio's host API")
    parser.add_argument("--converted", action="store_true", help="the system converts any device to 16 kHz mono")
    parser.add_argument("--if-absent", default="Check that it is connected.")
    parser.add_argument("--if-refused", default="Close any program that holds it, or choose another.")
    parser.add_argument("play", type=Path, nargs="?", help="16 kHz mono samples to play, in place of recording")
    options = parser.parse_args()
    try:
        import sounddevice
    except OSError:
        return refuse("PortAudio is not installed. Run: sudo apt-get install libportaudio2")
    try:
        device = _find(sounddevice, "output" if options.play else "input", options.device, options.host)
    except (LookupError, sounddevice.PortAudioError):
        return refuse(options.if_absent)
    try:
        if options.play:
            _play(sounddevice, device, options.play)
        else:
            _record(sounddevice, device, options.converted)
    except sounddevice.PortAudioError:
        refuse(options.if_refused)


if __name__ == "__main__":
    main()
