"""A run's folder keeps only what its task can still need, and never fills the disk."""

import os
import random
import shutil
from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.stamps import now
from autoclawd.app.tasks import baseline
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project, write_files
from tests.fixtures.review_harness import contents

SIZE = 2_000_000
FILES = {".gitignore": "build/\n", "a.txt": "old\n", "gone.txt": "old\n", "data/big": random.Random(0).randbytes(SIZE)}


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "shop", FILES, with_git=False)


def change(copy):
    write_files(copy, {"a.txt": "run\n", "new/b.txt": "run\n", "build/out": "built"})
    (copy / "gone.txt").unlink()


def copies_in(folder):
    """How many times the project's size it takes."""
    files = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)  # noqa: PTH118
    try:
        return round(sum(os.lstat(file).st_size for file in files) / SIZE)
    except FileNotFoundError:
        return None


def with_free_space(monkeypatch, free):
    usage = shutil.disk_usage("/")._replace(total=10**12, free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


def test_a_copy_in_review_takes_its_projects_size_once_and_comes_back_as_it_was(harness, shop):
    id = harness.finish(shop, change)
    whole, changed_at = contents(harness.workspace.copy), (shop / "data/big").stat().st_mtime_ns
    harness.tidying.shrink(id)
    assert copies_in(harness.home.runs) == 1

    (shop / "data/big").write_text("the user's")
    (harness.workspace.copy / "data/big").write_text("what a crash left of an earlier try")
    harness.workspace.reopen(shop)
    assert (contents(harness.workspace.copy), (harness.workspace.copy / "data/big").stat().st_mtime_ns) == (
        whole,
        changed_at,
    )


def test_an_applied_task_keeps_no_copy_and_can_still_be_shown_undone_and_gone_on_with(harness, shop):
    before, id = contents(shop), harness.finish(shop, change)
    diff = harness.review.diff(id)
    harness.review.apply(id)
    harness.tidying.shrink(id)
    assert (copies_in(harness.home.runs), harness.review.diff(id)) == (0, diff)
    harness.review.undo(id)
    assert contents(shop) == before

    write_files(shop, {"later.txt": "mine\n", "a.txt": "mine\n", "new": "a file where the run has a folder"})
    harness.workspace.reopen(shop)
    harness.workspace.capture()
    assert harness.workspace.snapshots.diff() == diff
    assert [(harness.workspace.copy / name).read_text() for name in ("later.txt", "a.txt")] == ["mine\n", "run\n"]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_dismissed_task_keeps_only_a_small_diff(harness, shop, is_large):
    id = harness.finish(shop, lambda copy: write_files(copy, {"b": FILES["data/big"][::-1] if is_large else "run\n"}))
    harness.tasks.move(id, TaskStatus.DISMISSED)
    harness.tidying.shrink(id)
    assert (copies_in(harness.home.runs), harness.workspace.snapshots.exist()) == (0, not is_large)


def test_work_by_hand_that_is_in_no_diff_yet_is_not_removed(harness, shop):
    id = harness.finish(shop, change)
    os.utime(harness.workspace.snapshots.folder / "refs/result", (1, 1))
    (harness.workspace.copy / ".gitignore").write_text("by hand\n")
    harness.review.apply(id)
    harness.tidying.shrink(id)
    assert ((harness.workspace.copy / ".gitignore").read_text(), copies_in(harness.home.runs)) == ("by hand\n", 1)


def test_a_copy_that_the_user_has_opened_stays_whole(harness, shop):
    id = harness.finish(shop, change)
    whole = contents(harness.workspace.copy)
    harness.workspace.note_opened()
    harness.tasks.move(id, TaskStatus.WITHDRAWN)
    harness.tidying.shrink(id)
    assert contents(harness.workspace.copy) == whole


def test_the_folders_of_long_closed_tasks_are_removed_and_open_ones_kept(harness, shop):
    applied, waiting = (harness.finish(shop, lambda copy, name=name: write_files(copy, {name: "run"})) for name in "ab")
    harness.review.apply(applied)
    harness.tidying._clock = type("Trusting", (), {"believed": staticmethod(lambda moment: moment)})
    harness.tidying.expire(now() + timedelta(days=29))
    assert harness.review.diff(applied)

    harness.tidying.expire(now() + timedelta(days=31))

    with pytest.raises(UserError, match="is gone"):
        harness.review.undo(applied)
    assert harness.review.apply(waiting).status == "applied"


def test_a_copy_that_does_not_fit_is_not_begun(harness, shop, monkeypatch):
    with_free_space(monkeypatch, 203_000_000)
    with pytest.raises(UserError, match=r"A copy of the project needs 204 MB, and the disk of .* has 203 MB free"):
        harness.finish(shop, change)
    assert list(harness.home.runs.iterdir()) == []


def test_a_copy_that_fails_half_way_is_removed(harness, shop, monkeypatch):
    def copy(source, *rest, copy=baseline._copy):
        if source.endswith("gone.txt"):
            raise OSError(28, "No space left on device")
        return copy(source, *rest)

    monkeypatch.setattr(baseline, "_copy", copy)
    with pytest.raises(OSError, match="No space"):
        harness.finish(shop, change)
    assert list(harness.home.runs.iterdir()) == []


def test_the_app_tidies_at_each_step_and_a_reply_has_the_whole_project_again(core, api, monkeypatch):
    shop = core.add_project(files=FILES)
    api.script = [use("Bash", command="echo run > a.txt")]
    task = core.run()
    eventually(lambda: copies_in(core.home.runs) == 1)
    core.then("apply", task)
    eventually(lambda: copies_in(core.home.runs) == 0)
    core.then("undo", task)

    with monkeypatch.context() as full:
        with_free_space(full, 201_000_000)
        task = core.then("reply", task, text="Count the bytes too")
    assert (task.status, task.files, "Free some space" in task.reason) == ("review", ("a.txt",), True)

    api.script += [Say("Done."), use("Bash", command="cat a.txt data/big | wc -c > count.txt")]
    assert core.then("reply", task, text="Count the bytes too").files == ("a.txt", "count.txt")
    core.then("apply", task)
    assert (shop / "count.txt").read_text() == f"{SIZE + 4}\n"
