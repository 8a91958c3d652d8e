"""Runs' folders as version 0.1 left them still give their diff, and can be applied, undone and gone on with."""

import base64
import json

import pytest

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.tasks import workspace
from tests.fixtures.product import make_project, write_files
from tests.fixtures.review_harness import contents

CHANGE = {"a.txt": "run\n", "new/b.txt": "run\n"}


@pytest.fixture
def shop(tmp_path):
    shop = make_project(tmp_path / "shop", {"a.txt": "old\n", "z.txt": "old\n"})
    write_files(shop, {"prod.env": "KEY=private"})
    return shop


@pytest.fixture
def id(harness, shop, monkeypatch):
    """Its copy has the secrets, and its baseline has no times."""
    with monkeypatch.context() as then:
        then.setattr(workspace, "secrets_of", lambda *_: [])
        then.setattr(workspace.EnclosingRepository, "of", lambda _: None)
        id = harness.finish(shop, lambda copy: write_files(copy, CHANGE))
    (harness.workspace.folder / "held-back.json").unlink()
    index = harness.workspace.folder / "baseline.json"
    index.write_text(json.dumps({path: place[:3] for path, place in json.loads(index.read_text()).items()}))
    return id


def first_format(id, shop):
    def file(text):
        return [0o100644, base64.b64encode(text).decode()]

    edits = [
        ["a.txt", file(b"old\n"), file(b"run\n")],
        ["new", None, [0o40755, ""]],
        ["new/b.txt", None, file(b"run\n")],
    ]
    return json.dumps({"format": 1, "task": id, "status": "applied", "folder": str(shop), "edits": edits})


def test_one_in_review_goes_on_without_the_secrets_that_it_was_given(harness, shop, id):
    diff = harness.review.diff(id)
    harness.tidying.shrink(id)
    harness.workspace.reopen(shop)
    harness.workspace.capture()
    assert (harness.review.diff(id), harness.workspace.held_back()) == (diff, ["prod.env"])
    assert sorted(contents(harness.workspace.copy)) == ["a.txt", "new", "new/b.txt", "z.txt"]
    assert b"private" not in (harness.workspace.folder / "baseline").read_bytes()
    assert (harness.review.apply(id).status, (shop / "prod.env").exists()) == ("applied", True)


def test_one_that_was_applied_is_undone_and_applied_again(harness, shop, id):
    before = contents(shop)
    write_files(shop, CHANGE)
    harness.workspace.applied.write_text(first_format(id, shop))
    harness.tasks.move(id, TaskStatus.APPLIED)
    harness.tidying.shrink(id)
    assert (harness.review.undo(id).reason, contents(shop)) == ("", before)
    harness.review.apply(id)
    assert (shop / "new/b.txt").read_text() == "run\n"


def test_an_apply_that_was_killed_in_a_new_folder_is_taken_back(harness, shop, id):
    before = contents(shop)
    write_files(shop, {"a.txt": "run\n", "new/.autoclawd-0badf00d.tmp": "ru"})
    (harness.home.runs / f"writing-{id}.json").write_text(first_format(id, shop))
    harness.review.recover()
    assert (contents(shop), harness.events) == (before, [])
