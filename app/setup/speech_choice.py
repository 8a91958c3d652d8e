"""The best Whisper that this machine can keep up with."""

import threading
from collections.abc import Callable

import psutil

from autoclawd.app.domain.errors import Stopped
from autoclawd.app.domain.setup import SpeechChoice
from autoclawd.app.providers.whisper_files import ensure_model
from autoclawd.app.settings.hearing import BASE_WHISPER, SMALL_WHISPER, TINY_WHISPER, english_version
from autoclawd.app.setup.jobs import Progress

# In seconds for a five-second sentence. The first leaves time for a second decode within the second that feels at once.
QUICK_SECONDS, SLOWEST_SECONDS = 0.6, 2.5
SMALL_TO_BASE = 2.9
LEAST_MEMORY_FOR_SMALL = 7 * 2**30


def choose_speech_model(is_english: bool, progress: Progress, cancelled: threading.Event) -> SpeechChoice:
    """Downloads each model that it has to time."""

    def seconds_with(model: str) -> float:
        from autoclawd.app.providers.whisper import Whisper

        folder = ensure_model(english_version(model) if is_english else model, progress, cancelled)
        if cancelled.is_set():
            raise Stopped
        return Whisper(folder).time_a_sentence()

    return best_model(seconds_with, psutil.virtual_memory().total)


def best_model(seconds_with: Callable[[str], float], memory_bytes: int) -> SpeechChoice:
    base = SpeechChoice(BASE_WHISPER, seconds_with(BASE_WHISPER))
    if base.seconds > SLOWEST_SECONDS:
        # It makes far more mistakes, so it is only for a machine that would otherwise lose speech.
        return SpeechChoice(TINY_WHISPER, seconds_with(TINY_WHISPER))
    if base.seconds * SMALL_TO_BASE > QUICK_SECONDS or memory_bytes < LEAST_MEMORY_FOR_SMALL:
        return base
    small = SpeechChoice(SMALL_WHISPER, seconds_with(SMALL_WHISPER))
    # Having been downloaded, it is not refused for a small miss.
    return small if small.seconds <= 1.5 * QUICK_SECONDS else base
