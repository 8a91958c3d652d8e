"""A child process that records the default output through WASAPI loopback, which sounddevice does not offer."""

import queue
from contextlib import suppress

from autoclawd.app.system.children import end_with_parent
from autoclawd.app.system.sound_pipe import BLOCK_SECONDS, refuse, relay


def _record() -> None:
    import pyaudiowpatch as pyaudio

    chunks: queue.Queue[bytes] = queue.Queue(100)

    def hand_over(data: bytes, *_: object) -> tuple[None, int]:
        with suppress(queue.Full):
            chunks.put_nowait(data)
        return None, pyaudio.paContinue

    audio = pyaudio.PyAudio()
    device = audio.get_default_wasapi_loopback()
    rate = int(device["defaultSampleRate"])
    channels = device["maxInputChannels"]
    stream = audio.open(
        rate=rate,
        channels=channels,
        format=pyaudio.paFloat32,
        input=True,
        input_device_index=device["index"],
        frames_per_buffer=round(rate * BLOCK_SECONDS),
        stream_callback=hand_over,
    )
    # Loopback gives nothing at all while nothing plays.
    relay(chunks, rate, channels, stream.is_active)


def main() -> None:
    end_with_parent()
    try:
        _record()
    except (OSError, LookupError):
        refuse("Close any program that has exclusive use of the speakers.")


if __name__ == "__main__":
    main()
