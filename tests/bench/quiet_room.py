"""The whole desktop app, with its child processes, listening to a quiet room after some talk, and then a noisy one."""

import time

import numpy as np
import psutil

from tests.bench import Row, at_most
from tests.bench._app import at_a_desktop, listening
from tests.bench._speech import clips, joined, model_folder
from tests.fixtures.environment import eventually
from tests.fixtures.speech import RATE, hiss, samples, write_wav

MINUTES = 10
MEASURED_SECONDS = 120
TALK = "We need to add a health check endpoint to the shop project."
FAN_LEVEL, NOISE_LEVEL = 0.003, 0.01
# Whisper alone takes twice as much.
MEGABYTES_OF_A_MODEL = 50


def fan(seconds):
    """A hiss, and a rumble at -50 dB whose power falls with the square of its pitch."""
    minute = hiss(60)
    rumble = np.fft.irfft(np.fft.rfft(minute) / np.maximum(np.fft.rfftfreq(len(minute), 1 / RATE), 20))
    return np.resize((minute + FAN_LEVEL * rumble / rumble.std()).astype(np.float32), round(seconds * RATE))


def cpu_seconds(family):
    return sum(sum(process.cpu_times()[:4]) for process in family)


def watch(app, seconds):
    """The share of one core in percent, and the resident megabytes at each second."""
    family = [psutil.Process(app.pid), *psutil.Process(app.pid).children(recursive=True)]
    began, before, megabytes = time.monotonic(), cpu_seconds(family), []
    while time.monotonic() - began < seconds:
        time.sleep(1)
        megabytes.append(sum(process.memory_info().rss for process in family) / 1e6)
    return 100 * (cpu_seconds(family) - before) / (time.monotonic() - began), np.array(megabytes)


def run(data, minutes=MINUTES):
    model_folder()
    with at_a_desktop() as user, listening(user.product) as (app, events):
        # The talk comes first so that everything which it loads is counted.
        room = np.concatenate([hiss(1), samples(TALK), fan(60 * minutes + 600)])
        with user.sound.play(write_wav(user.product.folder / "room.wav", room)) as player:
            try:
                eventually(lambda: any(event["type"] == "session_ended" for _, event in events))
                assert user.product.act("search", query="a way to monitor the store")
                yield Row("Resident memory just after talk", f"{watch(app, 1)[1][-1]:.0f} MB")
                time.sleep(60 * minutes)
                share, megabytes = watch(app, MEASURED_SECONDS)
                assert user.product.act("status")["hearing"]["state"] == "listening"
                yield at_most(f"After {minutes} quiet minutes: share of one core", share, 1, "%")
                yield at_most("The same: resident memory", megabytes.max(), 350, " MB", 0)
                yield from amid_noise(user, app, joined(clips(data, "noise")), megabytes.max())
            finally:
                player.kill()


def amid_noise(user, app, noise, resting_megabytes):
    with user.sound.play(write_wav(user.product.folder / "noise.wav", NOISE_LEVEL * noise / noise.std())):
        share, megabytes = watch(app, len(noise) / RATE)
    yield Row(f"In {len(noise) / RATE:.0f} s of noise and music: share of one core", f"{share:.2f}%")
    is_loaded = megabytes > resting_megabytes + MEGABYTES_OF_A_MODEL
    yield Row("The same: share of the time with models in memory", f"{100 * is_loaded.mean():.0f}%")
    yield at_most("Resident memory a minute later", watch(app, 60)[1][-1], 350, " MB", 0)
