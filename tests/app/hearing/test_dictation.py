"""From a PulseAudio microphone through Whisper to another program's text box on a real X server."""

from contextlib import closing

import pytest

from autoclawd.app.events import Replied
from autoclawd.app.hearing import dictation
from autoclawd.app.hearing.transcriber import Transcriber
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.system.linux.keyboard import X11Keyboard
from tests.fixtures.environment import eventually
from tests.fixtures.text_box import COPIED, TextBox


@pytest.fixture
def box(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display.environment["DISPLAY"])
    with closing(TextBox(display)) as box:
        yield box


def test_any_text_is_typed_as_it_is_whatever_the_layout_and_caps_lock(box, display):
    text = "Zoë's <b>_y@z</b> costs 5 €: Съешь же ещё этих мягких французских булок, 日本語."
    X11Keyboard().type(text)
    eventually(lambda: len(box.text) == len(text), 20)
    assert box.text == text

    assert display.start("setxkbmap", "de").wait() == 0
    display.xdotool("key", "Caps_Lock")
    X11Keyboard().type(text)
    eventually(lambda: len(box.text) == 2 * len(text), 20)
    assert box.text == 2 * text and box.clipboard == COPIED


def dictate(room, text):
    room.core.call("hearing_dictate", held=True)
    room.shows("Dictating")
    room.sound.say(text)
    room.core.call("hearing_dictate", held=False)


def test_dictation_types_in_the_projects_spelling_and_stores_only_what_it_could_not_type(
    box, room, display, monkeypatch
):
    monkeypatch.setattr(dictation, "LATEST_SECONDS", 600)
    room.core.add_project(files={"limits.py": "class LeakyBucket:\n    pass\n"})
    room.core.get(ProjectIndexer).wait_for(room.core.call("projects_list")[0], 60)
    room.hiss()
    dictate(room, "We need to add a lock to the leaky bucket class.")
    eventually(lambda: box.text.endswith("."))
    assert box.text == "We need to add a lock to the LeakyBucket class." and box.clipboard == COPIED
    assert room.core.call("logs").utterances == []

    monkeypatch.setattr(dictation, "KEYS_UP_SECONDS", 0.1)
    display.xdotool("keydown", "ctrl")
    dictate(room, "Remind me to call the bank tomorrow.")
    [reply] = eventually(lambda: room.events(Replied))
    assert "A key was still held down" in reply.answer.answer and "bank" not in box.text
    [stored] = eventually(lambda: [each for each in room.core.call("logs").utterances if each.stage == "analysed"])
    assert "bank" in stored.text and room.core.call("tasks_list") == []


def test_a_first_press_is_heard_whole_although_the_model_loads_after_the_key_is_up(room, monkeypatch):
    prepare = Transcriber.prepare

    def slowly(*arguments, **options):
        eventually(lambda: released)
        prepare(*arguments, **options)

    released = False
    monkeypatch.setattr(Transcriber, "prepare", slowly)
    room.hiss()
    room.core.call("hearing_talk", held=True)
    room.shows("Go ahead")
    room.sound.say("Seven sailors walked to the station.")
    room.core.call("hearing_talk", held=False)
    released = True
    [heard] = eventually(room.heard)
    assert (heard.raw, heard.origin) == ("Seven sailors walked to the station.", "owner")
    assert room.summaries().index("Wait for the microphone") < room.summaries().index("Go ahead")
