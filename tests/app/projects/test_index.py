"""What the index of a project holds, and what it never reads or runs."""

import os
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from autoclawd.app.projects import terms
from autoclawd.app.projects.matching import has_phrase, telling_terms
from autoclawd.app.projects.terms import TermCounts
from tests.fixtures.product import git, make_project, write_files
from tests.windows.skipping import windows_lacks, wine_lacks

FILES = {f"module{n}.py": "VERSION = 1\n" for n in range(4)}


def knows(index, phrase):
    parts = (index.contents.text, index.contents.names, index.contents.description, index.activity.edited_text)
    return any(has_phrase(part, phrase) for part in parts)


def written_at(moment, *files):
    for file in files:
        os.utime(file, (moment, moment))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("def parseHTTPHeaders():", "the parsed HTTP header"),
        ("RETRY_DELAYS = 3", "retry delay"),
        ("class Webhook:", "web hooks"),
        ("a web-hook", "webhook"),
        ("cache_entries", "caching entry"),
        ("# 更新购物车的总价", "购物车"),
        ("Gro\u0308ße", "größe"),
    ],
)
def test_code_and_speech_give_the_same_terms(written, spoken):
    assert has_phrase(TermCounts.of([written]), spoken)
    assert not has_phrase(TermCounts.of(["something else"]), spoken)


def test_past_the_limit_the_rarest_terms_go(monkeypatch):
    monkeypatch.setattr(terms, "MOST_TERMS", 50)
    monkeypatch.setattr(terms, "_BATCH", 100)
    counts = TermCounts.of(f"basket {n}" for n in range(500))
    assert (len(counts.keys), counts.counts.max(), counts.total) == (50, 500, 500)


def test_it_holds_names_identifiers_dependencies_the_readme_the_branch_and_subjects(project, make_indexer):
    files = {"cart/voucher.py": "def apply_discount(): ...", "README.md": "Sells teapots", "Gemfile": "gem 'braintree'"}
    make_project(project.path, files)
    git(project.path, "checkout", "-b", "gift-wrap")
    git(project.path, "commit", "--allow-empty", "-m", "Round the postage")
    index = make_indexer().get(project)
    assert has_phrase(index.contents.names, "voucher") and has_phrase(index.contents.text, "apply discount")
    assert all(has_phrase(index.contents.description, each) for each in ("teapots", "braintree"))
    assert all(has_phrase(index.activity.latest, each) for each in ("gift wrap", "postage"))
    assert {"braintree", "teapots", "voucher"} <= set(telling_terms(index, 5))


@pytest.mark.parametrize("with_git", [True, False])
def test_ignored_secret_and_linked_files_are_left_out(project, make_indexer, tmp_path, with_git):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEA" * 4
    files = {
        ".gitignore": "out/\n",
        "app.py": "teapot",
        "out/built.js": "aardvark",
        "sub/.gitignore": "*.log",
        "sub/a.log": "aardvark",
        "node_modules/a/index.js": "aardvark",
        ".env.production": "aardvark",
        "aardvark.pem": "aardvark",
        "notes.txt": f"aardvark\n{key}",
        "picture.dat": b"aardvark\0",
    }
    make_project(project.path, files, with_git=with_git)
    write_files(tmp_path, {"outside/a.txt": "aardvark"})
    (project.path / "link.txt").symlink_to(tmp_path / "outside/a.txt")
    (project.path / "linked").symlink_to(tmp_path / "outside")
    os.mkfifo(project.path / "pipe")
    index = make_indexer().get(project)
    assert knows(index, "teapot") and not knows(index, "aardvark")


def test_a_file_with_a_secret_name_is_not_opened_and_no_source_is_stored(project, make_indexer, tmp_path):
    make_project(project.path, {"app.py": "PIN = 'aardvark'", "id_rsa": "key"})
    opened, is_watching = [], True
    sys.addaudithook(lambda event, given: opened.append(str(given[0])) if is_watching and event == "open" else None)
    make_indexer().get(project)
    is_watching = False
    assert {Path(each).name for each in opened} & {"app.py", "id_rsa"} == {"app.py"}
    [stored] = (tmp_path / "home/project-index").iterdir()
    assert b"aardvark" not in stored.read_bytes()


@windows_lacks("/bin/sh")
def test_nothing_in_the_configuration_of_git_is_run(project, make_indexer, tmp_path):
    whole = make_project(tmp_path / "whole", {"shop/app.py": "teapot", ".gitattributes": "* filter=x diff=x"})
    write_files(tmp_path, {"program": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (program := tmp_path / "program").chmod(0o700)
    (whole / "shop/app.py").write_text("kettle")
    tree = git(whole, "rev-parse", "HEAD^{tree}").strip()
    keys = "core.fsmonitor core.pager gpg.program filter.x.clean diff.x.textconv diff.external remote.origin.uploadpack"
    settings = dict.fromkeys(keys.split(), str(program)) | {"log.showSignature": "true"}
    # A partial clone fetches what it lacks.
    settings |= {"remote.origin.url": str(tmp_path), "remote.origin.promisor": "true", "protocol.file.allow": "always"}
    for key, value in settings.items():
        git(whole, "config", key, value)
    (whole / ".git/objects" / tree[:2] / tree[2:]).unlink()
    for folder in (whole, whole / "shop"):
        assert knows(make_indexer().get(replace(project, path=folder)), "kettle")
    assert not (tmp_path / "ran").exists()


def test_a_folder_of_a_larger_repository_has_only_its_own_subjects(project, make_indexer, tmp_path):
    whole = make_project(tmp_path / "whole", {"shop/app.py": "1", "blog/app.py": "1"})
    for folder, subject in (("shop", "Round the postage"), ("blog", "Paginate the feed")):
        (whole / folder / "app.py").write_text("2")
        git(whole, "commit", "-am", subject)
    subjects = make_indexer().get(replace(project, path=whole / "shop")).activity.subjects
    assert has_phrase(subjects, "postage") and not has_phrase(subjects, "feed")


@wine_lacks("a shell, which git needs to clone")
def test_a_clone_a_copy_and_a_checkout_are_no_edits_but_a_saved_file_and_a_commit_are(project, make_indexer, tmp_path):
    source = make_project(tmp_path / "source", FILES)
    (source / "module0.py").write_text("VERSION = 2\n")
    git(source, "commit", "-am", "Two")
    shutil.copytree(source, tmp_path / "copy", ignore=lambda *_: [".git"], copy_function=shutil.copy)
    git(tmp_path, "clone", source, project.path)

    def edited_at(folder=project.path):
        return make_indexer().get(replace(project, path=folder)).activity.edited_at

    assert (edited_at(), edited_at(tmp_path / "copy")) == (0, 0)
    written_at(time.time() - 3600, *project.path.glob("*.py"), *(tmp_path / "copy").iterdir())
    git(project.path, "checkout", "HEAD~")
    assert edited_at() == 0
    written_at(moment := int(time.time()) - 60, tmp_path / "copy/module1.py")
    assert edited_at(tmp_path / "copy") == moment
    git(project.path, "commit", "--allow-empty", "-m", "Mine")
    assert edited_at() > moment


def test_an_edit_is_known_at_the_next_look_and_all_is_read_again_only_later(project, make_indexer):
    make_project(project.path, FILES, with_git=False)
    written_at(time.time() - 3600, *project.path.iterdir())
    indexer = make_indexer(is_app=True)
    assert indexer.get(project) is None
    indexer.catch_up(0)
    first = indexer.get(project)
    write_files(project.path, {"module0.py": "teapot"})
    assert 0 < indexer.catch_up(1) <= 1800 and indexer.get(project) is first
    indexer.refresh(project, 100)
    assert knows(indexer.get(project), "teapot") and indexer.get(project).contents is first.contents
    indexer.catch_up(10_000)
    assert has_phrase((second := indexer.get(project)).contents.text, "teapot")
    indexer.catch_up(100_000)
    assert indexer.get(project).contents is second.contents


def test_a_command_uses_the_stored_index_unless_it_is_outdated_or_damaged(project, make_indexer, tmp_path):
    make_project(project.path, {"app.py": "teapot"})
    make_indexer().get(project)
    [stored] = (tmp_path / "home/project-index").iterdir()
    before = stored.stat().st_ino
    assert knows(make_indexer().get(project), "teapot") and stored.stat().st_ino == before
    stored.write_bytes(stored.read_bytes()[:300])
    assert knows(make_indexer().get(project), "teapot")
    write_files(project.path, {"app.py": "a kettle"})
    assert not knows(make_indexer().get(project), "teapot")


def test_a_missing_folder_has_no_index(project, make_indexer):
    assert make_indexer().get(project) is None


def test_nothing_is_read_while_speech_waits(project, make_indexer, monkeypatch):
    monkeypatch.setattr("autoclawd.app.projects.indexer.YIELD_SECONDS", 0)
    make_project(project.path)
    seen = []

    def is_behind():
        seen.append(indexer.get(project))
        return len(seen) < 5

    indexer = make_indexer(is_app=True, is_behind=is_behind)
    indexer.catch_up(0)
    assert seen[:5] == [None] * 5 and indexer.get(project)


def test_the_index_goes_with_its_project_and_with_everything(core):
    core.options["is_app"] = False
    for name in ("shop", "blog"):
        core.add_project(name)
    core.hear("We need to fix the login bug.")
    assert len(list(core.home.project_indexes.iterdir())) == 2
    core.call("projects_remove", project="blog")
    assert len(list(core.home.project_indexes.iterdir())) == 1
    core.call("forget", all=True, yes=True)
    assert not any(core.home.project_indexes.glob("*"))
