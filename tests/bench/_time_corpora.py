"""Other projects' test cases for reading times, as sentences with their right answers."""

import ast
import json
import re
import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from tests.bench import needed

_GRAINS = {"Second": "minutes", "Minute": "minutes", "Hour": "hours", "Day": "days", "Week": "weeks"}
_GRAINS |= {"Month": "months", "Year": "years"}
_RULE_TERMS = {"freq", "interval", "byday", "bymonthday", "bymonth", "byhour", "byminute"}
_COMPARED = 6


@dataclass(frozen=True)
class Case:
    """Times are naive, on the speaker's clock. A right one lies in one of `ranges`, or its series follows `rule`."""

    text: str
    said: datetime
    ranges: tuple = ()
    rule: str = ""

    @property
    def is_held_out(self):
        return zlib.crc32(self.text.lower().encode()) % 3 == 0

    def is_met_by(self, times):
        if not self.rule:
            return any(start <= times[0] < end for start, end in self.ranges)
        wanted = list(rrulestr(self.rule, dtstart=times[0]).xafter(times[0], _COMPARED, inc=True))
        return wanted == times[:_COMPARED]


def _reminder(words):
    return f"Remind me to call the bank {words}."


def duckling(data):
    """Its moments and closed intervals that are still to come, without its holidays."""
    source, said = needed(data, "times/Corpus.hs").read_text("utf-8"), datetime(2013, 2, 12, 4, 30)  # noqa: DTZ001
    examples = r"examples \((datetime|datetimeInterval) ([\d(), ]+) (\w+)\)\s*\[(.*?)\]"
    for kind, numbers, grain, texts in re.findall(examples, source.partition("allExamples ::")[2], re.DOTALL):
        moments = [datetime(*map(int, each.split(","))) for each in re.findall(r"\(([\d, ]+)\)", numbers)]  # noqa: DTZ001
        length = relativedelta(**{_GRAINS[grain]: 1}) if grain in _GRAINS else relativedelta(months=3)
        start, end = moments if kind == "datetimeInterval" else (moments[0], moments[0] + length)
        if end > said and (start > said or grain not in ("Second", "Minute", "Hour")):
            for text in re.findall(r'"(.+)"', texts):
                yield Case(_reminder(text), said, ((start.replace(second=0), end),))


def recognizers(data):
    """Its sentences with one date or time that is still to come. Of the readings that it allows, any is right."""
    for spec in json.loads(needed(data, "times/DateTimeModel.json").read_text("utf-8-sig")):
        if len(spec["Results"]) == 1 and "Context" in spec:
            said = datetime.fromisoformat(spec["Context"]["ReferenceDateTime"][:19])
            values = (spec["Results"][0].get("Resolution") or {}).get("values", [])
            ranges = tuple(each for value in values for each in _ranges(value, said) if each[1] > said)
            if ranges:
                yield Case(spec["Input"], said, ranges)


def _ranges(value, said):
    if value["type"] not in ("date", "time", "datetime") or not value.get("value", "x")[0].isdigit():
        return []
    days = [f"{said + timedelta(n):%Y-%m-%d} " for n in (0, 1)] if value["type"] == "time" else [""]
    length = timedelta(1) if value["type"] == "date" else timedelta(minutes=1)
    starts = [datetime.fromisoformat(day + value["value"]) for day in days]
    return [(start.replace(second=0), start + length) for start in starts]


def recurrent(data):
    """Its repeats that have no start, end or exception."""
    tree, said = ast.parse(needed(data, "times/test.py").read_text("utf-8")), datetime(2010, 1, 1)  # noqa: DTZ001
    for node in ast.walk(tree):
        match node:
            case ast.Tuple(elts=[ast.Constant(str(text)), ast.Call(ast.Name("dict"), keywords=keywords), *_]):
                terms = {each.arg: getattr(each.value, "value", None) for each in keywords}
                if "freq" in terms and terms.keys() <= _RULE_TERMS and terms["freq"] != "secondly":
                    rule = ";".join(f"{name}={value}" for name, value in terms.items()).upper()
                    yield Case(_reminder(text), said, rule=rule)
