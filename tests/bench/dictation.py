"""The dictation key on a closed microphone: from its press to listening, and from its release to the typed text."""

import statistics
import time
from contextlib import closing

from tests.bench import Row, at_most
from tests.bench._app import at_a_desktop, following
from tests.bench._speech import model_folder
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.speech import hiss, spoken, write_wav
from tests.fixtures.text_box import TextBox

KEYS = "ctrl+alt+shift+d"
# Each takes about five seconds to say. Two look like work, and so are decoded twice.
SENTENCES = (
    "The weather was better than we had expected, so we walked down to the station.",
    "Thank you for the notes, I will read them on the train and answer tomorrow morning.",
    "We need to add a lock to the leaky bucket class, and raise the goo nicorn timeout.",
    "The meeting has moved to Thursday, because half of the team is away until then.",
    "Please make the export skip empty rows, and add a test for the leaky bucket class.",
)
FILES = {"requirements.txt": "gunicorn\n", "limits.py": "class LeakyBucket:\n    pass\n"}
STARTING_SECONDS, SETTLING_SECONDS = 5, 1


def dictate(user, events, box, sentence):
    """The seconds from the press until it listens, and from the release until the last letter."""
    file, seen, before = spoken(sentence), len(events), box.text

    def listening_at():
        changes = ((moment, event) for moment, event in events[seen:] if event["type"] == "hearing_changed")
        return next((moment for moment, event in changes if event["status"]["summary"] == "Dictating"), None)

    pressed = time.time()
    user.display.xdotool("keydown", "--delay", 0, KEYS)
    opening = eventually(listening_at) - pressed
    user.sound.play(file).wait()
    released = time.time()
    user.display.xdotool("keyup", "--delay", 0, KEYS)
    eventually(lambda: box.text != before)
    time.sleep(SETTLING_SECONDS)
    return opening, box.changed_at - released


def run(data):
    model_folder()
    with at_a_desktop() as user:
        product = user.product
        product.json("projects", "add", make_project(product.folder / "shop", FILES))
        with (
            user.sound.play(write_wav(product.folder / "room.wav", hiss(600))) as room,
            following(product) as (_, events),
            closing(TextBox(user.display)) as box,
        ):
            try:
                time.sleep(STARTING_SECONDS)
                openings, delays = zip(*(dictate(user, events, box, each) for each in SENTENCES), strict=True)
            finally:
                room.kill()
    yield Row("Press to listening: the first; the median", f"{openings[0]:.2f}; {statistics.median(openings):.2f} s")
    yield at_most("Release to text, median", statistics.median(delays), 1, " s")
    yield Row("Release to text, each sentence", " ".join(f"{each:.2f}" for each in delays))
