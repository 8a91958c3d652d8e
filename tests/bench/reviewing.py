"""The diff view with 10,000 changed lines beside 100: the window thread's CPU time for each step, painting included."""

import os
import sysconfig
import time
from pathlib import Path

from autoclawd.app.domain.diffs import FileDiff
from autoclawd.app.settings.desktop import Theme
from tests.bench import Row, at_most
from tests.ui.values import change

FEW, MANY = 100, 10_000
# What happens at every frame must not grow with the diff. What happens once must feel immediate.
AT_EVERY_FRAME, MOST_RATIO, IMMEDIATE_MS = ("scroll a page", "move the selection"), 1.5, 100


def diff_of(count):
    """One file of Python's own library, in which every other line is changed."""
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    lines = [line for file in library[:40] for line in file.read_text("utf-8").splitlines()][:count]
    body = "".join(f"-{line}\n+{line}  # new\n" if place % 2 else f" {line}\n" for place, line in enumerate(lines))
    return [FileDiff(change(added=count // 2, removed=count // 2), f"@@ -1,{count} +1,{count} @@\n{body}")]


def measure(count):
    """Milliseconds by step."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from autoclawd.ui.dashboard.review.draft import ReviewDraft
    from autoclawd.ui.dashboard.review.rows import shown_files
    from autoclawd.ui.dashboard.review.view import DiffView
    from tests.bench._dashboard import timed

    def longest_turn():
        """While the last line, which is the furthest from any colour, gets its own."""
        turns = []
        bar.setValue(bar.maximum())
        while any(file.colouring.inks(line) is None for line in file.lines[-3:]) or not turns:
            began = time.thread_time()
            QApplication.processEvents()
            turns.append(1000 * (time.thread_time() - began))
        return max(turns)

    [file], view = shown_files(diff_of(count)), DiffView()
    view.resize(1100, 700)
    view.show()
    view.split(True)
    bar = view.verticalScrollBar()
    times = {
        "show it": timed(lambda _: view.present([file], ReviewDraft())),
        "the longest turn of colouring": longest_turn(),
    }
    times["scroll a page"] = timed(lambda number: bar.setValue(bar.maximum() // (number + 2)))
    times["move the selection"] = timed(lambda _: QTest.keyClick(view, Qt.Key.Key_Down))
    times["resize the window"] = timed(lambda number: view.resize(1000 + 100 * (number % 2), 700))
    view.close()
    return times


def run(data):
    from PySide6.QtWidgets import QApplication

    from autoclawd.ui.glass.theme import wear_theme

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    wear_theme(QApplication.instance() or QApplication([]), lambda: Theme.DARK, has_compositor=False)
    del os.environ["QT_QPA_PLATFORM"]
    few, many = measure(FEW), measure(MANY)
    for step, milliseconds in many.items():
        yield Row(f"{step}, {FEW:,} lines", f"{few[step]:.1f} ms")
        yield at_most(f"{step}, {MANY:,} lines", milliseconds, IMMEDIATE_MS, " ms", 1)
        if step in AT_EVERY_FRAME:
            yield at_most(f"{step}, {MANY:,} lines over {FEW:,}", milliseconds / few[step], MOST_RATIO, "×")
