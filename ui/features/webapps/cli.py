"""Web apps, routines and replays, for people to read."""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

from autoclawd.app.features.webapps.values.routines import Replay, Routine, RoutineDraft, RoutineStep
from autoclawd.app.features.webapps.values.webapps import PageReading, WebApp
from autoclawd.ui.cli.printing import Json, line, records, table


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
    table([("0", f"Open {recorded['url']}"), *((str(number), str(step)) for number, step in enumerate(steps, 1))])


def _routine(routine: Json) -> None:
    _routines([routine])
    line("")
    _steps(routine)


def _replays(replays: list[Json]) -> None:
    rows = [each | {"at": each["at"][:16].replace("T", " ")} for each in replays]
    records(rows, "id", "at", "routine", "origin", "status", "reason")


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
    Replay: lambda replay: _replays([replay]),
    list[Replay]: _replays,
    PageReading: _sight,
}
