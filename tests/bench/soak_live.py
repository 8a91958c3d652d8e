"""The desktop app in real time: speech, voices, a project's terms, Chromium, runs, searches and the dashboard."""

import html
import itertools
import os
import threading
import time
from contextlib import contextmanager

import numpy as np

from tests.bench import Row, at_most
from tests.bench._app import at_a_desktop
from tests.bench._soaking import megabytes, prose, soaking, steadiness
from tests.bench._speech import clips, joined, model_folder
from tests.bench._stalls import CLOCKS
from tests.bench.live import REQUESTS
from tests.fixtures.browser import Browser
from tests.fixtures.environment import eventually
from tests.fixtures.speech import hiss, samples, write_wav
from tests.fixtures.user import ROOT
from tests.fixtures.voices import enrolment_file, speaker_model

MINUTES = 30
WARM_UP_SHARE = 1 / 6
STALL_SECONDS, LINES, TURNS = 0.1, 30, 4


def minutes_of_talk(data, folder):
    """Each has about 30 seconds of speech, and then a quiet room for longer than the minute lasts."""
    files = clips(data, "speech")
    for number, request in enumerate(REQUESTS):
        audio = np.concatenate([joined(files[number :: len(REQUESTS)][:3]), samples(request), hiss(300)])
        yield write_wav(folder / f"talk-{number}.wav", audio)


def live_a_minute(user, soak, browser, talk, lines, pages):
    began = time.monotonic()
    with user.sound.play(talk) as player:
        try:
            for turn in range(TURNS):
                shown = list(itertools.islice(lines, LINES))
                browser.show("".join(f"<div>{html.escape(line)}</div>" for line in shown), title=f"Page {turn}")
                time.sleep(5)
                soak.order("turn_to", next(pages))
                user.product.act("search", query=" ".join(shown[0].split()[:5]))
                if turn == 1:
                    soak.run_a_task()
                time.sleep(max(0, began + (turn + 1) * 60 / TURNS - 1 - time.monotonic()))
            return soak.held()
        finally:
            player.kill()


@contextmanager
def sampling(measure):
    """A list that gains a measurement four times a second."""
    found, done = [], threading.Event()

    def sample():
        while not done.wait(0.25):
            found.append(measure())

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield found
    finally:
        done.set()
        thread.join()


def longest(stalls, when):
    for column, clock in enumerate(CLOCKS):
        ranked = sorted(stalls, key=lambda stall: -stall[column])
        yield at_most(f"Longest stall {when}, {clock}", 1000 * ranked[0][column], 1000 * STALL_SECONDS, " ms", 0)
        yield Row("Stalls of over 100 ms by that clock", sum(each[column] > STALL_SECONDS for each in ranked))
        for *seconds, doing in ranked[:3]:
            yield Row("  " + ", ".join(f"{1000 * each:.0f}" for each in seconds) + " ms", "", doing)


def switch_everything_on(product):
    product.environment |= {"AUTOCLAWD_VOICE__MODEL": str(speaker_model()), "WATCH_FOR_STALLS": "1"}
    product.json("voice", "enroll", enrolment_file())
    product.json("projects", "add", ROOT, "--autonomy", "suggest")
    product.json("settings", "set", "screen.enabled", "true")
    product.json("hearing", "resume")


def run(data, minutes=MINUTES):
    model_folder()
    lines, warm_up = itertools.cycle(prose(data)), max(1, round(minutes * WARM_UP_SHARE))
    with at_a_desktop() as user, Browser(user.display, size=(1200, 860)) as browser:
        product, readings, stalls = user.product, [], []
        talks = itertools.cycle(list(minutes_of_talk(data, product.folder)))
        switch_everything_on(product)
        with soaking(product) as soak, sampling(soak.own_megabytes) as resident:
            eventually(product.home.instance)
            eventually(lambda: product.act("status")["hearing"]["state"] in ("listening", "impaired"))
            names = soak.order("pages")
            for name in names:
                time.sleep(1)
                soak.order("turn_to", name)
            pages = itertools.cycle(names)
            for _ in range(max(minutes, warm_up + 1)):
                readings.append(live_a_minute(user, soak, browser, next(talks), lines, pages))
                stalls.append(soak.order("stalls") or [(0, 0, 0, "none")])
            heard = len(product.act("logs", limit=5000)["utterances"])
            assert heard, "nothing was heard"
            assert product.act("search", query="the meeting", kind="screen"), "nothing was read"
        yield Row(f"Utterances heard in {len(readings)} minutes, {warm_up} of them warm-up", heard)
        yield Row("Resident memory without runs, median", f"{np.median(resident):.0f} MB")
        yield at_most("The same, at its highest", max(resident), 800, " MB", 0)
        yield from steadiness(readings[warm_up - 1 :])
        yield from longest(list(itertools.chain(*stalls[warm_up:])), "after warm-up")
        yield from longest(list(itertools.chain(*stalls[:warm_up])), "in warm-up")
        yield Row("Storage: the whole home folder, after quitting", f"{megabytes(product.home.path):.1f} MB")
        yield Row("The machine's load, over the last five minutes", f"{os.getloadavg()[1]:.1f}")
