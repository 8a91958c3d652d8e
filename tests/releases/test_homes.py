"""What a release stored opens whole in every later one."""

import json
import re
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from autoclawd.app.registry import as_json
from tests.fixtures.core import Core

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/answers.json"))


def as_then(now, then):
    """Without the fields that have been added since, and with moments as they were written."""
    match now, then:
        case dict(), dict():
            return {name: as_then(now[name], then[name]) for name in then.keys() & now.keys()}
        case list(), list() if len(now) == len(then):
            return list(map(as_then, now, then))
        case str(), str() if all(re.match(r"\d{4}-\d\d-\d\dT", each) for each in (now, then)):
            return then if datetime.fromisoformat(now) == datetime.fromisoformat(then) else now
    return now


@pytest.mark.slow(reason="It needs every feature.")
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_home_gives_the_answers_that_it_gave_then(release, tmp_path, api):
    shutil.copytree(release / "home", tmp_path / "home")
    core = Core(tmp_path, api)
    core.options["is_app"] = False
    try:
        for name, given, then in json.loads(
            (release / "answers.json").read_text().replace("$HOME", str(core.home.path))
        ):
            assert then and as_then(as_json(core.call(name, **given)), then) == then, name
        assert core.call("forget", matching="pricing page", yes=True)["utterances"] == 1
    finally:
        core.stop()
