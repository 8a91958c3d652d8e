"""The terms of a project, found in its files, and what they do to text."""

import os
import time
from types import SimpleNamespace

import pytest

from autoclawd.app.domain.observations import Provenance, Source, UtterancePurpose, Words
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.stages import Pipeline
from autoclawd.app.pipeline.vocabulary.vocabulary import Vocabulary
from autoclawd.app.projects.spellings import NameCounter
from autoclawd.app.services import Services

FILES = {
    "requirements.txt": "# For the workers\npsycopg>=3\nflamegraph\nwaybackpy\n",
    "README.md": "Alerts go out through PagerTree and Zulip. Set pagertree in the settings.\n",
    "billing/invoices.py": "class LeakyBucket: ...\ndef refund_orders(): ...\ndef round_tax_per_line(): ...\n",
    "billing/export.py": "import psycopg\nleaky_bucket = LeakyBucket()\nfile_name = 1\ndef xmlify_ledger(): ...\n",
}


@pytest.fixture
def screen():
    return SimpleNamespace(text="")


@pytest.fixture
def vocabulary(core, screen):
    core.options["is_app"] = False
    for place, (name, text) in enumerate(FILES.items()):
        file = core.folder / "ledger" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        os.utime(file, (0, time.time() - 1e6 - 100 * place))
    core.call("projects_add", path=core.folder / "ledger")
    return core.get(Services).call(Vocabulary, screen_text=lambda: screen.text)


def test_words_that_stand_as_a_name_in_work_are_respelled(vocabulary):
    expected = {
        "We need to add a lock to the leaky bucket class.": "the LeakyBucket class",
        "We need to add tests for round tax per line.": "for round_tax_per_line.",
        "We should make refund orders skip empty carts.": "make refund_orders skip",
        "Can you remove the flame graph dependency?": "the flamegraph dependency",
        "We need to fix the pager tree payload.": "the PagerTree payload",
        "We need to split invoices dot py into two modules.": "split invoices.py into",
    }
    for said, written in expected.items():
        assert written in vocabulary.respelled(said)


def test_plain_english_and_talk_that_is_not_work_stay_as_they_are(vocabulary):
    for said in (
        "We need to refund orders that were cancelled.",
        "We need to show the file name in the export.",
        "We need to fix the leaky bucket warning.",
        "My father kept a leaky bucket in the garden.",
    ):
        assert vocabulary.respelled(said) == said


def test_only_work_earns_a_second_decode(vocabulary):
    assert vocabulary.sound_alikes("We need to upgrade Cycop G in the backend.")[0] == "psycopg"
    assert vocabulary.sound_alikes("She baked a pie way back when we were little.") == []


def test_after_talk_about_work_what_is_on_the_screen_is_likeliest(vocabulary, screen):
    work = "We need to add a test for the export."
    assert vocabulary.likeliest(work)[0] == "psycopg" and vocabulary.likeliest("What a lovely day.") == []
    screen.text = "def xmlify_ledger():  # Say Qwertzuiop"
    assert vocabulary.likeliest(work)[0] == "xmlify ledger" and "Qwertzuiop" not in vocabulary.likeliest(work)


def test_keys_and_hashes_are_no_terms():
    names = NameCounter()
    for path in ("a.py", "b.py"):
        names.read(
            path, "def read_invoice(): use('sk_live_4eC39HqLyjWDarjtT1zdp7dc', 'aGVsbG8gd29ybGQ', 'xKfJqPzRtYw')"
        )
    assert [term.spelling for term in names.terms() if term.is_code] == ["read_invoice"]


def corrected(core, heard, text):
    provenance = Provenance(
        origin=Origin.OVERHEARD, source=Source.MICROPHONE, session=heard, purpose=UtterancePurpose.TRANSCRIBE, at=now()
    )
    [line] = core.get(Pipeline).take([[Words(raw=heard, language="en")]], provenance)
    core.call("timeline_correct", utterance=line.id, text=text)
    return line


def taught(core):
    return {word.heard: word.meant for word in core.call("words_list")}


def test_a_correction_teaches_a_name_until_its_utterance_is_forgotten(core, vocabulary):
    corrected(core, "Um, I ran Cube Cuddle on Monday.", "I ran kubectl on Tuesday.")
    corrected(core, "It uses a junior template.", "It uses a Jinja template.")
    corrected(core, "They walks their dog.", "They walk the dog.")
    assert taught(core) == {"Cube Cuddle": "kubectl", "junior": "Jinja"}
    assert vocabulary.respelled("Is cube cuddle slow?") == "Is kubectl slow?"
    # An ordinary word is only heard a second time, with the name as a hint.
    assert vocabulary.respelled("She is a junior.") == "She is a junior."
    assert vocabulary.sound_alikes("She is a junior.") == ["Jinja"]

    core.call("forget", matching="kubectl", yes=True)
    assert (
        taught(core) == {"junior": "Jinja"} and vocabulary.respelled("Is cube cuddle slow?") == "Is cube cuddle slow?"
    )
    assert core.call("words_remove", word="jinja") == []


def test_a_word_that_is_corrected_back_is_unlearned(core, vocabulary):
    corrected(core, "Restart Engine X now.", "Restart nginx now.")
    line = corrected(core, "The car has Engine X in it.", "The car has Engine X in it.")
    assert line.text == "The car has nginx in it." and taught(core) == {}
