"""A task is undone only when its change is gone, whatever has happened to the repository or the database since."""

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents

LINES = "".join(f"line {number}\n" for number in range(10))
CHANGED = LINES.replace("line 0", "run")

pytestmark = pytest.mark.slow


@pytest.fixture
def shop(tmp_path):
    shop = make_project(tmp_path / "shop", {"a.txt": LINES, "z.txt": LINES})
    git(shop, "branch", "-M", "main")
    return shop


@pytest.fixture
def id(harness, shop):
    return harness.finish(shop, lambda copy: write_files(copy, {"a.txt": CHANGED, "new/b.txt": "run\n"}))


def commit(shop):
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Keep it")


def has_change(shop):
    return "run" in (shop / "a.txt").read_text(), (shop / "new").exists()


@pytest.mark.parametrize("is_branched_first", [True, False])
@pytest.mark.parametrize("is_edited_later", [True, False])
def test_a_change_committed_on_another_branch_is_undone_only_there(
    harness, shop, id, is_branched_first, is_edited_later
):
    if is_branched_first:
        git(shop, "checkout", "-b", "feature")
    harness.review.apply(id)
    git(shop, "checkout", "-B", "feature")
    if is_edited_later:
        (shop / "a.txt").write_text(CHANGED + "mine\n")
    commit(shop)
    git(shop, "checkout", "main")

    with pytest.raises(UserError, match="not in the project's files but on the branch 'feature'") as refusal:
        harness.review.undo(id)
    assert ("the project is now on the branch 'main'" in str(refusal.value)) == is_branched_first
    assert harness.tasks.get(id).status == "applied"

    git(shop, "checkout", "feature")
    assert "You had committed it" in harness.review.undo(id).reason
    assert has_change(shop) == (False, False)


@pytest.mark.quick
def test_a_change_of_which_only_a_part_came_along_is_left_whole(harness, shop, id):
    harness.review.apply(id)
    git(shop, "checkout", "-b", "feature")
    git(shop, "commit", "-am", "Only what was tracked")
    git(shop, "checkout", "main")
    with pytest.raises(UserError, match=r"The change to 'a\.txt' is not in the project's files"):
        harness.review.undo(id)
    assert has_change(shop) == (False, True)


@pytest.mark.parametrize("options", [(), ("--include-untracked",)])
def test_a_stashed_change_is_not_undone(harness, shop, id, options):
    harness.review.apply(id)
    git(shop, "stash", *options)
    with pytest.raises(UserError, match=r"but in stash@\{0\}"):
        harness.review.undo(id)
    git(shop, "stash", "pop")
    assert (harness.review.undo(id).reason, has_change(shop)) == ("", (False, False))


@pytest.mark.quick
def test_a_change_that_was_merged_is_undone_here_and_the_other_branch_is_named(harness, shop, id):
    git(shop, "checkout", "-b", "feature")
    harness.review.apply(id)
    commit(shop)
    git(shop, "checkout", "main")
    git(shop, "merge", "feature")
    reason = harness.review.undo(id).reason
    assert "applied on the branch 'feature', and undone on the branch 'main'" in reason
    assert ("A copy of the change is on the branch 'feature'" in reason, has_change(shop)) == (True, (False, False))


def test_a_change_that_the_user_threw_away_is_undone_whatever_other_branches_have_done(harness, shop, id):
    harness.review.apply(id)
    git(shop, "checkout", ".")
    git(shop, "clean", "-fd")
    git(shop, "checkout", "-b", "other")
    (shop / "a.txt").write_text(LINES + "other\n")
    commit(shop)
    git(shop, "checkout", "main")
    assert harness.review.undo(id).reason == "The change was already gone from 'a.txt', 'new/b.txt'."


def test_a_second_apply_that_finds_the_change_in_place_can_still_be_undone(harness, shop, id):
    harness.review.apply(id)
    commit(shop)
    harness.review.undo(id)
    git(shop, "checkout", ".")
    assert (harness.review.apply(id).reason, has_change(shop)) == ("", (True, True))
    harness.review.undo(id)
    assert has_change(shop) == (False, False)


@pytest.mark.parametrize("mine", ["", "mine\n"])
def test_after_a_restore_to_before_the_apply_a_second_one_keeps_the_first_ones_record(
    harness, shop, id, tmp_path, mine
):
    harness.database.copy_to(tmp_path / "backup.db")
    harness.review.apply(id)
    (shop / "a.txt").write_text(CHANGED + mine)
    harness.database.replace_with(tmp_path / "backup.db")
    harness.review.apply(id)
    harness.review.undo(id)
    assert ((shop / "a.txt").read_text(), (shop / "new").exists()) == (LINES + mine, False)


def test_what_the_project_had_before_apply_is_never_taken_out_and_never_called_undone(harness, shop, id):
    write_files(shop, {"a.txt": CHANGED, "new/b.txt": "run\n"})
    before = contents(shop)
    assert "already had the change in 'a.txt', 'new/b.txt'" in harness.review.apply(id).reason
    with pytest.raises(UserError, match="wrote nothing"):
        harness.review.undo(id)
    assert (harness.tasks.get(id).status, contents(shop)) == ("applied", before)
