"""Opening the Timeline with a year stored beside a day, and forgetting in that year. Lines are as in `searching`."""

import json
import time
from statistics import median

from tests.bench import Row, at_most, needed
from tests.bench._app import fresh_product
from tests.bench.searching import CONVERSATION, YEAR, fill

DAY, REPEATS = YEAR // 365 // CONVERSATION * CONVERSATION, 9


def opening(folder):
    """CPU seconds, of all threads, until a new page shows the day and its newest conversation's words."""
    from autoclawd.ui.dashboard.passages import PassageList
    from tests.bench._dashboard import dashboard, wait_for

    with dashboard(folder) as (_, _, window):
        began = time.process_time()
        window.turn_to("Timeline")
        wait_for(window.findChild(PassageList).model().rowCount)
        window.repaint()
        return time.process_time() - began


def seconds_to_forget(product, *request):
    began = time.perf_counter()
    product.json("forget", *request, "--yes")
    return f"{time.perf_counter() - began:.0f} s"


def run(data):
    said = [json.loads(line)["text"] for line in needed(data, "text/ami.jsonl").read_text("utf-8").splitlines()]
    with fresh_product() as day, fresh_product() as year:
        fill(day, said, DAY)
        fill(year, said, YEAR)
        short, long = map(
            median, zip(*[(opening(day.folder), opening(year.folder)) for _ in range(REPEATS)], strict=True)
        )
        yield Row("opening with one day", f"{1000 * short:.0f} ms")
        yield at_most("opening with a year, over one day", long / short, 1.5, "×")
        yield Row("forgetting the last 2 hours of that year", seconds_to_forget(year, "--last", "2h"))
        yield Row("forgetting a word in that year, preview included", seconds_to_forget(year, "--matching", "beagle"))
