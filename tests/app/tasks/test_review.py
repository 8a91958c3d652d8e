"""Apply and Undo."""

import os
import random
import shutil
import tracemalloc

import pytest

from autoclawd.app.domain.errors import UserError
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents
from tests.windows.skipping import IS_WINDOWS, windows_lacks

LINES = "".join(f"line {number}\n" for number in range(10))


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "shop", {"a.txt": LINES, "z.txt": LINES})


def writing(files):
    return lambda copy: write_files(copy, files)


def test_apply_and_undo_merge_with_what_the_user_changed_meanwhile(harness, shop):
    id = harness.finish(shop, writing({"a.txt": LINES.replace("line 0", "run")}))
    (shop / "a.txt").write_text(LINES.replace("line 9", "before"))
    harness.review.apply(id)
    assert (shop / "a.txt").read_text() == LINES.replace("line 0", "run").replace("line 9", "before")

    (shop / "a.txt").write_text((shop / "a.txt").read_text().replace("line 5", "after"))
    harness.review.undo(id)
    assert (shop / "a.txt").read_text() == LINES.replace("line 5", "after").replace("line 9", "before")


@pytest.mark.parametrize(
    ("meanwhile", "named"),
    [
        (writing({"z.txt": "the user's\n"}), "z.txt"),
        (lambda shop: (shop / "z.txt").unlink(), "z.txt"),
        (writing({"new/b.txt": "the user's\n"}), "new/b.txt"),
        (writing({"new": "a file where the folder goes"}), "new"),
        (lambda shop: (shop / "new").symlink_to(shop.parent), "new"),
    ],
)
def test_a_conflict_is_named_and_changes_nothing(harness, shop, meanwhile, named):
    id = harness.finish(shop, writing({"a.txt": "run\n", "new/b.txt": "run\n", "z.txt": "run\n"}))
    meanwhile(shop)
    before = contents(shop)
    with pytest.raises(UserError, match=f"conflict with this one in '{named}',"):
        harness.review.apply(id)
    assert (contents(shop), harness.tasks.get(id).status) == (before, "review")


def test_undo_keeps_a_new_file_that_the_user_has_since_edited(harness, shop):
    id = harness.finish(shop, writing({"new.txt": "run\n"}))
    harness.review.apply(id)
    (shop / "new.txt").write_text("run\nand mine\n")
    with pytest.raises(UserError, match=r"new\.txt"):
        harness.review.undo(id)
    assert (shop / "new.txt").read_text() == "run\nand mine\n"


def test_undo_leaves_a_new_folder_in_which_the_user_has_put_something(harness, shop):
    id = harness.finish(shop, writing({"new/run.txt": ""}))
    harness.review.apply(id)
    (shop / "new/mine.txt").touch()
    harness.review.undo(id)
    assert list(contents(shop / "new")) == ["mine.txt"]


def test_a_diff_marks_the_files_that_the_user_has_changed_since_until_it_is_applied(harness, shop):
    def stale():
        return [file.change.path for file in harness.review.diff(id) if file.is_stale]

    id = harness.finish(shop, writing({"a.txt": LINES + "run\n", "new.txt": "run\n", "z.txt": "run\n"}))
    assert stale() == []
    write_files(shop, {"a.txt": "mine\n" + LINES, "new.txt": "run\n", "unrelated.txt": ""})
    assert stale() == ["a.txt", "new.txt"]
    harness.review.apply(id)
    assert stale() == []


@pytest.mark.parametrize("new", ["moved/b.txt", "A.txt"])
def test_a_rename_and_a_change_of_mode_are_applied_and_undone(harness, shop, new):
    def change(copy):
        (copy / new).parent.mkdir(exist_ok=True)
        (copy / "a.txt").rename(copy / "other").rename(copy / new)
        (copy / "z.txt").chmod(0o755)

    before, id = contents(shop), harness.finish(shop, change)
    harness.review.apply(id)
    after = contents(shop)
    assert ("a.txt" in after, after[new]) == (False, before["a.txt"])
    assert IS_WINDOWS or after["z.txt"][0] == 0o100755
    harness.review.undo(id)
    assert contents(shop) == before


def test_the_index_branches_and_stash_are_not_touched(harness, shop):
    (shop / "a.txt").write_text("stashed")
    git(shop, "stash")
    (shop / "z.txt").write_text("staged")
    git(shop, "add", ".")
    before = contents(shop / ".git")
    id = harness.finish(shop, writing({"a.txt": "run", "z.txt": "run"}))
    for step in (harness.review.apply, harness.review.undo, harness.review.apply):
        step(id)
        assert contents(shop / ".git") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["with space", "-rf", ":(top)x", "*", "new\nline", 'quo"te\\', "naïve", "e\u0301", "\udcff"]
)
def test_odd_names_and_exact_bytes_and_modes_survive(harness, tmp_path, name):
    shop = make_project(tmp_path / "shop", {".gitattributes": "* text=auto eol=lf\n"})
    write_files(shop, {name: b"one\r\ntwo\xe9\r\n"})
    (shop / name).chmod(0o640)
    before = contents(shop)
    id = harness.finish(shop, writing({name: b"one\r\n2\xe9\r\n", f"d/{name}": b"\0"}))
    assert [file.patch.count("diff --git") for file in harness.review.diff(id)] == [1, 1]

    harness.review.apply(id)
    assert contents(shop)[name] == (0o100640, b"one\r\n2\xe9\r\n")
    harness.review.undo(id)
    assert contents(shop) == before


@pytest.mark.parametrize("target", ["..", "/etc", "out/x"])
def test_a_link_that_leads_out_of_the_project_is_not_applied(harness, shop, target):
    (shop / "out").symlink_to(shop.parent)
    id = harness.finish(shop, lambda copy: (copy / "link").symlink_to(target))
    with pytest.raises(UserError, match="leads out of the project"):
        harness.review.apply(id)
    assert not (shop / "link").is_symlink()


def test_only_a_diff_in_review_is_applied_and_only_an_applied_one_undone(harness, shop):
    id = harness.finish(shop, writing({"a.txt": "run"}))
    with pytest.raises(UserError, match="Only an applied one"):
        harness.review.undo(id)
    harness.review.apply(id)
    with pytest.raises(UserError, match="Only a diff in review"):
        harness.review.apply(id)


def test_a_chain_of_new_links_that_leads_out_is_not_applied_and_one_that_stays_inside_is(harness, shop):
    def linking(links):
        return lambda copy: [(copy / name).symlink_to(target) for name, target in links.items()]

    with pytest.raises(UserError, match="leads out of the project"):
        harness.review.apply(harness.finish(shop, linking({"here": ".", "up": "here/.."})))
    harness.review.apply(harness.finish(shop, linking({"here": ".", "text": "here/a.txt", "loop": "loop"})))
    assert (shop / "text").read_text() == LINES


@pytest.mark.parametrize("is_linked", [False, True])
@windows_lacks("extended attributes")
def test_a_file_keeps_its_owner_its_extended_attributes_and_its_hard_links(harness, shop, is_linked):
    def facts(file):
        status = file.stat()
        return status.st_uid, status.st_gid, status.st_mode, os.getxattr(file, "user.colour")

    changed, deleted, twin = shop / "a.txt", shop / "z.txt", shop.parent / "twin"
    for file in (changed, deleted):
        os.setxattr(file, "user.colour", b"\0red")
        if os.getuid() == 0:
            os.chown(file, 1234, 5678)
        file.chmod(0o2750)
    if is_linked:
        twin.hardlink_to(changed)
    before = facts(changed)
    id = harness.finish(shop, lambda copy: ((copy / "a.txt").write_text("run"), (copy / "z.txt").unlink()))

    harness.review.apply(id)
    assert (facts(changed), (twin if is_linked else changed).read_text()) == (before, "run")
    harness.review.undo(id)
    assert (facts(changed), facts(deleted), (twin if is_linked else changed).read_text()) == (before, before, LINES)


def test_a_file_whose_owner_cannot_be_given_to_a_new_one_is_written_in_place(harness, shop, monkeypatch):
    id, inode = harness.finish(shop, writing({"a.txt": "run"})), (shop / "a.txt").stat().st_ino
    monkeypatch.setattr("autoclawd.app.tasks.writing.give_attributes", lambda *_: False)
    harness.review.apply(id)
    assert ((shop / "a.txt").stat().st_ino, (shop / "a.txt").read_text(), list(shop.glob(".auto*"))) == (
        inode,
        "run",
        [],
    )


@pytest.mark.parametrize("second", ["first", "second"])
def test_two_names_of_one_file_part_only_if_the_run_made_them_differ(harness, shop, second):
    (shop / "twin.txt").hardlink_to(shop / "a.txt")
    before, id = contents(shop), harness.finish(shop, writing({"a.txt": "first", "twin.txt": second}))
    harness.review.apply(id)
    assert [(shop / name).read_text() for name in ("a.txt", "twin.txt")] == ["first", second]
    assert (shop / "a.txt").samefile(shop / "twin.txt") == (second == "first")
    harness.review.undo(id)
    assert contents(shop) == before


@pytest.mark.slow
def test_a_large_file_is_never_held_in_memory(harness, shop):
    (shop / "data").write_bytes(b"old\0" * 4_000_000)
    id = harness.finish(shop, writing({"data": b"new\0" * 4_000_000}))
    tracemalloc.start()
    try:
        for step in (harness.review.diff, harness.review.apply, harness.review.undo):
            step(id)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()
    assert (shop / "data").read_bytes() == b"old\0" * 4_000_000


def scramble(folder, chance):
    """Put files, folders, links and nothing at a few paths, in place of whatever is there."""
    for _ in range(8):
        path = folder.joinpath(*chance.choices("abc", k=chance.randint(1, 3)))
        for place in (*reversed(path.parents), path):
            if place.is_relative_to(folder) and (place.is_symlink() or place.is_file()):
                place.unlink()
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        if (kind := chance.choice(["file", "file", "file", "link", "nothing"])) == "link":
            path.symlink_to("target")
        elif kind == "file":
            path.write_bytes(chance.choice([b"", b"x\r\n", b"\0", LINES.encode(), chance.randbytes(9)]))
            path.chmod(chance.choice([0o644, 0o600, 0o755, 0o700]))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_apply_gives_the_result_of_the_run_and_undo_gives_back_the_start(harness, tmp_path, seed):
    def files(folder):
        return {path: (mode & 0o170100, data) for path, (mode, data) in contents(folder).items() if data is not None}

    chance, shop = random.Random(seed), make_project(tmp_path / "shop", with_git=False)
    scramble(shop, chance)
    before = contents(shop)
    id = harness.finish(shop, lambda copy: scramble(copy, chance))

    harness.review.apply(id)
    assert files(shop) == files(harness.workspace.copy)
    harness.review.undo(id)
    assert contents(shop) == before
