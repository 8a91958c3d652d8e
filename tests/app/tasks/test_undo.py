"""A task is undone only when its change is gone, whatever has happened to the repository or the database since."""

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.desk import contents
from tests.fixtures.product import git, make_project, write_files

LINES = "".join(f"line {number}\n" for number in range(10))
CHANGED = LINES.replace("line 0", "run")


@pytest.fixture
def shop(tmp_path):
    shop = make_project(tmp_path / "shop", {"a.txt": LINES, "z.txt": LINES})
    git(shop, "branch", "-M", "main")
    return shop


@pytest.fixture
def id(desk, shop):
    return desk.finish(shop, lambda copy: write_files(copy, {"a.txt": CHANGED, "new/b.txt": "run\n"}))


def commit(shop):
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Keep it")


def has_change(shop):
    return "run" in (shop / "a.txt").read_text(), (shop / "new").exists()


@pytest.mark.parametrize("is_branched_first", [True, False])
@pytest.mark.parametrize("is_edited_later", [True, False])
def test_a_change_committed_on_another_branch_is_undone_only_there(desk, shop, id, is_branched_first, is_edited_later):
    if is_branched_first:
        git(shop, "checkout", "-b", "feature")
    desk.review.apply(id)
    git(shop, "checkout", "-B", "feature")
    if is_edited_later:
        (shop / "a.txt").write_text(CHANGED + "mine\n")
    commit(shop)
    git(shop, "checkout", "main")

    with pytest.raises(UserError, match="not in the project's files but on the branch 'feature'") as refusal:
        desk.review.undo(id)
    assert ("the project is now on the branch 'main'" in str(refusal.value)) == is_branched_first
    assert desk.tasks.get(id).status == "applied"

    git(shop, "checkout", "feature")
    assert "You had committed it" in desk.review.undo(id).reason
    assert has_change(shop) == (False, False)


def test_a_change_of_which_only_a_part_came_along_is_left_whole(desk, shop, id):
    desk.review.apply(id)
    git(shop, "checkout", "-b", "feature")
    git(shop, "commit", "-am", "Only what was tracked")
    git(shop, "checkout", "main")
    with pytest.raises(UserError, match=r"The change to 'a\.txt' is not in the project's files"):
        desk.review.undo(id)
    assert has_change(shop) == (False, True)


@pytest.mark.parametrize("options", [(), ("--include-untracked",)])
def test_a_stashed_change_is_not_undone(desk, shop, id, options):
    desk.review.apply(id)
    git(shop, "stash", *options)
    with pytest.raises(UserError, match=r"but in stash@\{0\}"):
        desk.review.undo(id)
    git(shop, "stash", "pop")
    assert (desk.review.undo(id).reason, has_change(shop)) == ("", (False, False))


def test_a_change_that_was_merged_is_undone_here_and_the_other_branch_is_named(desk, shop, id):
    git(shop, "checkout", "-b", "feature")
    desk.review.apply(id)
    commit(shop)
    git(shop, "checkout", "main")
    git(shop, "merge", "feature")
    reason = desk.review.undo(id).reason
    assert "applied on the branch 'feature', and undone on the branch 'main'" in reason
    assert ("A copy of the change is on the branch 'feature'" in reason, has_change(shop)) == (True, (False, False))


def test_a_change_that_the_user_threw_away_is_undone_whatever_other_branches_have_done(desk, shop, id):
    desk.review.apply(id)
    git(shop, "checkout", ".")
    git(shop, "clean", "-fd")
    git(shop, "checkout", "-b", "other")
    (shop / "a.txt").write_text(LINES + "other\n")
    commit(shop)
    git(shop, "checkout", "main")
    assert desk.review.undo(id).reason == "The change was already gone from 'a.txt', 'new/b.txt'."


def test_a_second_apply_that_finds_the_change_in_place_can_still_be_undone(desk, shop, id):
    desk.review.apply(id)
    commit(shop)
    desk.review.undo(id)
    git(shop, "checkout", ".")
    assert (desk.review.apply(id).reason, has_change(shop)) == ("", (True, True))
    desk.review.undo(id)
    assert has_change(shop) == (False, False)


@pytest.mark.parametrize("mine", ["", "mine\n"])
def test_after_a_restore_to_before_the_apply_a_second_one_keeps_the_first_ones_record(desk, shop, id, tmp_path, mine):
    desk.database.copy_to(tmp_path / "backup.db")
    desk.review.apply(id)
    (shop / "a.txt").write_text(CHANGED + mine)
    desk.database.replace_with(tmp_path / "backup.db")
    desk.review.apply(id)
    desk.review.undo(id)
    assert ((shop / "a.txt").read_text(), (shop / "new").exists()) == (LINES + mine, False)


def test_what_the_project_had_before_apply_is_never_taken_out_and_never_called_undone(desk, shop, id):
    write_files(shop, {"a.txt": CHANGED, "new/b.txt": "run\n"})
    before = contents(shop)
    assert "already had the change in 'a.txt', 'new/b.txt'" in desk.review.apply(id).reason
    with pytest.raises(UserError, match="wrote nothing"):
        desk.review.undo(id)
    assert (desk.tasks.get(id).status, contents(shop)) == ("applied", before)
