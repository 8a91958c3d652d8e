"""Tells a cry, a sneeze or music from a few words, where Whisper has written something for it.

Such sounds get past voice detection, but it is never sure of them, and Whisper is sure of no language in them.
Quiet speech may fail one of those two, and seldom fails both.
"""

from collections.abc import Callable
from itertools import islice

from autoclawd.app.hearing.voice_detector import FRAME, VoiceDetector, frames_in
from autoclawd.app.providers.whisper import Audio

SURE_OF_LANGUAGE, SURE_OF_VOICE = 0.6, 0.9
SURE_FRAMES = frames_in(0.1)


def is_speech(audio: Audio, language_chance: Callable[[], float]) -> bool:
    detect = VoiceDetector()
    frames = audio[: len(audio) - len(audio) % FRAME].reshape(-1, FRAME)
    sure = (frame for frame in frames if detect(frame) >= SURE_OF_VOICE)
    return len(list(islice(sure, SURE_FRAMES))) == SURE_FRAMES or language_chance() >= SURE_OF_LANGUAGE
