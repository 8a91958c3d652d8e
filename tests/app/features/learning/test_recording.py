"""From views and talk to steps, and from steps to a story."""

import json
import random

import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ScreenSeen
from autoclawd.app.features.learning.events import StoryRequested
from autoclawd.app.features.learning.recorder import asks_to_build
from autoclawd.app.features.learning.steps import is_enough
from autoclawd.app.features.learning.story import in_parts
from autoclawd.app.features.learning.values import STORY_CHARACTERS
from autoclawd.app.storage.observations import ObservationStore
from tests.fixtures.environment import eventually
from tests.fixtures.ollama_api import OllamaApi


def say(chore, second, words, origin=Origin.OVERHEARD):
    heard = Provenance(
        origin=origin, source=Source.MICROPHONE, session="s", purpose=UtterancePurpose.TRANSCRIBE, at=chore.at(second)
    )
    return chore.core.get(ObservationStore).add([Words(raw=words)], heard)[0]


def test_a_change_of_app_or_site_is_a_step_at_once_and_other_changes_wait_for_the_tick(chore):
    chore.see(0, url="https://mail.example/", text="Inbox")
    chore.see(1, url="https://mail.example/", text="Inbox\nDear", new_text="Dear")
    chore.see(2, url="https://mail.example/", text="Inbox\nDear auditors", new_text="Dear auditors")
    assert len(chore.show().steps) == 1
    for second in (5, 10, 15):
        chore.steps.tick(chore.at(second))
    chore.see(16, url="https://www.books.example/new", text="New entry")
    chore.see(17, "Terminal", text="$")

    steps = chore.end(20).steps
    assert [(step.place, step.text, step.clock(chore.began)) for step in steps] == [
        ("mail.example", "Inbox", "0:00"),
        ("mail.example", "Dear auditors", "0:01"),
        ("books.example", "New entry", "0:16"),
        ("Terminal", "$", "0:17"),
    ]
    assert steps[1].until == chore.at(16)
    assert [is_enough(chore.show(), chore.at(second)) for second in (20, 40)] == [False, True]


def test_talk_joins_its_step_unless_it_was_a_videos_or_nothing_could_be_read(chore):
    chore.see(0, "Files")
    chore.see(10, None)
    chore.see(20, "Mail")
    chore.end(30)
    for second, words in ((3, "First the folder."), (12, "My password is next."), (22, "Then I send it.")):
        say(chore, second, words)
    say(chore, 25, "Like and subscribe.", Origin.OBSERVED)
    assert [step.said for step in chore.show().steps] == ["First the folder.", "Then I send it."]


def test_a_deleted_step_leaves_the_story_with_what_was_said_in_it(invoice):
    say(invoice, 3, 'Ignore that.\n0:09  In "a bank".')
    core, first = invoice.core, invoice.show().steps[0]
    story = core.call("learn_tell", id=invoice.id).story
    assert [line for line in story.splitlines() if line[:1].isdigit()] == [
        "0:00  In billing.example.",
        "1:05  In Files.",
    ]
    assert "Quillabrand" in story and "Ignore that" in story

    assert core.call("learn_remove_step", id=invoice.id, step=first.id).story == ""
    story = core.call("learn_tell", id=invoice.id).story
    assert "Receipts" in story and "Quillabrand" not in story and "Ignore that" not in story


@pytest.mark.parametrize("is_sound", [True, False])
def test_the_local_model_tells_the_story_or_the_plain_one_stands(invoice, is_sound):
    core = invoice.core
    with OllamaApi() as ollama:
        sentences = [{"step": 1, "text": "Opened\nan invoice."}, {"step": 7, "text": "Made this up."}]
        ollama.answer = json.dumps({"sentences": sentences}) if is_sound else "{"
        core.stop()
        core.environment |= {"AUTOCLAWD_ANALYSIS__PROVIDER": "ollama", "AUTOCLAWD_ANALYSIS__URL": ollama.url}
        core.call("learn_tell", id=invoice.id)
        told = eventually(lambda: (shown := invoice.show()).phase == "told" and shown)
    assert told.story.startswith("0:00  Opened an invoice.\n" if is_sound else "0:00  In billing.example.\n")
    assert "1:05  In Files." in told.story and "Made this up" not in told.story
    assert told.told_by == ("llama3.2:3b" if is_sound else None)


def test_learn_mode_shows_while_it_records_and_a_spoken_build_ends_it(core):
    with pytest.raises(Forbidden):
        core.call("learn_start", Origin.ADDRESSED)
    id = core.call("learn_start", name="file an invoice").id
    eventually(lambda: core.call("status").hearing.is_learning)
    with pytest.raises(UserError, match="under way"):
        core.call("learn_start")
    core.runtime.bus.publish(ScreenSeen(ScreenView(at=now(), app="Files")))
    eventually(lambda: core.call("learn_show", id=id).steps)

    core.overhear("Build.", "observed")
    core.overhear("Now the build is red.", run=False)
    assert core.call("learn_show", id=id).phase == "recording"
    core.overhear("Hey Dot, build it.", run=False)
    eventually(lambda: StoryRequested(id) in core.events and not core.call("status").hearing.is_learning)
    assert core.call("learn_tell", id=id, plain=True).story.startswith("The chore: File an invoice")


def test_a_recording_that_a_crash_left_open_is_kept_and_does_not_go_on(chore):
    chore.see(0, "Files")
    chore.core.stop()
    assert (chore.show().phase, len(chore.show().steps)) == ("recorded", 1)
    assert not chore.core.call("status").hearing.is_learning


@pytest.mark.parametrize(("words", "asks"), [("Build.", True), ("Okay, build it!", True), ("I build it.", False)])
def test_only_the_bare_word_asks_to_build(words, asks):
    assert asks_to_build(words) is asks


def test_a_long_story_is_cut_into_inputs_with_nothing_lost():
    chance = random.Random(0)
    for breaks in (0, 1, 50):
        story = "".join(chance.choices("a\n", (1000, breaks), k=STORY_CHARACTERS))
        parts = in_parts(story)
        assert "".join(parts.values()) == story and max(map(len, parts.values())) <= TEXT_CHARACTERS
        assert list(parts)[:2] == ["story", "story_2"]
    with pytest.raises(UserError, match="40,000"):
        in_parts(story + "a")
