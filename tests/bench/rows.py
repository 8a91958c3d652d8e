"""200 rows of a CSV file through a form of Django's admin, with the app killed once on the way, and read back.

The time of 200 single replays is worked out from a sample, taken before, between and after the batch's two parts.
"""

import itertools
import random
import time
from collections import Counter
from statistics import mean

from tests.bench import Row, Skipped, at_most
from tests.bench._app import fresh_product
from tests.bench._real_apps import chores, servers
from tests.bench._real_apps.chore import click, fill
from tests.bench._real_apps.teacher import Teacher
from tests.fixtures.core import Core

ROWS, SINGLES_AT_A_TIME = 200, 7
SUPPLIERS = "/admin/__main__/supplier/"
FORM = fill("#id_name", "{name}") + fill("#id_city", "{city}") + click("[name=_save]")


def teach(product, site):
    core = Core(product.folder, product.api)
    try:
        teacher = Teacher(core, site + servers.DJANGO.home)
        teacher.does(chores.SIGN_INS[servers.DJANGO], {})
        teacher.teaches("Add", f"{site}{SUPPLIERS}add/", FORM, {"name": "Oak Mills", "city": "Kendal"})
        teacher.opens(site + SUPPLIERS)
        teacher.call("teach")
        teacher.call("point", kind="table", **teacher.place_of("#result_list tbody td"))
        teacher.saves("List")
    finally:
        core.stop()


def singles(product, numbers):
    """The seconds of each, after one that starts the browser."""
    seconds = []
    for number in itertools.islice(numbers, SINGLES_AT_A_TIME + 1):
        began = time.monotonic()
        replay = product.act("routines_replay", id="Add", inputs={"name": f"Single {number}"}, wait=True)
        assert replay["status"] == "succeeded", replay["reason"]
        seconds.append(time.monotonic() - began)
    return seconds[1:]


def followed(product, id, rows=ROWS + 1):
    """Until it has ended, or has done so many rows."""
    while (batch := product.act("batches_show", id=id))["status"] == "running" and batch["counts"].get(
        "done", 0
    ) < rows:
        time.sleep(0.5)
    return batch


def run(data):
    if data is None:
        raise Skipped("it needs --data DIR, in which it installs Django")
    servers.install(packages := data / "real_apps")
    wanted = {f"Zulieferer {number:03}, Söhne": f"Köln {number}" for number in range(ROWS)}
    numbers = itertools.count()
    with fresh_product() as product, servers.served(servers.DJANGO, packages, product.folder) as site:
        product.environment["AUTOCLAWD_SEARCH__MODEL"] = "none"
        file = product.folder / "suppliers.csv"
        file.write_bytes("".join(f"{a};{b}\r\n" for a, b in [("Name", "City"), *wanted.items()]).encode("cp1252"))
        teach(product, site)

        def stored():
            return [(each["name"], each.get("city")) for each in servers.DJANGO.records(product.folder, None)]

        with product.running() as app:
            sample = singles(product, numbers)
            began = time.monotonic()
            id = product.act("routines_each", id="Add", file=file, start=True)["id"]
            followed(product, id, ROWS // 2)
            time.sleep(random.uniform(0, mean(sample)))
            app.kill()
            seconds = time.monotonic() - began
        with product.running():
            sample += singles(product, numbers)
            began = time.monotonic()
            # As the owner would, it looks in the site for a row that may have been submitted.
            uncertain = product.act("batches_rows", id=id, status="uncertain")
            absent = [row["number"] for row in uncertain if row["inputs"]["name"] not in dict(stored())]
            present = [row["number"] for row in uncertain if row["number"] not in absent]
            product.act("batches_start", id=id, repeat=absent, skip=present)
            batch = followed(product, id)
            seconds += time.monotonic() - began
            sample += singles(product, numbers)
            table = product.act("routines_replay", id="List", wait=True)["outputs"]["table"]
        counts = Counter(stored())
        # A name is unique there, so a row that was sent twice would be refused, and show only in the log.
        sent = (product.folder / "log.txt").read_text().count(f"POST {SUPPLIERS}add/") - next(numbers) - 1
    once = sum(counts[each] == 1 for each in wanted.items())
    read = len(set(map(tuple, table["rows"])) & wanted.items())
    yield Row("rows stored once", f"{once} of {ROWS}", "all", once == ROWS and batch["status"] == "done")
    yield Row("forms sent", sent, str(ROWS), sent == ROWS)
    yield Row("rows that the kill left uncertain", len(uncertain))
    yield Row(f"the batch, and the mean of {len(sample)} single replays", f"{seconds:.0f} s, {mean(sample):.2f} s")
    yield at_most(f"the batch over {ROWS} times that mean", seconds / (ROWS * mean(sample)), 1.2, "×")
    yield Row("rows read back through the list's pages", f"{read} of {ROWS}", "all", read == ROWS)
