"""Tasks found in held-out meetings and reminders, and in desk talk, by the whole pipeline with no language model."""

import html
import importlib.util
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from autoclawd.app.pipeline.spotting import POSSIBLE, SHOWN, Spotter
from tests.bench import at_least, at_most, needed
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core

APART_SECONDS, LINES_A_DAY = 600, 144
FLOORS = (0.7, 0.6, 0.55, SHOWN, 0.45, 0.4, 0.35, 0.3, POSSIBLE, 0.2)


@dataclass(frozen=True)
class Found:
    """A task, with the labelled rows that it cites."""

    status: str
    mode: str
    rows: list[dict]

    @property
    def is_false(self):
        return not any(row["task"] for row in self.rows)

    @property
    def is_shown(self):
        return self.status not in ("possible", "withdrawn", "cancelled")


def training_corpus():
    """The training command's own line between what it learns from and what is held out."""
    spec = importlib.util.spec_from_file_location("corpus", Path(__file__).parents[2] / "packaging/detector/corpus.py")
    sys.modules["corpus"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def stamp(seconds):
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


def cue(row):
    voice = f"<v {row['spk']}>" if "spk" in row else ""
    return f"{stamp(row['t0'])} --> {stamp(max(row['t1'], row['t0'] + 0.1))}\n{voice}{html.escape(row['text'], False)}"


def heard(rows, api):
    """The tasks that a fresh home, with one project, finds in a transcript of these rows."""
    with tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder:
        core, file = Core(Path(folder), api), Path(folder) / "talk.vtt"
        core.options = {"is_app": False}
        file.write_text("\n\n".join(["WEBVTT", *map(cue, rows)]))
        try:
            core.add_project()
            result = core.call("hear", files=[file])
        finally:
            core.stop()
    cited = {each.id: row for each, row in zip(result.utterances, rows, strict=True)}
    return [
        Found(task.status, task.mode, [cited[id] for id in {quote.observation for quote in task.quotes}])
        for task in result.tasks
    ]


def heard_apart(rows, api):
    timed = [
        row | {"t0": (at := n % LINES_A_DAY * APART_SECONDS), "t1": at + 5, "number": n} for n, row in enumerate(rows)
    ]
    return [task for n in range(0, len(rows), LINES_A_DAY) for task in heard(timed[n : n + LINES_A_DAY], api)]


def action_items(rows):
    return {(row["conv"], item) for row in rows for item in row.get("items", [])}


def share_and_rate(tasks, meetings):
    found = action_items(row for task in tasks for row in task.rows)
    every = action_items(row for meeting in meetings for row in meeting.rows)
    return len(found) / len(every), sum(task.is_false for task in tasks) / sum(each.hours for each in meetings)


def lone_figures(name, rows, tasks, precision, recall):
    flagged = {row["number"]: row["task"] for task in tasks if task.is_shown for row in task.rows}
    yield at_least(f"{name}: precision", sum(flagged.values()) / max(len(flagged), 1), precision)
    yield at_least(f"{name}: recall", sum(flagged.values()) / sum(row["task"] for row in rows), recall)


def curve(meetings):
    """The detector alone, before the pipeline joins twins and applies corrections."""

    def spotted(turns_of):
        return [
            (spot.confidence, Found("", "", [row for turn in spot.turns for row in meeting.sources[turn]]))
            for meeting in meetings
            for spot in Spotter().spots(turns_of(meeting), min(FLOORS))
        ]

    def point(spots, floor):
        return "{:.0%} at {:.2f}".format(*share_and_rate([task for sure, task in spots if sure >= floor], meetings))

    began = time.process_time()
    named = spotted(lambda meeting: meeting.turns)
    seconds = (time.process_time() - began) / sum(meeting.hours for meeting in meetings)
    unnamed = spotted(lambda meeting: [replace(turn, speaker=None) for turn in meeting.turns])
    for floor in FLOORS:
        yield f"Curve from {floor:.2f}: items found, at false tasks an hour", point(named, floor), ""
    for floor in (SHOWN, POSSIBLE):
        yield f"The same from {floor:.2f}, with no speakers known", point(unnamed, floor), ""
    yield "The detector's CPU time for an hour of meeting", f"{seconds:.1f} s", ""


def run(data):
    folder, corpus = needed(data, "text/ami.jsonl").parent, training_corpus()
    meetings = corpus.meetings(folder, held_out=True)
    reminders, desk = corpus.reminders(folder, held_out=True), corpus.rows(folder, "desk")
    with AnthropicApi() as api:
        in_meetings = [task for meeting in meetings for task in heard(meeting.rows, api)]
        in_reminders, at_desk = heard_apart(reminders, api), heard_apart(desk, api)
    shown = [task for task in in_meetings if task.is_shown]
    kept = shown + [task for task in in_meetings if task.status == "possible"]
    yield "Held-out action items", len(action_items(row for each in meetings for row in each.rows)), ""
    yield "Held-out hours", f"{sum(each.hours for each in meetings):.1f}", ""
    for name, tasks, least, most in (("Shown", shown, 0.3, 1), ("With possible", kept, 0.75, 40)):
        share, rate = share_and_rate(tasks, meetings)
        yield at_least(f"{name}: share of action items", share, least)
        yield at_most(f"{name}: false tasks an hour", rate, most)
    yield from lone_figures(f"{len(reminders)} held-out reminders", reminders, in_reminders, 0.95, 0.8)
    yield from lone_figures(f"{len(desk)} lines of desk talk", desk, at_desk, 0.9, 0.7)
    unwanted = in_meetings + [task for task in in_reminders + at_desk if task.is_false]
    yield at_most("Runs from meetings or false tasks", sum(task.mode == "auto" for task in unwanted), 0, digits=0)
    cited = statistics.fmean(len(task.rows) for task in in_meetings + in_reminders + at_desk)
    yield at_most("Lines of evidence a task", cited, 3)
    yield from curve(meetings)
