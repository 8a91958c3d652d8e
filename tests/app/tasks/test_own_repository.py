"""The copy's repository has the project's history, and nothing else of the user's."""

import subprocess

import pytest

from autoclawd.app.tasks import history
from autoclawd.app.tasks.own_repository import UNCOMMITTED
from autoclawd.app.tasks.workspace import Workspace
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents
from tests.windows.skipping import IS_WINE


def commit(folder, subject, files):
    write_files(folder, files)
    git(folder, "add", "--force", *files)
    git(folder, "commit", "-m", subject)


def copy_of(project, tmp_path):
    (workspace := Workspace(tmp_path / "run")).create(project)
    return workspace


def said(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True).stdout.decode("latin-1")


def subjects(folder):
    return said(folder, "log", "--format=%s").splitlines()


def everything(workspace):
    objects = said(workspace.copy, "--no-replace-objects", "cat-file", "--batch-all-objects", "--batch")
    return objects + str(contents(workspace.copy / ".git"))


def test_log_blame_and_tags_are_the_projects_and_diff_shows_only_the_runs_changes(tmp_path):
    shop = make_project(tmp_path / "shop", {"a.py": "one\n", "gone.py": "x\n"})
    git(shop, "tag", "-a", "v1", "-m", "First")
    git(shop, "checkout", "-b", "feature")
    commit(shop, "Add two", {"a.py": "one\ntwo\n"})
    write_files(shop, {"a.py": "one\ntwo\nunsaved\n", "new.py": ""})
    (shop / "gone.py").unlink()
    before = contents(shop)

    copy = copy_of(shop, tmp_path).copy

    assert subjects(copy) == [UNCOMMITTED, *subjects(shop)]
    assert said(copy, "blame", "-sL1,2", "a.py") == said(shop, "blame", "-sL1,2", "a.py")
    assert (said(copy, "describe")[:5], said(copy, "status", "-sb")) == ("v1-2-", "## feature\n")
    write_files(copy, {"a.py": "changed\n"})
    assert said(copy, "diff", "--name-only") == "a.py\n"
    said(copy, "checkout", "a.py")
    assert ((copy / "a.py").read_text(), contents(shop)) == ("one\ntwo\nunsaved\n", before)


def test_no_stash_other_branch_remote_or_file_that_is_held_back_can_be_read(tmp_path):
    shop = make_project(tmp_path / "shop", {".env.example": "KEY=\n"})
    commit(shop, "Copy the example", {".env": "KEY=\n"})
    commit(shop, "Oops", {".env": "KEY=hidden-1", "local/notes.txt": "hidden-2", "old.pem": "hidden-3"})
    git(shop, "rm", "--cached", "local/notes.txt")
    git(shop, "rm", "old.pem")
    commit(shop, "Ignore them", {".gitignore": "local/\n"})
    git(shop, "checkout", "-b", "other")
    commit(shop, "hidden-4", {"b.py": "hidden-5"})
    git(shop, "checkout", "-")
    write_files(shop, {"c.py": "hidden-6"})
    git(shop, "stash", "--include-untracked")
    git(shop, "remote", "add", "origin", "https://me:hidden-7@own.invalid/shop")
    git(shop, "gc")
    git(shop, "rm", "--cached", ".env")

    workspace = copy_of(shop, tmp_path)

    assert "hidden-" not in everything(workspace)
    shown = said(workspace.copy, "log", "--patch")
    assert ("+KEY=\n" in shown, "AutoClawd holds this file back" in shown) == (True, True)


def test_a_package_has_its_own_history_and_nothing_of_its_neighbours(tmp_path):
    mono = make_project(tmp_path / "mono", {"api/hidden-1.py": "hidden-2"})
    commit(mono, "Begin the web", {"apps/web/a.js": "one\n", ".gitignore": "/apps/*/out\n/a.log\n"})
    git(mono, "checkout", "-b", "side")
    commit(mono, "Add b", {"apps/web/b.js": "b\n"})
    git(mono, "checkout", "-")
    commit(mono, "hidden-3", {"api/hidden-1.py": "hidden-4"})
    commit(mono, "Add two", {"apps/web/a.js": "one\ntwo\n"})
    git(mono, "merge", "side", "-m", "Merge")

    workspace = copy_of(mono / "apps/web", tmp_path)

    assert sorted(subjects(workspace.copy)) == ["Add b", "Add two", "Begin the web", "Merge"]
    assert "hidden-" not in everything(workspace)
    write_files(workspace.copy, {"out/a.js": "", "a.log": ""})
    assert (said(workspace.copy, "status", "-s"), workspace.capture()) == ("?? a.log\n", ["out/a.js"])


@pytest.mark.parametrize("cut_by", ["clone", "limit"])
def test_a_history_that_is_cut_short_ends_cleanly(tmp_path, monkeypatch, cut_by):
    shop = make_project(tmp_path / "shop")
    for subject in ("Two", "Three"):
        commit(shop, subject, {"app.py": subject})
    if cut_by == "clone":
        if IS_WINE:
            pytest.skip("Wine lacks a shell, which git needs to clone.")
        git(tmp_path, "clone", "--depth=2", shop.as_uri(), shop := tmp_path / "clone")
    else:
        monkeypatch.setattr(history, "MOST_COMMITS", 2)
    assert subjects(copy_of(shop, tmp_path).copy) == ["Three", "Two"]


def test_a_shelved_copy_keeps_no_history_and_gets_it_back_with_the_runs_stash(tmp_path):
    shop = make_project(tmp_path / "shop")
    workspace = copy_of(shop, tmp_path)
    write_files(workspace.copy, {"app.py": "stashed\n"})
    said(workspace.copy, "stash")
    workspace.rest(is_needed=True)
    assert list(workspace.folder.rglob("*.pack")) == []
    first = subjects(shop)
    commit(shop, "Later", {"b.py": ""})

    workspace.reopen(shop)

    said(workspace.copy, "stash", "pop")
    assert (subjects(workspace.copy), (workspace.copy / "app.py").read_text()) == (first, "stashed\n")


def test_a_renewed_repository_has_none_of_the_runs_settings_and_still_shows_its_changes(tmp_path):
    workspace = copy_of(shop := make_project(tmp_path / "shop"), tmp_path)
    write_files(workspace.copy, {"app.py": "changed\n", ".git/hooks/pre-commit": "planted"})
    workspace.renew_repository(shop)
    assert (said(workspace.copy, "status", "-s"), "planted" in everything(workspace)) == (" M app.py\n", False)
