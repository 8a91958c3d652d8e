"""Teaches a chore by gestures, replays it with other inputs, and judges it by what the app has stored."""

import time
from dataclasses import replace

from tests.app.features.webapps.visitor import Visitor
from tests.bench._real_apps.chore import DELETED

# An app may store a change a moment after its page has shown it.
STORING_SECONDS = 4


class Teacher(Visitor):
    def does(self, steps, values):
        for verb, *arguments in steps:
            getattr(self, verb)(*(each and each.format(**values) for each in arguments))

    def place_of(self, selector, frame=None):
        place = super().place_of(selector, frame)
        self.makes({"kind": "move", **place})
        return place

    def double_clicks(self, selector):
        place = self.place_of(selector)
        self.makes(*({"kind": kind, "count": count, **place} for count in (1, 2) for kind in ("down", "up")))

    def chooses(self, selector, label):
        self.clicks(selector)
        self.clicks(f"{selector} option:text-is('{label}')")

    def agrees(self):
        self.call("reply")
        self.on_page(lambda tab: tab.settle())

    def teaches(self, name, url, steps, values):
        """Each typed or chosen value that is among `values` becomes an input."""
        self.opens(url)
        self.on_page(lambda tab: tab.page.reload())
        self.on_page(lambda tab: tab.settle())
        self.call("teach")
        self.does(steps, values)
        names = {value: name for name, value in reversed(values.items())}
        taught = [
            replace(step, input=names.get(step.text, "")) if step.type in ("type", "choose") else step
            for step in self.call("draft", stop=True).steps
        ]
        return self.saves(name, log={"version": 1, "events": taught})

    def signs_out(self):
        self.on_page(lambda tab: tab.page.context.clear_cookies())


def comparable(records):
    """In order, with every value as text, and without the fields that are empty."""

    def text(value):
        return value if isinstance(value, str) else f"{value:g}"

    return sorted(sorted((name, text(value)) for name, value in each.items() if value) for each in records)


def changed(records, changes, values):
    """The records as the chore should leave them."""
    for name, fields in changes.items():
        name = name.format(**values)
        old = next((each for each in records if each["name"] == name), {"name": name})
        records = [each for each in records if each is not old]
        if fields is not DELETED:
            records.append(old | {field: value.format(**values) for field, value in fields.items()})
    return records


def comes_to_hold(read, records):
    deadline = time.monotonic() + STORING_SECONDS
    while comparable(read()) != comparable(records):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def attempt(teacher, chore, site, read):
    """The replay, and whether the app then holds what it should. `read` gives its records."""
    wanted = changed(read(), chore.changes, chore.taught)
    routine = teacher.teaches(chore.name, site + chore.path, chore.steps, chore.taught)
    assert comes_to_hold(read, wanted), f"teaching left {[each for each in read() if each not in wanted]}"
    if not chore.must_fail:
        wanted = changed(wanted, chore.changes, chore.replayed)
    if chore.is_signed_out:
        teacher.signs_out()
    replay = teacher.replays(routine, inputs={name: chore.replayed[name] for name in routine.inputs})
    return replay, comes_to_hold(read, wanted)
