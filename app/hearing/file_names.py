"""The title and the time that Zoom, Teams, Meet, recorders and people put in a file's name."""

import re
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from autoclawd.app.domain.text import plain
from autoclawd.app.hearing.file_dates import MONTH, StatedTime, stated_in

_STAMP = re.compile(
    r"""(?P<utc>GMT)?(?<!\d)(?P<year>20\d\d)(?P<mark>[-_./ ]?)(?P<month>[01]\d)(?P=mark)(?P<day>[0-3]\d)
    (?:(?:[-_T ]|\ at\ )?(?P<hour>[0-2]\d|(?<=\ )\d)[-_.: ]?(?P<minute>[0-5]\d)(?:[-_.: ]?(?P<second>[0-5]\d))?
       (?:\ (?P<half>[AP]M))?(?:\ GMT(?P<hours>[-+]\d\d?)(?:[_:](?P<minutes>\d\d))?|(?P<z>Z|\ ?UTC)\b|\ [A-Z]{1,3}T\b)?
    )?(?!\d)""",
    re.VERBOSE,
)
_SPELLED_DAY = re.compile(rf"(?i)\b(?:\d\d? {MONTH}|{MONTH} \d\d?),? 20\d\d(?!\d)")
# Zoom gives the files of every meeting the same names, and names their folder "2030-01-31 14.00.11 Topic".
_ZOOM_FOLDER = re.compile(r"\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d .+")
_ADDED = re.compile(
    r"""(?ix) _otter_ai$ | [-_ ]+(?:meeting\ )?(?:recording|transcript(?:ion)?)$ | \ -\ notes\ by\ gemini$
    | \ \(\d+\)$ | \ \d{9,11}$ | \ ?\[[\w-]{11}\]$ | (?-i:\.[a-z]{2}(?:-\w{2,4})?|\.cc|\.transcript)$ | \(\ *\)
    | ^(?:chat\ de\ |conversa\ do\ |discussion\ |chat\ )?whatsapp(?:[- ]chat)?\ (?:-|with|mit|met|con|com|avec)\ """
)
_GENERIC = re.compile(
    r"""(?ix) (?:new|my|meeting|saved|closed|captions?|chat|recording|transcript(?:ion)?|audio|video|voice|memo|note
    |call|talk|sub(?:title)?s|output|untitled|whatsapp|zoom|screen|only|copy|file|text|ptt|wa|aud|vid|img|rec|mov|export)s?"""
)
_LONGEST_TITLE = 120


def described_by_path(path: Path) -> tuple[str, StatedTime]:
    title, stated = described_by(path.stem)
    if _ZOOM_FOLDER.fullmatch(folder := path.absolute().parent.name):
        topic, began = described_by(folder)
        return title or topic, stated | began
    return title, stated


def described_by(name: str) -> tuple[str, StatedTime]:
    """The title is empty if the name says only what kind of file it is, as "New Recording 12" does."""
    name = plain(name.encode(errors="replace").decode()[:300])
    stamp = _STAMP.search(name)
    spelled = _SPELLED_DAY.search(name)
    stated = _stated(stamp) if stamp else stated_in(spelled[0] if spelled else "")
    title = ""
    shorter = _SPELLED_DAY.sub(" ", _STAMP.sub(" ", name))
    while shorter != title:
        title = shorter
        shorter = _ADDED.sub("", shorter).strip(" -_–")
    title = plain(title.replace("_", " "))[:_LONGEST_TITLE]
    words = [word for word in re.findall(r"[^\W\d]{2,}", title) if not _GENERIC.fullmatch(word)]
    is_a_code = re.fullmatch(r"(?i)[\da-f-]{12,}|[a-z]{3}-[a-z]{4}-[a-z]{3}|recording \d+x\d+", title)
    return (title[0].upper() + title[1:] if words and not is_a_code else ""), stated or StatedTime()


def _stated(stamp: re.Match[str]) -> StatedTime:
    year, month, day, hour, minute, second = (
        int(stamp[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    if stamp["half"]:
        hour = hour % 12 + 12 * (stamp["half"] == "PM")
    try:
        zone = UTC if stamp["utc"] or stamp["z"] else None
        if stamp["hours"]:
            minutes = int(stamp["hours"][0] + (stamp["minutes"] or "0"))
            zone = timezone(timedelta(hours=int(stamp["hours"]), minutes=minutes))
        moment = datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        return StatedTime()
    return StatedTime.of(moment) if stamp["hour"] else StatedTime(moment.date())
