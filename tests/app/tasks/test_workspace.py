"""What goes into a run's copy, and what comes out of it as a diff."""

import os

import pytest

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents
from tests.windows.skipping import wine_lacks


def copied(harness, folder):
    harness.finish(folder, lambda copy: None)
    files = (path for path, (_, content) in contents(harness.workspace.copy).items() if content is not None)
    return sorted(path for path in files if not path.startswith(".git/"))


@pytest.mark.parametrize("with_git", [True, False])
def test_the_copy_has_unsaved_work_but_nothing_ignored(harness, tmp_path, with_git):
    shop = make_project(tmp_path / "shop", {".gitignore": "*.log\n", "a.py": "", "gone.py": ""}, with_git=with_git)
    write_files(shop, {"new/b.py": "", "debug.log": "", ".env": "SECRET=1", "node_modules/x/index.js": ""})
    (shop / "gone.py").unlink()
    os.mkfifo(shop / "pipe")
    assert copied(harness, shop) == [".gitignore", "a.py", "new/b.py"]


def test_a_subfolder_of_a_repository_obeys_the_rules_above_it(harness, tmp_path):
    mono = make_project(tmp_path / "mono", {".gitignore": "*.log\n", "shop/a.py": "", "blog/b.py": ""})
    write_files(mono, {"shop/debug.log": ""})
    assert copied(harness, mono / "shop") == ["a.py"]


def test_a_folder_that_an_outer_repository_ignores_is_copied_all_the_same(harness, tmp_path):
    outer = make_project(tmp_path / "outer", {".gitignore": "/code/\n"})
    write_files(outer, {"code/shop/a.py": ""})
    assert copied(harness, outer / "code/shop") == ["a.py"]


@wine_lacks("a shell, which git needs to clone")
def test_a_change_in_a_submodule_is_shown_and_applied(harness, tmp_path):
    library, shop = make_project(tmp_path / "library", {"lib.py": "old\n"}), make_project(tmp_path / "shop")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor")
    id = harness.finish(shop, lambda copy: write_files(copy, {"vendor/lib.py": "new\n"}))
    assert not (harness.workspace.copy / "vendor/.git").exists()
    assert harness.review.apply(id).files == ("vendor/lib.py",)
    assert (shop / "vendor/lib.py").read_text() == "new\n"


def test_a_tracked_folder_that_became_a_link_is_not_followed(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"data/a.txt": "private"})
    (shop / "data").rename(tmp_path / "elsewhere")
    (shop / "data").symlink_to(tmp_path / "elsewhere")
    assert copied(harness, shop) == ["data"]
    (shop / ".git/info/exclude").write_text("data")
    assert copied(harness, shop) == []


def test_a_run_cannot_hide_a_file_by_ignoring_it_nor_bring_in_an_ignored_one(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {".gitignore": "build/\n"})
    made = {".gitignore": "hidden.py\n", "hidden.py": "x", "build/out": "x", ".git/config": "x", "a/.git/HEAD": "x"}
    id = harness.finish(shop, lambda copy: write_files(copy, made))
    assert harness.tasks.get(id).files == (".gitignore", "hidden.py")


def test_the_diff_counts_lines_and_marks_binary_files_and_links(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"a.txt": "one\ntwo\n", "b.bin": b"\0\1", "c.txt": "x\n"})

    def change(copy):
        write_files(copy, {"a.txt": "one\n2\n3\n", "b.bin": b"\0\2"})
        (copy / "c.txt").unlink()
        (copy / "d").symlink_to("a.txt")

    files = harness.review.diff(harness.finish(shop, change))

    assert [tuple(vars(file.change).values())[:6] for file in files] == [
        ("a.txt", "modified", 2, 1, False, False),
        ("b.bin", "modified", 0, 0, True, False),
        ("c.txt", "deleted", 0, 1, False, False),
        ("d", "added", 1, 0, False, True),
    ]
    assert files[0].patch.endswith(" one\n-two\n+2\n+3\n")


def test_a_file_that_became_a_folder_has_a_patch_of_its_own(harness, tmp_path):
    def change(copy):
        (copy / "app.py").unlink()
        write_files(copy, {"app.py/inner": "inside\n"})

    files = harness.review.diff(harness.finish(make_project(tmp_path / "shop"), change))

    assert [file.patch.splitlines()[-1] for file in files] == ["-VERSION = 1", "+inside"]


def test_a_very_long_patch_is_cut_short(harness, tmp_path):
    id = harness.finish(make_project(tmp_path / "shop"), lambda copy: write_files(copy, {"big": "line\n" * 200_000}))
    assert harness.review.diff(id)[0].patch.endswith("+line\n\\ The rest is too long to show.\n")


@pytest.mark.parametrize("limit", ["PROJECT_FILES", "PROJECT_BYTES"])
def test_a_project_or_a_result_over_a_limit_is_refused(harness, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    three = {"a": "x", "b": "x", "c": "x"}
    with pytest.raises(UserError, match="Add a subfolder"):
        copied(harness, make_project(tmp_path / "large", three))
    with pytest.raises(UserError, match="The run's result is over the limit"):
        harness.finish(make_project(tmp_path / "small", {"a": "x"}), lambda copy: write_files(copy, three))


def test_a_worktree_is_copied_and_changed_without_moving_any_branch(harness, tmp_path):
    shop, tree = make_project(tmp_path / "shop"), tmp_path / "tree"
    git(shop, "worktree", "add", "-b", "feature", tree)
    before = contents(shop)
    id = harness.finish(tree, lambda copy: write_files(copy, {"app.py": "VERSION = 2\n"}))
    git(harness.workspace.copy, "commit", "-am", "Mine")
    harness.review.apply(id)
    assert ((tree / "app.py").read_text(), contents(shop)) == ("VERSION = 2\n", before)


def test_a_change_to_a_subfolder_of_a_repository_lands_in_that_subfolder(harness, tmp_path):
    mono = make_project(tmp_path / "mono", {"a.py": "top\n", "shop/a.py": "old\n"})
    harness.review.apply(harness.finish(mono / "shop", lambda copy: write_files(copy, {"a.py": "new\n"})))
    assert [(mono / name).read_text() for name in ("a.py", "shop/a.py")] == ["top\n", "new\n"]
