"""The test of the microphone: one sentence, which is neither stored nor sent."""

import threading
from contextlib import closing

from autoclawd.app.domain.setup import MicrophoneTest
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import LevelMeasured, Publish
from autoclawd.app.hearing.segmenter import Segmenter
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.hearing.stream import scaled
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.hearing.voice_detector import VoiceDetector, loudness
from autoclawd.app.providers.whisper import RATE
from autoclawd.app.providers.whisper_files import model_folder
from autoclawd.app.settings.hearing import HearingSettings


def hear_a_sentence(
    sound: SoundDevices,
    switch: HearingSwitch,
    transcriber: Transcriber,
    settings: HearingSettings,
    seconds: float,
    publish: Publish,
    cancelled: threading.Event,
) -> MicrophoneTest:
    segmenter = Segmenter(VoiceDetector())
    has_sound = False
    speech = None
    pause = switch.pause_in_force(now())
    try:
        with switch.testing(), closing(sound.microphone(settings.microphone, cancelled)) as blocks:
            for block in blocks:
                has_sound = has_sound or bool(block.any())
                seconds = seconds - len(block) / RATE
                publish(LevelMeasured(scaled(loudness(block))))
                speech = next(segmenter.feed(block), None)
                if speech or seconds <= 0 or switch.pause_in_force(now()) != pause:
                    break
    finally:
        publish(LevelMeasured(0))
    speech = speech or next(segmenter.flush(), None)
    if cancelled.is_set() or not (speech and model_folder(settings.model_in_use).is_dir()):
        return MicrophoneTest(has_sound, speech is not None)
    transcriber.prepare(lambda _: None, cancelled)
    return MicrophoneTest(True, True, transcriber.glimpse(speech.audio))
