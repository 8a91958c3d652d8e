"""Reading times: right, wrong and unanswered on other projects' test cases, and the time that a sentence takes.

A third of the cases, chosen by a hash of their words, is held out, and only those are counted. The libraries that were
considered instead are measured beside it, if they are installed.
"""

import importlib.util
import os
import time
from collections import Counter
from itertools import islice
from statistics import fmean

from dateutil.rrule import rrulestr

from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.domain.times.zones import wall_clock
from tests.bench import Row, at_most
from tests.bench._time_corpora import duckling, recognizers, recurrent

# Duckling's cases are said two hours west of Greenwich.
ZONE = "Etc/GMT+2"
SERIES = 8


def ours(case):
    said = case.said.astimezone()
    dues = read_dues(likely_due(find_times(case.text)), said).dues
    later = (at for due in dues if due.repeat for at in islice(due.repeat.times(due.at, due.at), SERIES))
    return sorted(map(wall_clock, {*(due.at for due in dues), *later}))


def by_dateparser(case):
    from dateparser.search import search_dates

    settings = {"RELATIVE_BASE": case.said, "PREFER_DATES_FROM": "future"}
    found = search_dates(case.text, languages=["en"], settings=settings) or []
    return [wall_clock(at) for _, at in found]


def by_parsedatetime(case):
    import parsedatetime

    return [found[0] for found in parsedatetime.Calendar().nlp(case.text, case.said) or []]


def by_dateutil(case):
    from dateutil.parser import parse

    return [wall_clock(parse(case.text, fuzzy=True, default=case.said.replace(hour=9, minute=0, second=0)))]


def by_recurrent(case):
    from recurrent import RecurringEvent

    found = RecurringEvent(now_date=case.said).parse(case.text.rstrip("."))
    return list(islice(rrulestr(found, dtstart=case.said), SERIES)) if isinstance(found, str) else [found] * bool(found)


def by_recognizers(case):
    from dateutil.parser import parse
    from recognizers_date_time import recognize_datetime

    found = recognize_datetime(case.text, "en-us", reference=case.said)
    values = [value for each in found[:1] for value in (each.resolution or {}).get("values", [])]
    times = [parse(each.get("value") or each["start"], default=case.said) for each in values]
    return sorted(each for each in times if each.date() >= case.said.date() and each >= case.said)[:1] or times[-1:]


LIBRARIES = {
    "dateparser": by_dateparser,
    "parsedatetime": by_parsedatetime,
    "dateutil": by_dateutil,
    "recurrent": by_recurrent,
    "recognizers_date_time": by_recognizers,
}


def verdict(read, case):
    try:
        times = read(case)
    except Exception:
        # A library that raises has given no answer. Ours must never raise.
        if read is ours:
            raise
        times = []
    return "none" if not times else "right" if case.is_met_by(times) else "wrong"


def run(data):
    os.environ["TZ"] = ZONE
    time.tzset()
    readers = {"AutoClawd": ours} | {name: read for name, read in LIBRARIES.items() if importlib.util.find_spec(name)}
    seconds = {name: [] for name in readers}
    for corpus in (duckling, recognizers, recurrent):
        cases = [case for case in corpus(data) if case.is_held_out]
        for name, read in readers.items():
            verdict(read, cases[0])
            began = time.process_time()
            counts = Counter(verdict(read, case) for case in cases)
            seconds[name].append((time.process_time() - began) / len(cases))
            figure = f"{name}, {len(cases)} of {corpus.__name__}'s: right, wrong, none"
            yield Row(figure, f"{counts['right']}, {counts['wrong']}, {counts['none']}")
    own = seconds.pop("AutoClawd")
    yield at_most("AutoClawd: CPU ms a sentence", 1000 * fmean(own), 5)
    for name, taken in seconds.items():
        yield Row(f"{name}: time, as a multiple of AutoClawd's", round(fmean(taken) / fmean(own), 1))
