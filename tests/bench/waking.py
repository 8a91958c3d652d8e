"""How much later a sentence shows when it is the first after a rest, with no model in memory. It needs a free core."""

import statistics
import time

import numpy as np

from autoclawd.app.hearing.listener import AT_REST_AFTER_SECONDS
from tests.bench import Row, at_most
from tests.bench._app import at_a_desktop, events_of
from tests.bench._soaking import soaking
from tests.bench._speech import model_folder
from tests.bench.live import AUDIBLE, REQUESTS, speak
from tests.fixtures.environment import eventually
from tests.fixtures.speech import RATE, hiss, samples, write_wav


def delays(user, events, request):
    """From the start of speech to its first word on show, and from its end to its text."""
    audio = np.concatenate([hiss(0.5), samples(request)])
    events.clear()
    began, ended = speak(user, audio) + np.flatnonzero(np.abs(audio) > AUDIBLE)[[0, -1]] / RATE
    stored = eventually(lambda: [moment for moment, event in list(events) if event["type"] == "utterance_heard"])[0]
    shown = [moment for moment, event in list(events) if event["type"] == "partial_heard" and event["text"]]
    return min([*shown, stored]) - began, stored - ended


def run(data):
    model_folder()
    with at_a_desktop() as user:
        product, cold, warm = user.product, [], []
        product.json("hearing", "resume")
        # Nothing runs, so that a run does not take the processor.
        with (
            soaking(product, autonomy="suggest") as soak,
            user.sound.play(write_wav(product.folder / "room.wav", hiss(600))) as room,
        ):
            try:
                soak.order("rest")
                eventually(lambda: product.act("status")["hearing"]["state"] == "listening")
                events = events_of(product)
                for request in REQUESTS:
                    time.sleep(AT_REST_AFTER_SECONDS)
                    soak.order("rest")
                    cold.append(delays(user, events, request))
                    warm.append(delays(user, events, request))
            finally:
                room.kill()
    for column, delay in enumerate(("Start of speech to its first word", "End of speech to its text")):
        after_a_rest, in_talk = (statistics.median(each[column] for each in rounds) for rounds in (cold, warm))
        yield Row(f"{delay}, in talk, median of {len(warm)}", f"{in_talk:.2f} s")
        yield at_most("Added after a rest", after_a_rest - in_talk, 0.3, " s")
