"""Apply and Undo are all or nothing, wherever they are cut short."""

import itertools
import os
import shutil
import sys
import warnings

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import HealthChanged
from autoclawd.app.tasks import entries, recovery, writing
from tests.fixtures.product import make_project, write_files
from tests.fixtures.review_harness import ReviewHarness, contents

FILES = {"a.txt": "old\n", "gone/x": "old\n", "linked": "old, and longer\n", "swap": "old\n", "z.txt": "old\n"}
CHANGES_ON_DISK = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.symlink", "os.chown"}
KILLED = 9


def change(copy):
    shutil.rmtree(copy / "gone")
    (copy / "swap").unlink()
    write_files(copy, dict.fromkeys(["a.txt", "linked", "new/deep/b", "swap/c", "z.txt"], "the run's\n"))
    (copy / "link").symlink_to("a.txt")


@pytest.fixture
def shop(tmp_path):
    shop = make_project(tmp_path / "shop", FILES, with_git=False)
    (shop / "gone").chmod(0o700)
    (tmp_path / "twin").hardlink_to(shop / "linked")
    return shop


def killed_at(step, home, work):
    """Whether `work` was cut short: a forked process does it, and dies before that step of its writing."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child:
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, KILLED)
        return code == KILLED
    steps = itertools.count()

    def count():
        if next(steps) == step:
            os._exit(KILLED)

    def write_to(content, file):
        for half in (content.read()[:4], content.read()[4:]):
            count()
            file.write(half)
            file.flush()

    try:
        harness = ReviewHarness(home)
        entries.FileContent.write_to = write_to
        sys.addaudithook(lambda event, _: event in CHANGES_ON_DISK and count())
        work(harness.review)
        os._exit(0)
    finally:
        os._exit(1)


def restarted(home):
    """The statuses after a start. The database is not left open, since that must not cross a fork."""
    harness = ReviewHarness(home)
    harness.review.recover()
    [task] = harness.tasks.newest()
    harness.database.close()
    assert (list(home.glob("runs/writing-*")), harness.events) == ([], [])
    return task.status


def called(home, verb, id):
    harness = ReviewHarness(home)
    getattr(harness.review, verb)(id)
    harness.database.close()


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "back"), [("apply", "undo"), ("undo", "apply")])
def test_a_kill_at_any_step_leaves_all_of_it_or_none_after_the_next_start(harness, shop, verb, back):
    id, home, old = harness.finish(shop, change), harness.home.path, contents(shop)
    harness.review.apply(id)
    new = contents(shop)
    if verb == "apply":
        harness.review.undo(id)
    harness.database.close()

    for step in itertools.count():
        is_killed = killed_at(step, home, lambda review: getattr(review, verb)(id))
        status = restarted(home)
        assert contents(shop) == (new if status == "applied" else old), step
        assert (shop.parent / "twin").samefile(shop / "linked")
        if not is_killed:
            break
        if (status == "applied") == (verb == "apply"):
            called(home, back, id)
    assert step > 20


@pytest.mark.slow
def test_a_kill_at_any_step_of_the_recovery_is_recovered_from_too(harness, shop):
    id, home, old = harness.finish(shop, change), harness.home.path, contents(shop)
    harness.database.close()

    def apply_all_but_the_status(review):
        review._tasks.move = lambda *_: os._exit(KILLED)
        review.apply(id)

    assert killed_at(-1, home, apply_all_but_the_status)
    # Each try gets one step further than the last, so none of them begins from a tidy state.
    tries = next(step for step in itertools.count() if not killed_at(step, home, lambda review: review.recover()))
    assert (tries > 3, restarted(home), contents(shop)) == (True, "review", old)


def crash_before_the_last_file(harness, id, monkeypatch):
    put = writing.EditWriter._put

    def dying(writer, edit):
        if edit.path == "z.txt":
            raise SystemExit
        put(writer, edit)

    with monkeypatch.context() as dead, pytest.raises(SystemExit):
        dead.setattr(writing.EditWriter, "_put", dying)
        dead.setattr(recovery.JournalledWrites, "settle", lambda *_: None)
        harness.review.apply(id)


def test_a_write_that_fails_half_way_is_taken_back_at_once(harness, shop, monkeypatch):
    def write_to(content, file):
        if "deep" in str(file.name):
            raise OSError(28, "No space left on device")
        file.write(content.read())

    id, before = harness.finish(shop, change), contents(shop)
    monkeypatch.setattr(entries.FileContent, "write_to", write_to)
    with pytest.raises(OSError, match="No space"):
        harness.review.apply(id)
    assert (contents(shop), harness.tasks.get(id).status, harness.events) == (before, "review", [])


def test_a_recovery_that_fails_is_shown_until_it_succeeds(harness, shop, monkeypatch):
    id, before = harness.finish(shop, change), contents(shop)
    crash_before_the_last_file(harness, id, monkeypatch)
    unplugged = shop.rename(shop.with_name("unplugged"))

    harness.review.recover()
    reason = harness.tasks.get(id).reason
    assert ("may be half changed" in reason, f"folder is missing: {shop}" in reason) == (True, True)
    with pytest.raises(UserError, match="half changed"):
        harness.review.settle(harness.tasks.get(id))

    unplugged.rename(shop)
    harness.review.recover()
    assert (contents(shop), harness.tasks.get(id).reason) == (before, "")
    assert harness.events == [HealthChanged("apply", reason), HealthChanged("apply", None)]


def test_what_the_user_did_after_the_crash_stays_and_is_named(harness, shop, monkeypatch):
    id = harness.finish(shop, change)
    crash_before_the_last_file(harness, id, monkeypatch)
    write_files(shop, {"a.txt": "mine\n", "new/mine": "mine\n"})
    harness.review.recover()
    assert [(shop / name).read_text() for name in ("a.txt", "new/mine", "swap")] == ["mine\n", "mine\n", "old\n"]
    assert "except in 'a.txt', 'new'" in harness.tasks.get(id).reason


def test_a_damaged_journal_is_in_the_status_and_on_the_card_until_it_is_deleted(core):
    id = core.begin("Buy tea").id
    core.stop()
    write_files(core.home.runs, {f"writing-{id}.json": "{"})
    assert "is damaged" in core.call("status").problems["apply"]
    assert core.call("tasks_show", id=id).reason == core.call("status").problems["apply"]
    core.stop()
    (core.home.runs / f"writing-{id}.json").unlink()
    assert ("apply" in core.call("status").problems, "damaged" in core.call("tasks_show", id=id).reason) == (
        False,
        False,
    )
