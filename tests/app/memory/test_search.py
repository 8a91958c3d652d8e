import random
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.search import Filters
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Forgotten, MemoryChanged
from autoclawd.app.memory.search import vectors
from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.settings_file import SettingsFile
from tests.fixtures.core import give_a_database
from tests.fixtures.environment import eventually
from tests.fixtures.rows import add_fact, add_line

PUPPY, FERRY = "My puppy was sick, so we saw the vet.", "The ferry to the island leaves at seven."


@pytest.fixture
def bare(core):
    give_a_database(core.home)
    with closing(sqlite3.connect(core.home.database, isolation_level=None)) as connection:
        yield connection


@pytest.fixture
def with_model(core):
    del core.environment["AUTOCLAWD_SEARCH__MODEL"]


def texts(core, query, **filters):
    return [hit.text for hit in core.call("search", query=query, **filters)]


def waiting(bare):
    return bare.execute("SELECT count(*) FROM search_pending").fetchone()[0]


LINES = {
    "cafe": "We met at the Café Zürich.",
    "ZURICH": "We met at the Café Zürich.",
    "lodz": "Jutro jedziemy do Łódź.",
    "strasse": "Die Straße ist gesperrt.",
    "καλημερα": "Καλημέρα σε όλους.",
    "МОСКВА": "Москва далеко.",
    "会议": "我们明天开会议讨论价格。",
    "猫": "うちの猫はかわいい。",
    "회의": "내일 회의를 합니다.",
    "ประชุม": "พรุ่งนี้มีประชุมตอนเช้า",
    "बैठक": "कल बैठक है।",
    "اجتماع": "عندنا اجتماع غدا.",
    "🎉": "Shipped🎉today.",
    "shipping": "Shipped🎉today.",
    "to be or not to be": "To be or not to be.",
}


def test_words_are_found_in_any_script_with_or_without_their_accents(core):
    core.hear(*dict.fromkeys(LINES.values()))
    assert {query: texts(core, query)[:1] for query in LINES} == {query: [line] for query, line in LINES.items()}


def test_any_text_is_a_query(core, bare, with_model):
    assert texts(core, "ferry") == []
    add_line(bare, FERRY), add_line(bare, PUPPY)
    for wrapping in ['"{}', "{} AND", "NEAR({} *", "-{}^", "text:{}", "{}\0", "'; {} --", "{} " * 5000, "🤷 {}"]:
        assert texts(core, wrapping.replace("{}", "ferry")) == [FERRY]
    for query in ["", " ", '"', "*", "\u0301", "\ufe0f", "…?!", "会议", "xqzv"]:
        assert texts(core, query) == []
    chance = random.Random(1)
    for _ in range(100):
        query = "".join(chr(chance.randrange(chance.choice([0x80, 0x3000, 0xD000]))) for _ in range(8))
        assert set(texts(core, query)) <= {FERRY, PUPPY}


def test_the_start_of_a_word_finds_it(core, bare):
    add_line(bare, "Kubernetes is down."), add_line(bare, FERRY)
    assert texts(core, "kuber") == ["Kubernetes is down."]


def test_the_answer_to_a_question_is_found_by_the_questions_words(core, bare):
    add_line(bare, "Where did you park the van?", speaker="Ada")
    add_line(bare, "Behind the bakery.", speaker="Bram")
    add_line(bare, "Did you park the van?", speaker="Ada", talk="second")
    add_line(bare, "Behind the times.", speaker="Bram", talk="third")
    found = texts(core, "Where did Bram park the van?")
    assert "Behind the bakery." in found and "Behind the times." not in found


def test_the_named_speaker_comes_first_and_a_name_alone_finds_their_words(core, bare):
    add_line(bare, "I like tea.", speaker="Ada", talk="first"), add_line(bare, "I like coffee.", speaker="Bram")
    assert texts(core, "What does Ada like?") == ["I like tea.", "I like coffee."]
    assert texts(core, "Bram") == ["I like coffee."]


def test_a_superseded_fact_comes_after_the_one_that_stands(core, bare):
    stands = add_fact(bare, "The plan costs 12.")
    add_fact(bare, "The plan costs 10 a month.", superseded_by=stands)
    assert texts(core, "plan costs") == ["The plan costs 12.", "The plan costs 10 a month."]


def test_filters_narrow_by_time_project_person_and_kind(core, bare):
    core.add_project()
    shop = core.call("projects_list")[0].id
    add_line(bare, "old price", days_ago=400, talk="old", project_id=shop, speaker="Robert")
    add_line(bare, "price for Bob", days_ago=1, talk="recent")
    add_line(bare, "copied price", kind="clipboard", talk=None)
    add_fact(bare, "known price", project_id=shop), add_fact(bare, "Robert", kind="person", aliases='["Bob"]')
    todo = core.call("todos_add", content="Check price")

    def found(query="prices", **filters):
        return sorted(texts(core, query, **filters))

    assert len(found()) == 5
    assert found(when="yesterday") == found("prices yesterday") == ["price for Bob"]
    assert found("What did we talk about yesterday?") == found("", when="yesterday") == ["price for Bob"]
    assert found(until="yesterday") == ["old price", "price for Bob"]
    assert found(since="today") == ["Check price", "copied price", "known price"]
    assert found(project="shop") == ["known price", "old price"]
    assert found(person="bob") == found(kind="utterance") == ["old price", "price for Bob"]
    assert found(person="Robert", project="shop") == ["old price"]
    assert found(kind="clipboard") == ["copied price"]
    assert found(when="five days ago") == found("five days ago") == found(person="?") == []
    assert [hit.id for hit in core.call("search", query="prices", kind="task")] == [todo.id]
    assert texts(core, "", kind="utterance") == ["price for Bob", "old price"]
    with pytest.raises(UserError, match="ends before it begins"):
        found(since="today", until="last week")


def test_a_day_in_a_query_also_finds_words_that_name_it(core, bare):
    day = f"{now() - timedelta(2):%A}"
    add_line(bare, f"The launch is on {day}.", days_ago=30, talk="old"), add_line(bare, "Launch it.", talk="new")
    assert len(texts(core, f"launch on {day}")) == 2, "nothing is from that day, so the phrase is only words"
    add_line(bare, "The launch went well.", days_ago=2)
    assert sorted(texts(core, f"launch on {day}")) == [f"The launch is on {day}.", "The launch went well."]


@pytest.mark.parametrize("is_app", [True, False])
def test_meaning_finds_what_shares_no_word(core, bare, with_model, is_app, monkeypatch):
    monkeypatch.setattr(vectors, "BLOCK", 2)
    core.options["is_app"] = is_app
    for text in (FERRY, "Tomatoes are red.", "Rain is coming."):
        add_line(bare, text)
    assert texts(core, "ill dog") == []
    add_line(bare, "Good night."), add_line(bare, PUPPY)
    assert texts(core, "ill dog") == [PUPPY]
    assert texts(core, "ill dog", kind="fact") == []
    assert core.call("status").search == "By words and meaning."


def test_one_shared_word_does_not_outrank_the_same_meaning(core, bare, with_model):
    add_line(bare, PUPPY), add_line(bare, "The bus stops at the next corner.", talk="other")
    assert texts(core, "unwell dog, next veterinarian visit")[0] == PUPPY


def test_deleted_and_changed_words_are_not_found_even_before_anyone_is_told(core, bare, with_model):
    first, second = add_line(bare, PUPPY), add_line(bare, PUPPY)
    assert texts(core, "sick dog") == [PUPPY, PUPPY]
    bare.execute("DELETE FROM observations WHERE id = ?", (first,))
    bare.execute("UPDATE observations SET text = ? WHERE id = ?", (FERRY, second))
    assert (texts(core, "sick dog"), texts(core, "boat trip")) == ([], [FERRY])


def test_search_follows_a_restore(core, bare, with_model):
    add_line(bare, FERRY)
    with closing(sqlite3.connect(":memory:")) as backup:
        bare.backup(backup)
        for _ in range(5):
            add_line(bare, "Tomatoes are red.")
        assert len(texts(core, "vegetable")) == 5
        backup.backup(bare)
    core.runtime.bus.publish(Forgotten())
    add_fact(bare, PUPPY)
    assert (texts(core, "vegetable"), texts(core, "ill dog")) == ([], [PUPPY])


def test_embedding_waits_while_transcription_is_behind(core, bare):
    bus, stop, asked, is_behind = Bus(), threading.Event(), threading.Event(), [True]
    add_line(bare, PUPPY)
    with closing(Database(core.home.database, bus.publish)) as database:
        index = SearchIndex(
            database=database,
            settings=SettingsFile(core.home.settings, {}, bus.publish, FEATURES.settings_schema),
            bus=bus,
            stop=stop,
            is_behind=lambda: asked.set() or is_behind[0],
            is_app=True,
        )
        loop = threading.Thread(target=index.loop, args=(bus.publish, stop))
        loop.start()
        try:
            assert asked.wait(60)
            assert ([hit.text for hit in index.search("puppy", Filters(), 5)], waiting(bare)) == ([PUPPY], 1)
            is_behind[0] = False
            eventually(lambda: waiting(bare) == 0)
        finally:
            stop.set()
            bus.publish(MemoryChanged())
            loop.join()


@pytest.mark.slow
def test_with_no_model_to_be_had_words_still_work_and_the_status_says_so(core, bare, api, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ENDPOINT", api.url)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    del core.environment["AUTOCLAWD_SEARCH__MODEL"]
    add_line(bare, PUPPY)
    assert (texts(core, "puppy"), texts(core, "ill dog")) == ([PUPPY], [])
    status = core.call("status")
    assert "words alone" in status.search and "could not be downloaded" in status.problems["search"]

    core.call("settings_set", key="search.model", value=str(tmp_path))
    assert texts(core, "puppy") == [PUPPY]
    eventually(lambda: "not a whole sentence model" in core.call("status").problems["search"])
    core.call("settings_set", key="search.model", value="none")
    eventually(lambda: "search" not in core.call("status").problems)


def test_the_highest_scores_are_those_of_a_full_sort():
    chance = np.random.default_rng(1)
    for _ in range(200):
        scores = chance.integers(0, chance.choice([1, 3, 60_000]), chance.choice([0, 5, 50, 9000])).astype(np.uint16)
        best = [place for place in np.argsort(scores, kind="stable")[::-1][:10] if scores[place]]
        assert sorted(vectors.highest(scores, 10)) == sorted(best)
