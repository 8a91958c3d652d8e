"""Chores taught by gestures in six real web apps, replayed with other inputs, and judged by what each app stored.

`python -m tests.bench.real_apps DIR NAME...` runs only the chores whose names, such as django/mark-paid, begin so.
"""

import sys
import tempfile
from collections import Counter
from functools import partial
from itertools import groupby
from pathlib import Path

from tests.bench import Row, Skipped, at_most
from tests.bench._real_apps import chores, held_out, servers
from tests.bench._real_apps.teacher import Teacher, attempt
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.keyrings import keyring_in_memory

CHORES = chores.CHORES + held_out.CHORES
SIGN_INS = chores.SIGN_INS | held_out.SIGN_INS


def run(data, names=("",)):
    if data is None:
        raise Skipped("it needs --data DIR, in which it installs the apps")
    servers.install(packages := data / "real_apps")
    chosen = [each for each in CHORES if f"{each.app.name}/{each.name}".startswith(tuple(names))]
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, AnthropicApi() as api, keyring_in_memory():
        core = Core(Path(folder), api)
        try:
            for app, its_chores in groupby(chosen, lambda chore: chore.app):
                (store := Path(folder, app.name)).mkdir()
                with servers.served(app, packages, store) as site:
                    yield from _in_app(Teacher(core, site + app.home), app, site, store, its_chores, counts)
        finally:
            core.stop()
    yield Row("chores done right", f"{counts['right']} of {len(chosen)}", "90%", counts["right"] >= 0.9 * len(chosen))
    yield at_most("false successes", counts["false"], 0, digits=0)


def _in_app(teacher, app, site, store, its_chores, counts):
    if app in SIGN_INS:
        teacher.teaches("Sign in", site + app.home, SIGN_INS[app], {})
    for chore in its_chores:
        replay, is_stored = attempt(teacher, chore, site, partial(app.records, store, teacher))
        has_succeeded = replay.status == "succeeded"
        is_right = is_stored and has_succeeded != chore.must_fail
        is_false = has_succeeded and not is_right
        counts.update(right=is_right, false=is_false)
        verdict = "right" if is_right else "FALSE SUCCESS" if is_false else "wrong"
        yield Row(f"{app.name}/{chore.name}", verdict, "" if is_right else f"{replay.status}: {replay.reason}")
    teacher.call("remove")


if __name__ == "__main__":
    for row in run(Path(sys.argv[1]).resolve(), sys.argv[2:] or ("",)):
        print(*row[:3], sep="  ", flush=True)
