"""Schedules, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.actions.schedules import schedules_preview
from autoclawd.app.domain.schedules import Schedule
from autoclawd.ui.cli.printing import Json, line, minute, records


def _schedules(schedules: list[Json]) -> None:
    def row(each: Json) -> Json:
        last = each["last"]
        return {
            "id": each["id"],
            "starts": each["job"]["name"],
            "when": each["summary"],
            "next": "paused" if each["is_paused"] else minute(each["next_at"]),
            "last": last and f"{minute(last['at'])} {last['problem'] or last['status'] or ''}",
            "missed": f"{each['missed']}, the latest {minute(each['missed_at'])}" if each["missed"] else "",
        }

    records(list(map(row, schedules)))


VIEWS: dict[object, Callable[[Any], None]] = {
    schedules_preview: lambda times: line("\n".join(map(minute, times))),
    Schedule: lambda schedule: _schedules([schedule]),
    list[Schedule]: _schedules,
}
