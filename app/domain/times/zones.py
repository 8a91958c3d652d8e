"""Time zones by the names that people say, and moments on their clocks. No zone means the computer's own."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# People say "EST" all year, and mean the clock in New York.
_SHORT = {
    "UTC": "utc gmt zulu",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt aet",
    "Pacific/Auckland": "nzst nzdt",
}
# The zone database adds its own cities to these.
_PLACES = {
    "UTC": "universal, greenwich mean, coordinated universal",
    "America/New_York": "east coast, boston, nyc, us eastern",
    "America/Chicago": "texas, austin, us central",
    "America/Los_Angeles": "west coast, california, san francisco, sf, la, seattle, us pacific",
    "Europe/London": "uk, british, british summer, england",
    "Europe/Dublin": "irish, ireland",
    "Europe/Berlin": "central european, central european summer, german, germany, munich",
    "Europe/Paris": "french, france",
    "Europe/Athens": "eastern european",
    "Asia/Kolkata": "india, indian, delhi, mumbai, bangalore, bengaluru",
    "Asia/Shanghai": "china, beijing",
    "Asia/Seoul": "korea, korean",
    "Pacific/Auckland": "new zealand",
}
ABBREVIATIONS = {name: zone for zone, names in _SHORT.items() for name in names.split()}


def zone_named(name: str) -> str | None:
    name = re.sub(r" (standard|daylight)$", "", name)
    return ABBREVIATIONS.get(name) or _places().get(name)


@cache
def _places() -> dict[str, str]:
    known = sorted(
        zone for zone in available_timezones() if not zone.startswith(("Etc/", "Brazil/", "Australia/North"))
    )
    cities = {zone.rpartition("/")[2].replace("_", " ").lower(): zone for zone in known}
    return cities | {name: zone for zone, names in _PLACES.items() for name in names.split(", ")}


def tzinfo_of(zone: str | None) -> tzinfo | None:
    """`zone` is a name in the zone database, or an offset such as UTC+05:30."""
    if offset := re.fullmatch(r"UTC([+-])(\d\d):(\d\d)", zone or ""):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3])))
    return ZoneInfo(zone) if zone else None


def wall_clock(moment: datetime, zone: str | None = None) -> datetime:
    return moment.astimezone(tzinfo_of(zone)).replace(tzinfo=None)


def moment_at(wall: datetime, zone: str | None = None) -> datetime:
    # By way of a timestamp, an hour that summer time skips falls on the next one, not on the one before.
    return datetime.fromtimestamp(wall.replace(tzinfo=tzinfo_of(zone)).timestamp(), UTC).astimezone()
