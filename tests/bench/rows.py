"""A CSV file through a form, with the app killed once on the way: 200 rows on a plain page, 10 in Django's admin.

The time of as many single replays is worked out from a sample, taken before, between and after the batch's two parts.
"""

import itertools
import random
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from statistics import mean

from tests.bench import Row, Skipped, at_most
from tests.bench._app import fresh_product
from tests.bench._real_apps import chores, servers
from tests.bench._real_apps.chore import click, fill
from tests.bench._real_apps.teacher import Teacher
from tests.fixtures.core import Core
from tests.fixtures.web import Site

SUPPLIERS = "/admin/__main__/supplier/"
STEPS = fill("#id_name", "{name}") + fill("#id_city", "{city}") + click("[name=_save]")
TAUGHT = {"name": "Oak Mills", "city": "Kendal"}
PLAIN = """<form method=post action=/saved><label>Name <input id=id_name name=name></label>
<label>City <input id=id_city name=city></label><button name=_save>Save</button></form>"""
# Enough for Django's list to have three pages.
EARLIER_SUPPLIERS = 230


@dataclass(frozen=True)
class Form:
    """`stored` gives the site's names and cities, and `sent` how often the form has reached it."""

    name: str
    rows: int
    singles_at_a_time: int
    stored: Callable
    sent: Callable


def teach(product, url, lesson):
    core = Core(product.folder, product.api)
    try:
        lesson(Teacher(core, url))
    finally:
        core.stop()


def singles(product, form, numbers):
    """The seconds of each, after one that may have to start the browser."""
    seconds = []
    for number in itertools.islice(numbers, form.singles_at_a_time + 1):
        began = time.monotonic()
        inputs = {"name": f"Einzelner {number:03}, Söhne", "city": f"Bonn {number}"}
        replay = product.act("routines_replay", id="Add", inputs=inputs, wait=True)
        assert replay["status"] == "succeeded", replay["reason"]
        seconds.append(time.monotonic() - began)
    return seconds[1:]


def followed(product, id, rows):
    """Until it has ended, or has done more than so many rows."""
    while True:
        batch = product.act("batches_show", id=id)
        if batch["status"] != "running" or batch["counts"].get("done", 0) > rows:
            return batch
        time.sleep(0.5)


def resume(product, id, form):
    """As the owner would, it looks in the site for a row that may have been submitted. Gives how many there were."""
    uncertain = product.act("batches_rows", id=id, status="uncertain")
    absent = [row["number"] for row in uncertain if row["inputs"]["name"] not in dict(form.stored())]
    product.act(
        "batches_start", id=id, repeat=absent, skip=[row["number"] for row in uncertain if row["number"] not in absent]
    )
    return len(uncertain)


def killed_once(product, form):
    wanted = {f"Lieferant {number:03}, Söhne": f"Köln {number}" for number in range(form.rows)}
    file = product.folder / "suppliers.csv"
    file.write_bytes("".join(f"{a};{b}\r\n" for a, b in [("Name", "City"), *wanted.items()]).encode("cp1252"))
    numbers = itertools.count()
    sent_before = form.sent()
    with product.running() as app:
        sample = singles(product, form, numbers)
        began = time.monotonic()
        id = product.act("routines_each", id="Add", file=file, start=True)["id"]
        followed(product, id, form.rows // 2)
        time.sleep(random.uniform(0, mean(sample)))
        app.kill()
        seconds = time.monotonic() - began
    with product.running():
        sample += singles(product, form, numbers)
        began = time.monotonic()
        uncertain = resume(product, id, form)
        batch = followed(product, id, form.rows)
        seconds += time.monotonic() - began
        sample += singles(product, form, numbers)
    counts = Counter(form.stored())
    once = sum(counts[each] == 1 for each in wanted.items())
    sent = form.sent() - sent_before - next(numbers)
    yield Row(
        f"{form.name}: rows stored once",
        f"{once} of {form.rows}",
        "all",
        once == form.rows and batch["status"] == "done",
    )
    yield Row("forms sent", sent, str(form.rows), sent == form.rows)
    yield Row("rows that the kill left uncertain", uncertain)
    yield Row(f"the batch, and the mean of {len(sample)} single replays", f"{seconds:.0f} s, {mean(sample):.2f} s")
    yield at_most(f"the batch over {form.rows} times that mean", seconds / (form.rows * mean(sample)), 1.2, "×")


def on_a_plain_page():
    def stored():
        return [tuple(field.partition("=")[2] for field in body.split("&")[:2]) for body in site.heard]

    with fresh_product() as product, Site({"/": PLAIN, "/saved": "Thank you."}) as site:
        product.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
        teach(product, site.url, lambda teacher: teacher.teaches("Add", f"{site.url}/", STEPS, TAUGHT))
        yield from killed_once(product, Form("a plain form", 200, 7, stored, lambda: len(site.heard)))


def in_django(packages):
    def lesson(teacher):
        teacher.does(chores.SIGN_INS[servers.DJANGO], {})
        teacher.teaches("Add", f"{site}{SUPPLIERS}add/", STEPS, TAUGHT)
        teacher.opens(site + SUPPLIERS)
        teacher.call("teach")
        teacher.call("point", kind="table", **teacher.place_of("#result_list tbody td >> nth=1"))
        teacher.saves("List")

    def stored():
        return list(database.execute("SELECT name, city FROM __main___supplier"))

    def sent():
        """A name is unique there, so a row that was sent twice would be refused, and show only in the log."""
        return (product.folder / "log.txt").read_text().count(f"POST {SUPPLIERS}add/")

    with (
        fresh_product() as product,
        servers.served(servers.DJANGO, packages, product.folder) as site,
        closing(sqlite3.connect(product.folder / servers.DATABASE, isolation_level=None)) as database,
    ):
        product.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
        teach(product, site + servers.DJANGO.home, lesson)
        yield from killed_once(product, Form("Django's admin", 10, 1, stored, sent))
        earlier = [(f"Earlier {number}", "Leeds") for number in range(EARLIER_SUPPLIERS)]
        database.executemany("INSERT INTO __main___supplier (name, city) VALUES (?, ?)", earlier)
        rows = product.json("routines", "replay", "List")["outputs"]["table"]["rows"]
        is_whole = sorted(map(tuple, rows)) == sorted(stored())
        yield Row("rows read back through the list's pages", f"{len(rows)} of {len(stored())}", "all", is_whole)


def run(data):
    yield from on_a_plain_page()
    if data is None:
        raise Skipped("Django's admin needs --data DIR, in which it is installed")
    servers.install(packages := data / "real_apps")
    yield from in_django(packages)
