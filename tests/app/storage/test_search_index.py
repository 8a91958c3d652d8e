"""Everything here goes through a bare connection, as forgetting does on a backup."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from autoclawd.app.domain.search import folded
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.search_index import EmbeddedPassage, IndexStore, scrub
from autoclawd.app.storage.upgrade import upgrade
from tests.fixtures.rows import add_fact, add_line, add_task

SECRET, TRACE = "Quillomandrix", b"llomandri"


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    upgrade(folder / "empty.db", folder)
    return folder / "empty.db"


@pytest.fixture
def path(empty, tmp_path):
    return shutil.copy(empty, tmp_path / "copy.db")


@pytest.fixture
def bare(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript("PRAGMA synchronous=OFF; PRAGMA secure_delete=ON")
        yield connection


@pytest.fixture
def store(path):
    with closing(Database(path, lambda _: None)) as database:
        store = IndexStore(database)
        store.adopt("model")
        yield store


def embedded(store):
    with store.read() as reader:
        waiting = reader.pending(100)
        return waiting, [
            EmbeddedPassage(entry, each.text, b"s", b"v") for entry, each in reader.passages(waiting).items()
        ]


def counts(bare):
    return [
        bare.execute(f"SELECT count(*) FROM search_{name}").fetchone()[0] for name in ("words", "vectors", "pending")
    ]


def has_trace(bare, path):
    bare.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return TRACE in path.read_bytes().lower()


@pytest.mark.parametrize(
    ("add", "change", "left"),
    [
        (lambda db: add_line(db, SECRET), "DELETE FROM observations", 0),
        (lambda db: add_line(db, SECRET), "UPDATE observations SET text = 'other', raw = ''", 1),
        (lambda db: add_line(db, SECRET), "UPDATE observations SET text = '', raw = ''", 0),
        (lambda db: add_line(db, "Hello", speaker=SECRET), "UPDATE observations SET speaker = NULL", 1),
        (lambda db: add_line(db, SECRET), "PRAGMA foreign_keys=ON; DELETE FROM conversations", 0),
        (lambda db: add_fact(db, SECRET), "DELETE FROM facts", 0),
        (lambda db: add_fact(db, SECRET, aliases='["Q"]'), "UPDATE facts SET text = ''", 0),
        (lambda db: add_fact(db, "Q", aliases=f'["{SECRET}"]'), "UPDATE facts SET aliases = '[]'", 1),
        (lambda db: add_task(db, SECRET), "DELETE FROM tasks", 0),
        (lambda db: add_task(db, "Call", details=SECRET), "UPDATE tasks SET details = ''", 1),
    ],
)
def test_an_entry_and_its_vector_go_with_their_words(bare, path, store, add, change, left):
    add(bare)
    store.put("model", *embedded(store))
    assert counts(bare) == [1, 1, 0]
    assert bare.execute("SELECT count(*) FROM search_words(?)", (SECRET,)).fetchone() == (1,)

    bare.executescript(change)
    assert counts(bare) == [left, 0, left]
    assert has_trace(bare, path)
    scrub(bare)
    assert not has_trace(bare, path)


@pytest.mark.parametrize("seed", range(6))
def test_scrubbing_leaves_no_byte_whatever_shape_the_index_has(bare, path, seed):
    chance = random.Random(seed)
    for _ in range(4):
        bare.execute("BEGIN")
        for _ in range(chance.choice([0, 1, 5, 300])):
            add_line(bare, " ".join(f"q{chance.getrandbits(16):x}" for _ in range(20)))
        for number in range(chance.choice([1, 40])):
            add_line(bare, f"the {SECRET}{number} contract")
        if chance.random() < 0.5:
            bare.execute("COMMIT")
        bare.execute("DELETE FROM observations WHERE text LIKE '%contract'")
        scrub(bare)
        bare.commit()
        assert not has_trace(bare, path)
    bare.execute("INSERT INTO search_words(search_words) VALUES ('integrity-check')")
    assert counts(bare)[0] == bare.execute("SELECT count(*) FROM observations").fetchone()[0]


def test_a_change_that_leaves_the_words_keeps_the_vector(bare, store):
    add_line(bare, "Hello")
    store.put("model", *embedded(store))
    bare.execute("UPDATE observations SET text = text, stage = 'cleaned'")
    assert counts(bare) == [1, 1, 0]


def test_words_that_change_or_go_while_they_are_embedded_get_no_vector(bare, store):
    ids = [add_line(bare, text) for text in ("changed", "deleted", "kept")]
    work = embedded(store)
    bare.executescript(
        f"UPDATE observations SET text = 'new' WHERE id = {ids[0]}; DELETE FROM observations WHERE id = 2"
    )
    store.put("model", *work)
    with store.read() as reader:
        assert (list(reader.vectors(ids)), reader.pending(9)) == ([ids[2]], [ids[0]])


def test_another_model_starts_afresh(bare, store):
    add_line(bare, "Hello")
    store.put("model", *(work := embedded(store)))
    store.adopt("other")
    store.put("model", *work)
    assert counts(bare) == [1, 0, 1]


def test_the_triggers_fold_text_as_queries_are_folded(bare):
    chance = random.Random(1)
    for _ in range(200):
        points = (chance.randrange(1, chance.choice([0x80, 0x500, 0x3000, 0xD000])) for _ in range(30))
        text = "".join(map(chr, points)) + chance.choice(["", "❤\ufe0f", "ßøŁ", "🎉"])
        stored = bare.execute("SELECT text FROM search_words WHERE rowid = ?", (add_line(bare, text),)).fetchone()
        assert stored == (folded(text),)
