"""Copies, Apply and Undo on the disks of macOS and Windows, whose ways are imitated here."""

import os
import stat
import sys
from pathlib import Path

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage import home
from autoclawd.app.tasks import entries, workspace, writing
from autoclawd.app.tasks.commit_tree import tree_with
from autoclawd.app.tasks.spelling import DiskSpelling, GitSpelling
from autoclawd.app.tasks.user_repository import UserRepository
from tests.fixtures.product import git, make_project, write_files
from tests.windows.skipping import windows_lacks


@pytest.fixture
def read_only_files_stay(monkeypatch):
    unlink = os.unlink

    def as_on_windows(path, *, dir_fd=None):
        if not os.lstat(path, dir_fd=dir_fd).st_mode & stat.S_IWUSR:
            raise PermissionError(13, "Access is denied", path)
        unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", as_on_windows)
    monkeypatch.setattr(home, "READ_ONLY_FILES_STAY", True)


def test_read_only_files_are_deleted_by_apply_and_with_the_runs_folder(harness, tmp_path, read_only_files_stay):
    shop = make_project(tmp_path / "shop")
    (shop / "app.py").chmod(0o444)
    harness.review.apply(harness.finish(shop, lambda copy: home.remove(copy / "app.py")))
    assert not (shop / "app.py").exists()
    assert [file for file in harness.workspace.folder.rglob("*") if not file.stat().st_mode & stat.S_IWUSR]
    harness.workspace.remove()
    assert not harness.workspace.folder.exists()


@pytest.mark.parametrize("has_bit", [False, True], ids=["Windows", "exFAT"])
def test_a_file_that_only_seems_executable_is_applied_and_undone(harness, tmp_path, monkeypatch, has_bit):
    shop = make_project(tmp_path / "shop")
    id = harness.finish(shop, lambda copy: write_files(copy, {"build.bat": "echo\r\n"}))
    chmod = Path.chmod
    monkeypatch.setattr(Path, "chmod", lambda path, mode: chmod(path, mode | 0o111 * (path.parent == shop)))
    monkeypatch.setattr(entries, "HAS_EXECUTABLE_BIT", has_bit)
    harness.review.apply(id)
    assert (shop / "build.bat").read_bytes() == b"echo\r\n"
    harness.review.undo(id)
    assert not (shop / "build.bat").exists()


@windows_lacks("names that differ only in case")
def test_the_indexs_names_are_given_as_the_disk_has_them(tmp_path):
    write_files(tmp_path, {"Src/a.py": "", "Src/b.py": "", "README.md": "", "Cafe\u0301/x": "", "x": "", "X": ""})
    in_index = ["Src/a.py", "src/B.py", "Readme.md", "caf\u00e9/x", "Cafe\u0301/x", "x", "X"]
    on_disk = ["Src/a.py", "Src/b.py", "README.md", "Caf\u00e9/x", "Cafe\u0301/x", "x", "X"]
    assert list(map(DiskSpelling(tmp_path).of, in_index)) == on_disk


def test_hard_links_part_where_no_access_list_can_be_copied(harness, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "copy_access_list", lambda source, target: False)
    shop = make_project(tmp_path / "shop", {"a": "old"}, with_git=False)
    (shop / "b").hardlink_to(shop / "a")
    harness.review.apply(harness.finish(shop, lambda copy: write_files(copy, {"a": "one", "b": "two"})))
    assert [(shop / name).read_text() for name in "ab"] == ["one", "two"]


def test_a_change_is_undone_after_git_has_rewritten_its_line_ends(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"a": "one\ntwo\n"})
    git(shop, "config", "core.autocrlf", "true")
    id = harness.finish(shop, lambda copy: write_files(copy, {"a": "one\n2\n", "b": "new\n"}))
    harness.review.apply(id)
    for command in ("add .", "commit -m Mine", "checkout HEAD~", "checkout -"):
        git(shop, *command.split())
    assert (shop / "b").read_bytes() == b"new\r\n"
    harness.review.undo(id)
    assert {each.name: each.read_bytes() for each in shop.glob("?")} == {"a": b"one\r\ntwo\r\n"}


def test_the_disks_names_are_given_as_git_has_them():
    in_git = GitSpelling(["Src/a.py", "src/b.py", "lib/deep/c.py"])
    on_disk = ["Src/a.py", "Src/b.py", "LIB/Deep/New.py", "Other/d.py"]
    assert list(map(in_git.of, on_disk)) == ["Src/a.py", "src/b.py", "lib/deep/New.py", "Other/d.py"]


def test_a_commit_keeps_gits_case_unless_the_run_changed_it(harness, tmp_path):
    shop = make_project(tmp_path / "shop", {"src/a.py": "old\n", "notes.md": "x\n"})
    (shop / "src").rename(shop / "other").rename(shop / "Src")

    def change(copy):
        write_files(copy, {"Src/a.py": "new\n", "Src/b.py": ""})
        (copy / "notes.md").rename(copy / "other").rename(copy / "NOTES.md")

    harness.finish(shop, change)
    git(shop, "config", "core.ignoreCase", "true")
    repository = UserRepository(shop, os.environ)
    edits = [edit for edit in harness.workspace.snapshots.edits() if not entries.is_folder(edit.after or edit.before)]
    tree = tree_with(edits, repository, repository.resolve("HEAD"))
    assert repository.ask("ls-tree", "-r", "--name-only", tree).split() == ["NOTES.md", "src/a.py", "src/b.py"]
    assert repository.ask("show", f"{tree}:src/a.py") == "new"


@windows_lacks("names that differ only in case")
def test_names_that_the_homes_disk_would_merge_are_refused(harness, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "ignores_case", lambda folder: True)
    with pytest.raises(UserError, match="'Src', 'src' differ only in case"):
        harness.finish(make_project(tmp_path / "shop", {"Src/a.py": "", "src/b.py": ""}), lambda copy: None)


@pytest.mark.parametrize("is_supported", [True, False])
def test_on_macos_a_journal_is_flushed_from_the_drives_cache(tmp_path, monkeypatch, is_supported):
    fcntl = pytest.importorskip("fcntl")
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if not is_supported:
            raise OSError(45, "Operation not supported")

    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        mac.setattr(fcntl, "fcntl", control)
        mac.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        home.write_atomically(tmp_path / "journal", b"{}")
    assert calls == ([51] if is_supported else [51, "fsync"])
