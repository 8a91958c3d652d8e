"""Search: time and memory with a year stored, taken as a million observations, and the time from heard to found.

Each line is two random utterances of the AMI meetings, so words are as frequent as in real talk, and one line in five
gets a rare made-up word, since AMI's vocabulary is small for a year. The vectors are random: embedding a million lines
would take hours, and the work of a search does not depend on their values. Queries are embedded by the real model.
They are the meetings' written decisions and actions, whole or cut to two words, and go through the local server.
"""

import json
import random
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from statistics import median, quantiles

import psutil

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.memory.search.terms import telling
from autoclawd.app.storage.search_index import scrub
from tests.bench import Row, at_most, needed
from tests.bench._app import fresh_product
from tests.fixtures.environment import eventually

YEAR, CONVERSATION, QUERIES, DIMENSIONS = 1_000_000, 200, 200, 384
PEOPLE = ["Ada", "Bram", "Chen", "Dara", "Emeka", "Farah", None, None]
FILTERS = [
    {"when": "last week"},
    {"when": "the last 6 months"},
    {"person": "Ada"},
    {"project": "shop"},
    {"kind": "utterance"},
]


def _rows(data, name):
    return [json.loads(line) for line in needed(data, f"text/{name}.jsonl").read_text("utf-8").splitlines()]


def _moment(line, count):
    return f"{datetime.now(UTC) - timedelta(365) * (count - line) / YEAR:%Y-%m-%d %H:%M:%S.%f}"


def fill(product, said, count):
    """By plain SQL, so the real triggers build the index. A tenth of the conversations belong to one project."""
    (product.folder / "shop").mkdir(exist_ok=True)
    project, chance = product.json("projects", "add", product.folder / "shop")["id"], random.Random(1)

    def line(number):
        rare = f" zq{int(chance.paretovariate(0.2)):x}" if number % 5 == 0 else ""
        text = f"{chance.choice(said)} {chance.choice(said)}{rare}"
        return _moment(number, count), chance.choice(PEOPLE), text, str(number // CONVERSATION)

    with closing(sqlite3.connect(product.home.database)) as database, database:
        database.executescript("PRAGMA cache_size=-1000000; PRAGMA synchronous=OFF; PRAGMA temp_store=MEMORY")
        database.executemany(
            "INSERT INTO conversations(id, thread, source, started_at, ended_at, lines, title, summary, project_id, "
            f"read_by) VALUES (?1, 'live', 'microphone', ?2, ?2, {CONVERSATION}, '', '', ?3, 'model')",
            [
                (str(each), _moment(each * CONVERSATION, count), None if each % 10 else project)
                for each in range(count // CONVERSATION)
            ],
        )
        database.execute("CREATE TEMP TABLE lines(at, speaker, text, talk)")
        database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?)", map(line, range(count)))
        database.execute(
            "INSERT INTO observations(kind, origin, source, session, purpose, at, speaker, raw, text, stage, "
            "has_audio, conversation_id) SELECT 'utterance', 'overheard', 'microphone', talk, 'transcribe', at, "
            "speaker, text, text, 'analysed', 0, talk FROM lines"
        )
        database.execute(
            "INSERT INTO search_vectors(entry, signs, vector) "
            f"SELECT entry, randomblob({DIMENSIONS // 8}), randomblob({DIMENSIONS}) FROM search_pending"
        )
        database.execute("DELETE FROM search_pending")
        model = FEATURES.settings_schema.declarations["search.model"].field.default
        database.execute("INSERT INTO flags VALUES ('search model', ?)", (model,))


def _timed(call, *arguments, **named):
    began = time.perf_counter()
    call(*arguments, **named)
    return time.perf_counter() - began


def _heard_to_found(product, number):
    """By a query that shares no word with the line, so only its vector can find it."""
    began = time.perf_counter()
    [heard] = product.act("say", text=f"My puppy was sick, so we saw the vet {number} times.")["utterances"]
    eventually(lambda: heard["id"] in [hit["id"] for hit in product.act("search", query="unwell canine veterinarian")])
    return time.perf_counter() - began


def measure(product, queries):
    """Milliseconds for plain queries and for each filter, the most megabytes held, and seconds from heard to found."""
    with product.running() as app:
        product.act("search", query="warming up")
        process, megabytes, times = psutil.Process(app.pid), 0, []
        for filters in ({}, *FILTERS):
            times.append([])
            for query in queries[: QUERIES // 4] if filters else queries:
                times[-1].append(1000 * _timed(product.act, "search", query=query, **filters))
                megabytes = max(megabytes, process.memory_info().rss / 1e6)
        return times, megabytes, max(_heard_to_found(product, number) for number in range(2, 7))


def queries_of(data):
    written = [text for each in _rows(data, "ami.meetings") for text in each["actions"] + each["decisions"]]
    chosen = random.Random(1).sample([text for text in written if len(telling(text)) > 2], QUERIES)
    return [text if place % 2 else " ".join(telling(text)[-2:]) for place, text in enumerate(chosen)]


def run(data):
    said, queries = [row["text"] for row in _rows(data, "ami")], queries_of(data)
    with fresh_product() as product:
        fill(product, said, CONVERSATION)
        (few, *_), empty, _ = measure(product, queries)
    yield Row("p95 with one conversation", f"{quantiles(few, n=20)[-1]:.0f} ms")
    with fresh_product() as product:
        fill(product, said, YEAR)
        (plain, *filtered), full, lag = measure(product, queries)
        yield Row("median with a million observations", f"{median(plain):.0f} ms")
        yield at_most("p95 with a million observations", quantiles(plain, n=20)[-1], 200, " ms", 0)
        for filters, times in zip(FILTERS, filtered, strict=True):
            yield at_most(f"the same with {json.dumps(filters)}", quantiles(times, n=20)[-1], 200, " ms", 0)
        yield at_most(f"memory beyond the {empty:.0f} MB with one conversation", full - empty, 100, " MB", 0)
        yield at_most("from typed to found by meaning, the slowest of 5", lag, 2, " s")
        yield Row("the command, with no app running", f"{_timed(product.json, 'search', queries[0]):.1f} s")
        yield Row("the database", f"{product.home.database.stat().st_size / 1e6:.0f} MB")
        with closing(sqlite3.connect(product.home.database, isolation_level=None)) as database:
            yield Row("clearing deleted words from the index", f"{_timed(scrub, database):.1f} s")
