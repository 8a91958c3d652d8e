"""Reading the screen, beside a stock RapidOCR call on each frame."""

import json
import random
import re
import statistics
import time
from collections import Counter
from pathlib import Path

import psutil

from tests.bench import Row, at_least, at_most, needed
from tests.bench._app import at_a_desktop, children_cpu, fresh_product
from tests.bench.quiet_room import cpu_seconds
from tests.fixtures.browser import Browser
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index
from tests.fixtures.painted import page
from tests.fixtures.user import TOAST

SIZE, STILL_SECONDS, PAGES, TOASTS = (1920, 1080), 30, 8, 5
TYPED = "Thank you for the figures, which I shall pass on to the board before its meeting"


def recall(wanted, text):
    expected, read = (Counter(re.findall("[A-Za-z0-9]+", words)) for words in (wanted, text))
    return 100 * (expected & read).total() / expected.total()


def prose(count, seed):
    words, chance = re.findall("[a-z]+", Path("docs/developers/architecture.md").read_text()), random.Random(seed)
    return [" ".join(chance.choices(words, k=18)) for _ in range(count)]


def stock_cpu(frame):
    from rapidocr_onnxruntime import RapidOCR

    engine = RapidOCR(intra_op_num_threads=1, inter_op_num_threads=1)
    engine(page(["Warming up"]))
    began = time.process_time()
    engine(frame)
    return time.process_time() - began


def look(frames):
    """The last frame's text, and the CPU of the whole command for each frame."""
    with fresh_product() as product:
        files = [product.folder / f"{number}.png" for number in range(len(frames))]
        for frame, file in zip(frames, files, strict=True):
            frame.save(file)
        before = children_cpu()
        return product.json("look", *files)[-1]["text"], (children_cpu() - before) / len(frames)


def family(app):
    return [psutil.Process(app.pid), *psutil.Process(app.pid).children(recursive=True)]


def share_of_a_core(app):
    began, before = time.monotonic(), cpu_seconds(family(app))
    time.sleep(STILL_SECONDS)
    return 100 * (cpu_seconds(family(app)) - before) / (time.monotonic() - began)


def in_a_browser(stock):
    with at_a_desktop() as user, Browser(user.display, size=(1200, 860)) as browser:
        product = user.product
        triggers = ({"urlPatterns": [], "ocrPatterns": [f"Parcel {n}", f"Depot {n}"]} for n in range(TOASTS))
        write_index(product.home.path, *(record(f"parcel-{n}", triggers=each) for n, each in enumerate(triggers)))
        product.json("settings", "set", "offers.gap_seconds", "0")
        browser.show("Welcome", title="Start")
        with product.running(desktop=True) as app:
            time.sleep(10)
            off = share_of_a_core(app)
            product.act("screen_on")
            eventually(lambda: product.act("screen_view"))
            [reader] = [each for each in family(app) if "autoclawd.app.screen.reader_process" in each.cmdline()]
            before = cpu_seconds([reader])
            for number in range(PAGES):
                lines = prose(36, number)
                browser.show("".join(f"<div>{line}</div>" for line in lines), title=f"Page {number}")
                time.sleep(3)
                assert lines[20] in product.act("screen_view")["text"]
            cost = (cpu_seconds([reader]) - before) / PAGES
            yield at_least("A browser page, through accessibility: less CPU by", stock / cost, 50, "×", 1)
            time.sleep(15)
            yield at_most("A still screen: share of one core, added", share_of_a_core(app) - off, 1, "%")
            yield Row("The whole app with the screen off: share of one core", f"{off:.2f}%")
            yield Row("The reader's memory, before any OCR", f"{reader.memory_info().rss / 1e6:.0f} MB")
            waits = []
            for number in range(TOASTS):
                # A page that has been still, and changes by itself under the same title, is the slowest case.
                user.display.xdotool("mousemove", 600 + number, 800)
                time.sleep(12 + number / TOASTS)
                began = time.monotonic()
                browser.run(f"document.body.innerText = 'Parcel {number} is at Depot {number}'")
                eventually(lambda: user.display.window(TOAST))
                waits.append(time.monotonic() - began)
                eventually(lambda: not user.display.window(TOAST))
            yield at_most("A trigger to its toast, median", statistics.median(waits), 2, " s")
            yield at_most(f"A trigger to its toast, slowest of {TOASTS}", max(waits), 2, " s")


def run(data):
    lines = prose(80, 0)
    stock = stock_cpu(page(lines, SIZE))
    yield Row("A stock call on a frame: CPU", f"{stock:.1f} s")
    text, cost = look([page([*lines[:20], TYPED[: 2 * n + 2], *lines[20:34]], SIZE) for n in range(40)])
    yield at_least("Typing, 40 frames: less CPU by", stock / cost, 30, "×", 1)
    yield Row("Words read from its last frame", f"{recall(' '.join([TYPED, *lines[:34]]), text):.1f}%")
    text, cost = look([page(lines, SIZE, scrolled=95 * n) for n in range(12)])
    yield at_least("Scrolling, 12 frames: less CPU by", stock / cost, 6, "×", 1)
    yield Row("Words read from its last frame", f"{recall(' '.join(lines[35:70]), text):.1f}%")
    yield from in_a_browser(stock)
    with fresh_product() as product:
        for file in sorted(needed(data, "screens").glob("*.png")):
            wanted = " ".join(json.loads(file.with_suffix(".json").read_text()))
            yield at_least(
                f"Words read from {file.name}", recall(wanted, product.json("look", file)[0]["text"]), 98, "%", 1
            )
