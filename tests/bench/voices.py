"""The owner's voice among others, who said what, and what that costs."""

import threading
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio

from autoclawd.app.domain.voices import OWNER_LABEL, VoiceMatch
from autoclawd.app.hearing.segmenter import Segmenter
from autoclawd.app.hearing.speakers.diarization import Diarizer
from autoclawd.app.hearing.speakers.enrolment import learnt_voice
from autoclawd.app.hearing.speakers.owner import OwnerVoice
from autoclawd.app.hearing.speakers.turns import TurnFinder
from autoclawd.app.hearing.voice_detector import VoiceDetector
from autoclawd.app.providers.voice_files import download, model_file
from autoclawd.app.providers.voice_models import SpeakerEmbedder, SpeakerSegmenter
from autoclawd.app.settings.hearing import VoiceSettings
from tests.bench import Row, at_most
from tests.bench._app import children_cpu, fresh_product
from tests.bench._speech import clips, joined, model_folder
from tests.bench._voices import PYANNOTE, compared, conversation, file_in, in_a_noisy_room, pieces, readings
from tests.bench.recording import theirs
from tests.fixtures.speech import RATE, hiss, write_wav
from tests.fixtures.voices import speaker_model

STEADY_NOISES = ("rain", "sea_waves", "fire", "helicopter", "music")


def share(figure, verdicts, least):
    percent = 100 * np.mean(verdicts)
    return Row(f"{figure} ({len(verdicts)})", f"{percent:.1f}%", f"at least {least}%", bool(percent >= least))


def utterances(audio):
    segmenter = Segmenter(VoiceDetector())
    return [*segmenter.feed(np.concatenate([hiss(1), audio, hiss(1)])), *segmenter.flush()]


def turns_in(finder, audio):
    return [(speech.start - 1, finder.turns(speech.audio)) for speech in utterances(audio)]


def attributed(heard, owner):
    """Each turn's start, end and attribution."""
    diarizer = Diarizer({})
    return [
        (max(0, began + turn.start / RATE), began + turn.end / RATE, who)
        for began, turns in heard
        for turn, who in diarizer.attribute(turns, began, owner)
    ]


def seconds_as_owner(heard, owner, since=0):
    found = attributed(heard, owner)
    return sum(max(0, end - max(start, since)) for start, end, who in found if who.voice is VoiceMatch.OWNER)


def verification(finder, readers, strangers, noises, random):
    """Each reader is an owner twice: enrolled from either half of their clips, and tested on the other."""
    owners, tests = {}, {}
    for reader, own in readers.items():
        for half, ordered in enumerate((own, own[::-1])):
            voiceprint, threshold = learnt_voice(finder, utterances(np.concatenate(ordered[:5])[: 20 * RATE]))
            owners[reader, half] = OwnerVoice(voiceprint, voiceprint, threshold, OWNER_LABEL)
            tests[reader, half] = pieces(ordered[5:], 3, 10)
    clean = [(who, turns_in(finder, clip)) for who in tests for clip in tests[who]]
    noisy = [(who, turns_in(finder, in_a_noisy_room(clip, noises, random))) for who in tests for clip in tests[who]]
    for figure, trials, least in (("clean", clean, 98), ("with reverberation and noise", noisy, 80)):
        taken = [seconds_as_owner(heard, owners[who]) > 0 for who, heard in trials]
        yield share(f"Owner taken at 3 s, {figure}", taken, least)

    others = [clip for own in strangers.values() for clip in pieces(own, 3, 1)]
    others = [in_a_noisy_room(clip, noises, random) if n % 3 == 0 else clip for n, clip in enumerate(others)]
    trials = [(reader, heard) for (reader, _), heard in clean + noisy]
    trials += [(None, turns_in(finder, clip)) for clip in others]
    taken = [seconds_as_owner(heard, owners[who]) > 0 for reader, heard in trials for who in owners if who[0] != reader]
    yield at_most(f"Strangers taken for the owner ({len(taken)})", 100 * np.mean(taken), 0.3, "%")

    passed = []
    for who, own in tests.items():
        for clip in own[:2]:
            heard = turns_in(finder, np.concatenate([clip, others[random.integers(len(others))][: 2 * RATE]]))
            passed.append(seconds_as_owner(heard, owners[who], since=3) > 1)
    yield Row("2 s of a stranger straight after the owner: over 1 s passed", f"{sum(passed)} of {len(passed)}")


def turn_taking(finder, readers, noises, random):
    right = {False: [], True: []}
    for number in range(12):
        people = {each: readers[each] for each in random.choice(list(readers), 2 + number % 3, replace=False)}
        (audio, reference), is_noisy = conversation(people, random, 12), number % 4 == 3
        heard = turns_in(finder, in_a_noisy_room(audio, noises, random) if is_noisy else audio)
        found = [(start, end, who.speaker) for start, end, who in attributed(heard, None)]
        right[is_noisy] += compared(reference, found)[1]
    yield share("Turns given to the right speaker, of 2 to 4", right[False] + right[True], 85)
    yield Row("  of those, clean; with reverberation and noise", "; ".join(f"{np.mean(v):.0%}" for v in right.values()))


def sample_call(data, model):
    lines = file_in(data, PYANNOTE, "src/pyannote/audio/sample/sample.rttm").decode().splitlines()
    reference = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in map(str.split, lines)]
    with fresh_product() as product:
        product.environment["AUTOCLAWD_VOICE__MODEL"] = str(model)
        (product.folder / "call.wav").write_bytes(file_in(data, PYANNOTE, "src/pyannote/audio/sample/sample.wav"))
        found = [
            (each["start"], each["end"], each["speaker"]) for each in product.json("hear", "call.wav")["utterances"]
        ]
    yield at_most(
        "Diarization error of `hear` on pyannote's sample call", 100 * compared(reference, found)[0], 15, "%", 1
    )


def cost(data, model, enrolment):
    audio = joined(clips(data, "speech"))
    with fresh_product() as product:
        product.environment["AUTOCLAWD_VOICE__MODEL"] = str(model)
        product.json("voice", "enroll", write_wav(product.folder / "me.wav", enrolment))
        product.json("projects", "add", Path(__file__).parents[2])
        before = children_cpu()
        product.json("hear", write_wav(product.folder / "recording.wav", audio))
        cpu = children_cpu() - before
    stock = theirs(audio[start : start + 30 * RATE] for start in range(0, len(audio), 30 * RATE))[1]
    yield at_most(f"CPU beside stock, with voices and a project ({cpu:.0f} s, {stock:.0f} s)", cpu / stock, 1, "×")


def run(data):
    settings, random = VoiceSettings(), np.random.default_rng(1)
    readers, strangers = readings(data, "librispeech_test-other"), readings(data, "librispeech_train-clean-100")
    noises = [decode_audio(str(file)) for file in clips(data, "noise") if any(n in file.name for n in STEADY_NOISES)]
    model_folder()
    download(settings.segmentation_model, threading.Event())
    model = model_file(settings.model) if model_file(settings.model).is_file() else speaker_model()
    yield Row("Speaker model", model.name)
    finder = TurnFinder(SpeakerSegmenter(model_file(settings.segmentation_model)), SpeakerEmbedder(model))
    yield from verification(finder, readers, strangers, noises, random)
    yield from turn_taking(finder, readers, noises, random)
    yield from sample_call(data, model)
    yield from cost(data, model, np.concatenate(next(iter(readers.values())))[: 20 * RATE])
