"""A chore and its gestures. Selectors only tell the teacher where to put the pointer."""

from dataclasses import dataclass, field

from tests.bench._real_apps.servers import App

DELETED = None


@dataclass(frozen=True)
class Chore:
    """`taught` and `replayed` are the inputs, which `steps` and `changes` name in braces, with any other facts.

    `changes` gives the fields of each record that should change, by its name. A chore that `must_fail` is right
    only if its replay changes nothing and says so. One that `is_signed_out` loses its cookies before the replay.
    """

    app: App
    name: str
    path: str
    steps: list
    taught: dict
    replayed: dict
    changes: dict = field(default_factory=dict)
    must_fail: bool = False
    is_signed_out: bool = False


def click(selector, frame=None):
    return [("clicks", selector, frame)]


def write(text):
    return [("types", text)]


def fill(selector, text, frame=None):
    return click(selector, frame) + write(text)


def press(key):
    return [("presses", key)]


def overwrite(selector, text):
    return click(selector) + press("ControlOrMeta+a") + write(text)


def choose(selector, label):
    return [("chooses", selector, label)]


def search(selector, text):
    return fill(selector, text) + press("Enter")


AGREE = [("agrees",)]
