"""Web apps, routines, replays and batches, for people to read."""

import sys
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

from autoclawd.app.domain.text import inert
from autoclawd.app.features.webapps.actions.batches import batches_export
from autoclawd.app.features.webapps.values.batches import Batch, BatchRow, BatchStatus
from autoclawd.app.features.webapps.values.outputs import OutputPart, ReplayOutput
from autoclawd.app.features.webapps.values.routines import Replay, Routine, RoutineDraft, RoutineStep
from autoclawd.app.features.webapps.values.webapps import PageReading, WebApp
from autoclawd.ui.cli.printing import Json, line, minute, records, table


def _apps(apps: list[Json]) -> None:
    rows = [each | {"state": each["problem"] or each["use"] or each["state"]} for each in apps]
    records(rows, "id", "name", "url", "state")


def _routines(routines: list[Json]) -> None:
    def row(each: Json) -> Json:
        return {
            "id": each["id"],
            "name": each["name"],
            "steps": len(each["steps"]),
            "inputs": ", ".join(each["inputs"]),
            "granted": "yes" if each["is_granted"] else "",
            "signs in": "yes" if each["is_sign_in"] else "",
            "last": each["last_replay"] and each["last_replay"]["status"],
        }

    records(list(map(row, routines)))


def _steps(recorded: Json) -> None:
    steps = TypeAdapter(list[RoutineStep]).validate_python(recorded["steps"])
    rows = [("0", f"Open {recorded['url']}")]
    for number, step in enumerate(steps, 1):
        rows += [(str(number), str(step)), *(("", f"Read {{{each.name}}}: {each}") for each in step.reads)]
    table(rows)


def _routine(routine: Json) -> None:
    _routines([routine])
    line("")
    _steps(routine)


def _replays(replays: list[Json]) -> None:
    rows = [each | {"at": each["at"][:16].replace("T", " ")} for each in replays]
    records(rows, "id", "at", "routine", "origin", "status", "reason")


def show_outputs(outputs: Json) -> None:
    if outputs:
        line("")
        table(
            (name, str(output))
            for name, output in TypeAdapter(dict[str, ReplayOutput]).validate_python(outputs).items()
        )


def _replay(replay: Json) -> None:
    _replays([replay])
    show_outputs(replay["outputs"])


def _as_it_is(text: str) -> None:
    """For a pipe or a file, in UTF-8 whatever the system prefers. A terminal gets no control characters."""
    sys.stdout.flush()
    sys.stdout.buffer.write((inert(text) if sys.stdout.isatty() else text).encode())


def _part(part: Json) -> None:
    _as_it_is(part["text"] if part["text"].endswith("\n") or part["next_offset"] else f"{part['text']}\n")
    if part["next_offset"]:
        print(f"\nFor the rest, add --offset {part['next_offset']}, or use: autoclawd replays save", file=sys.stderr)


def _batch_rows(rows: list[Json]) -> None:
    def named(values: Json) -> str:
        return "  ".join(f"{name}={value}" for name, value in values.items())

    shown = [
        {
            "row": row["number"],
            "status": row["status"],
            "inputs": named(row["inputs"]),
            "result": row["reason"] or named(row["outputs"]),
        }
        for row in rows
    ]
    records(shown)


def _batch(found: Json) -> None:
    batch = TypeAdapter(Batch).validate_python(found)
    line(f"{batch.name}, for each row of {batch.source}: {batch.status} ({batch.id})", "bold")
    for each in (batch.summary, *batch.notes):
        line(each)
    if batch.first_rows:
        line("")
        _batch_rows(found["first_rows"])
        line(f"All rows: autoclawd batches rows {batch.id}", "dim")
    if batch.status is BatchStatus.READY:
        line(f"Nothing has been done yet. To start: autoclawd batches start {batch.id}")


def _batches(found: list[Json]) -> None:
    summaries = (each.summary for each in TypeAdapter(list[Batch]).validate_python(found))
    rows = [
        each | {"at": minute(each["created_at"]), "rows": summary}
        for each, summary in zip(found, summaries, strict=True)
    ]
    records(rows, "id", "at", "name", "source", "status", "rows")


def _sight(sight: Json) -> None:
    line(sight["address"], "bold")
    for each in [sight["question"]["message"] or "It asks for a file."] if sight["question"] else sight["elements"]:
        line(each)


VIEWS: dict[object, Callable[[Any], None]] = {
    WebApp: lambda app: _apps([app]),
    list[WebApp]: _apps,
    Routine: _routine,
    list[Routine]: _routines,
    RoutineDraft: _steps,
    Replay: _replay,
    OutputPart: _part,
    Batch: _batch,
    list[Batch]: _batches,
    list[BatchRow]: _batch_rows,
    batches_export: _as_it_is,
    list[Replay]: _replays,
    PageReading: _sight,
}
