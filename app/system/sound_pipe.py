"""How a child that holds a sound device talks to its parent.

It writes one line of JSON, `{"rate", "channels"}` or `{"error"}`. A recorder then writes interleaved 32-bit
float samples for as long as it lives.
"""

import json
import queue
import sys
import time
from collections.abc import Callable

BLOCK_SECONDS = 0.096
SAMPLE_BYTES = 4
_LATE_SECONDS = 0.25


def block_bytes(rate: int, channels: int) -> int:
    return SAMPLE_BYTES * channels * round(rate * BLOCK_SECONDS)


def announce(rate: int, channels: int) -> None:
    send(json.dumps({"rate": rate, "channels": channels}).encode() + b"\n")


def refuse(error: str) -> None:
    send(json.dumps({"error": error}).encode() + b"\n")


def send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def relay(chunks: "queue.Queue[bytes]", rate: int, channels: int, is_open: Callable[[], bool]) -> None:
    """Send what a callback hands over, and zeros in real time while it hands over nothing."""
    announce(rate, channels)
    silence = bytes(block_bytes(rate, channels))
    due = time.monotonic() + _LATE_SECONDS
    while is_open():
        try:
            send(chunks.get(timeout=max(0, due - time.monotonic())))
            due = time.monotonic() + _LATE_SECONDS
        except queue.Empty:
            send(silence)
            # Time spent asleep is not made up for.
            due = max(due, time.monotonic() - _LATE_SECONDS) + BLOCK_SECONDS
