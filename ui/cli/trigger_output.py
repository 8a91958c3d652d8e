"""Watched folders and webhooks, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.domain.triggers import Trigger
from autoclawd.ui.cli.printing import Json, line, minute, records


def _triggers(triggers: list[Json]) -> None:
    def row(each: Json) -> Json:
        last = each["last"]
        return {
            "id": each["id"],
            "starts": each["name"],
            "on": f"{each['pattern']} in {each['folder']}" if each["folder"] else f"POST {each['url']}",
            "grant": each["grant"],
            "last": last and f"{minute(last['at'])} {last['status']}",
        }

    records(list(map(row, triggers)))
    for each in triggers:
        if each["problem"]:
            line(f"{each['id']}: {each['problem']}")


def _trigger(trigger: Json) -> None:
    _triggers([trigger])
    if trigger["token"]:
        line("Send this header. It is not shown again.", "bold")
        line(f"Authorization: Bearer {trigger['token']}")
    if trigger["grant"] == "none":
        line(f"It starts nothing until you run: autoclawd triggers grant {trigger['id']}", "bold")


VIEWS: dict[object, Callable[[Any], None]] = {Trigger: _trigger, list[Trigger]: _triggers}
