"""Transcripts in which a heading gives the speaker and the time, and the words are on the lines below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.transcripts.clocks import CLOCK, seconds_of
from autoclawd.app.hearing.transcripts.speakers import is_name, may_be_name

# "Ida   0:03", "Ida | 00:03", "Ida (00:03):" and, where the speaker is not known, "0:03".
_HEADING = re.compile(
    rf"(?:(?P<name>\S.{{0,99}}?)(?P<gap>\s{{2,9}}|\t| [|•·–-] | ))?"
    rf"(?:(?P<clock>{CLOCK})|[(\[](?P<enclosed>{CLOCK})[)\]]:?)"
)
_DATE = re.compile(r"\d:\d\d|\b20\d\d(?!\d)")


def headings_in(lines: Sequence[str]) -> dict[int, Words]:
    """By their place, with no words yet. After a single space, as in "See you at 10:30", a time needs a sure name."""
    found = {place: each for place, line in enumerate(lines) if len(line) < 130 and (each := _HEADING.fullmatch(line))}
    # The date above a transcript ends in a time too.
    found = dict(dropwhile(lambda each: _DATE.search(each[1]["name"] or ""), found.items()))
    counts = Counter(each["name"] for each in found.values())
    is_wide = sum(each["gap"] != " " for each in found.values() if each["name"]) > len(found) / 2

    def is_heading(name: str | None, gap: str) -> bool:
        if name is None:
            return True
        if gap != " ":
            return may_be_name(name)
        return not is_wide and (is_name(name) or (counts[name] > 2 and may_be_name(name)))

    return {
        place: Words(raw="", speaker=each["name"], start=seconds_of(each["clock"] or each["enclosed"]))
        for place, each in found.items()
        if is_heading(each["name"], each["gap"])
    }


def are_a_transcripts(headings: dict[int, Words], lines: Sequence[str]) -> bool:
    """Notes may have a line such as "Lunch   12:30" too, and a timetable has nothing else."""
    places = [place for place, heading in headings.items() if heading.speaker]
    with_words = [place for place in places if place + 1 < len(lines) and place + 1 not in headings]
    return len(with_words) > len(places) / 2 and (len(places) > 1 or places == [0]) and len(places) >= len(lines) / 50


def turns(lines: Sequence[str], headings: dict[int, Words]) -> list[Words]:
    """From the first heading on."""
    said = []
    heading = None
    for place, line in enumerate(lines):
        if place in headings:
            heading = headings[place]
        elif heading:
            said.append(Words(raw=line, speaker=heading.speaker, start=heading.start))
    return said
