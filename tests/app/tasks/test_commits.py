"""Commit puts the diff alone on a new branch, and a pull request is opened only when it is asked for."""

import subprocess

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks.line_merge import merged_lines
from tests.fixtures.forge import ADDRESS, Forge
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents
from tests.windows.skipping import windows_lacks

LINES = "".join(f"line {number}\n" for number in range(10))
CHANGED = LINES.replace("line 0", "run")

pytestmark = pytest.mark.slow


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "forge")


@pytest.fixture
def delivery(harness, forge):
    return harness.delivery(forge.environment)


@pytest.fixture
def shop(tmp_path):
    shop = make_project(tmp_path / "shop", {"a.txt": LINES, "z.txt": "z\n", "web/a.txt": LINES})
    git(shop, "branch", "-M", "main")
    return shop


@pytest.fixture
def id(harness, shop):
    return harness.finish(shop, lambda copy: write_files(copy, {"a.txt": CHANGED, "new/b.txt": "run\n"}))


def commit(delivery, id, branch="work", message=None, files=None):
    return delivery.commit(id, branch, message, files)


def changed(shop):
    return git(shop, "diff", "--name-status", "--no-renames", "work^", "work").replace("\t", " ").splitlines()


def stored(shop, path):
    return subprocess.run(["git", "show", f"work:{path}"], cwd=shop, check=True, capture_output=True).stdout


def all_but_objects(shop):
    return {path: each for path, each in contents(shop).items() if not path.startswith(".git/objects")}


@pytest.mark.quick
@windows_lacks("such file names and modes")
def test_only_the_new_branch_appears_and_it_has_the_users_name_and_message(harness, delivery, shop):
    def change(copy):
        write_files(copy, {"a.txt": CHANGED, "naïve \t-x.bin": b"\0\xff", "run.sh": "true\n"})
        (copy / "run.sh").chmod(0o755)
        (copy / "link").symlink_to("a.txt")
        (copy / "z.txt").unlink()
        write_files(copy, {"z.txt/inner": "was a file\n"})

    write_files(shop, {"staged.txt": "mine\n", ".git/hooks/reference-transaction": "#!/bin/sh\ntouch ran\n"})
    git(shop, "add", "staged.txt")
    (shop / ".git/hooks/reference-transaction").chmod(0o755)
    id, before = harness.finish(shop, change), all_but_objects(shop)

    task = commit(delivery, id, message="Mend it\n\n# Why\nBecause.")

    after = all_but_objects(shop)
    assert after.keys() - before.keys() == {".git/refs/heads/work", ".git/logs/refs/heads/work"}
    assert {path: after[path] for path in before} == before
    assert [line[0] for line in changed(shop)] == list("MAAADA")
    assert git(shop, "ls-tree", "--format=%(objectmode)", "work", "link", "run.sh").split() == ["120000", "100755"]
    assert git(shop, "log", "-1", "--format=%an %ce %B", "work").strip() == (
        "Owner owner@example.invalid Mend it\n\n# Why\nBecause."
    )
    assert (task.status, task.runs[0].commit.branch, task.runs[0].commit.base) == ("done", "work", "main")


@pytest.mark.quick
def test_a_monorepo_package_commits_without_the_users_edits_to_the_same_file(harness, delivery, shop):
    mine = LINES.replace("line 1", "mine") + "mine too\n"
    write_files(shop, {"web/a.txt": mine})
    id = harness.finish(
        shop / "web", lambda copy: write_files(copy, {"a.txt": mine.replace("line 0", "run") + "end\n"})
    )
    commit(delivery, id)
    assert (changed(shop), stored(shop, "web/a.txt").decode()) == (["M web/a.txt"], CHANGED + "end\n")
    assert (shop / "web/a.txt").read_text() == mine


@pytest.mark.parametrize("path", ["a.txt", "untracked.txt"])
def test_a_change_to_uncommitted_lines_is_refused(harness, delivery, shop, path):
    write_files(shop, {path: "mine\n" + LINES})
    id = harness.finish(shop, lambda copy: write_files(copy, {path: "mine, improved\n" + LINES}))
    with pytest.raises(UserError, match="builds on work of yours that is not committed"):
        commit(delivery, id)
    assert (git(shop, "branch", "--list", "work"), harness.tasks.get(id).status) == ("", "review")


@pytest.mark.parametrize(("later", "parent"), [(LINES + "later\n", "main"), ("other\n", "main^")])
def test_it_grows_from_the_runs_branch_or_on_a_conflict_from_where_the_run_began(delivery, shop, id, later, parent):
    write_files(shop, {"a.txt": later})
    git(shop, "commit", "-am", "Later")
    git(shop, "switch", "-c", "elsewhere")
    git(shop, "commit", "--allow-empty", "-m", "Unrelated")
    assert delivery.preview(id).moved == (
        "The run started on the branch 'main', and the project is now on the branch 'elsewhere'."
    )
    commit(delivery, id)
    assert git(shop, "rev-parse", "work^") == git(shop, "rev-parse", parent)
    assert git(shop, "diff", "--numstat", "work^", "work").split() == ["1", "1", "a.txt", "1", "0", "new/b.txt"]


@pytest.mark.parametrize("is_stored_with_crlf", [False, True])
def test_line_endings_and_filters_are_as_git_add_would_have_them(harness, delivery, shop, is_stored_with_crlf):
    git(shop, "config", "core.autocrlf", str(not is_stored_with_crlf))
    git(shop, "config", "filter.loud.clean", "tr a-z A-Z")
    write_files(shop, {"dos.txt": "a\r\nb\r\n", ".gitattributes": "*.loud filter=loud\n"})
    git(shop, "add", ".")
    git(shop, "commit", "-m", "More")
    git(shop, "config", "core.autocrlf", "true")
    commit(delivery, harness.finish(shop, lambda copy: write_files(copy, {"dos.txt": "a\r\nc\r\n", "x.loud": "quiet"})))
    assert stored(shop, "dos.txt") == (b"a\r\nc\r\n" if is_stored_with_crlf else b"a\nc\n")
    assert stored(shop, "x.loud") == b"QUIET"


def test_a_run_from_before_starts_were_stored_grows_from_the_current_branch(harness, delivery, shop, id):
    delivery.runs.set_start(harness.tasks.get(id).runs[0].id, None)
    git(shop, "switch", "-c", "now")
    assert (delivery.preview(id).moved, commit(delivery, id).runs[0].commit.base) == ("", "now")


def test_a_change_within_a_submodule_is_refused(harness, delivery, shop):
    make_project(shop / "vendor")
    git(shop, "add", "vendor")
    git(shop, "commit", "-m", "Vendor")
    with pytest.raises(UserError, match="in the submodule 'vendor'"):
        commit(delivery, harness.finish(shop, lambda copy: write_files(copy, {"vendor/new.py": "x\n"})))


def test_a_folder_that_its_repository_does_not_track_has_nothing_to_branch_from(harness, delivery, shop):
    notes = make_project(shop / "notes", with_git=False)
    id = harness.finish(notes, lambda copy: write_files(copy, {"b.txt": "run\n"}))
    assert delivery.preview(id).branch is None
    with pytest.raises(UserError, match="no commits in git"):
        commit(delivery, id)


def test_a_bad_or_taken_name_and_a_missing_identity_are_refused(delivery, forge, shop, id):
    git(shop, "switch", "-c", "other")
    git(shop, "switch", "main")
    for name in ("", "-f", "a b", "a..b", "HEAD", "@", "@{-1}", "a\0b", "x" * 300):
        with pytest.raises(UserError, match="cannot be a branch's name"):
            commit(delivery, id, name)
    for name, problem in (("main", "exists already"), ("other", "exists already"), ("main/x", "could not make")):
        with pytest.raises(UserError, match=problem):
            commit(delivery, id, name)
    (forge.folder / "config").write_text("")
    with pytest.raises(UserError, match=r"git config --global user\.name"):
        commit(delivery, id)
    assert git(shop, "for-each-ref", "--format=%(refname:short)").split() == ["main", "other"]


def test_the_suggested_name_is_always_free_and_a_committed_diff_can_still_be_applied(harness, delivery, shop, id):
    names = [commit(delivery, id, None).runs[0].commit.branch for _ in range(2)]
    assert names == ["autoclawd/change", "autoclawd/change-2"]
    assert (harness.review.apply(id).status, (shop / "a.txt").read_text()) == ("applied", CHANGED)


def test_of_an_applied_diff_the_applied_files_are_committed(harness, delivery, shop, id):
    harness.review.apply(id, ["new/b.txt"])
    assert (commit(delivery, id).status, changed(shop)) == ("applied", ["A new/b.txt"])


def test_a_pull_request_pushes_that_branch_alone_and_only_when_asked(harness, delivery, forge, shop, id):
    forge.host(shop)
    git(shop, "tag", "-am", "Private", "private")
    git(shop, "config", "push.followTags", "true")
    commit(delivery, id, message="--Mend $(it)\n\nBecause.")
    assert (forge.branches(), forge.calls(), delivery.preview(id).remote) == (["main"], [], "origin")

    for _ in range(2):
        task = delivery.open_pull_request(id, with_unpushed=False)

    assert (forge.branches(), task.runs[0].commit.pull_request) == (["main", "work"], ADDRESS)
    assert forge.calls() == [
        ["pr", "create", "--head=work", "--base=main", "--title=--Mend $(it)", "--body-file=-", "Because."]
    ]
    assert harness.events[-1] == ("pull_request", str(forge.remote))


def test_unpushed_commits_of_the_users_go_along_only_when_they_say_so(delivery, forge, shop, id):
    forge.host(shop)
    git(shop, "commit", "--allow-empty", "-m", "Not for anyone yet")
    commit(delivery, id)
    with pytest.raises(UserError, match=r"never pushed \(1\)"):
        delivery.open_pull_request(id, with_unpushed=False)
    assert (forge.branches(), delivery.preview(id).unpushed) == (["main"], 1)
    assert delivery.open_pull_request(id, with_unpushed=True).runs[0].commit.pull_request == ADDRESS


def test_a_branch_of_that_name_on_the_remote_is_never_moved(delivery, forge, shop, id):
    forge.host(shop)
    git(forge.remote, "branch", "work", "main")
    commit(delivery, id)
    with pytest.raises(UserError, match="has a branch 'work' already"):
        delivery.open_pull_request(id, with_unpushed=False)
    assert git(forge.remote, "rev-parse", "work") == git(shop, "rev-parse", "main")


def test_each_missing_part_is_named_and_a_failure_of_gh_can_be_retried(delivery, forge, shop, id):
    def problem():
        with pytest.raises(UserError) as refusal:
            delivery.open_pull_request(id, with_unpushed=False)
        return str(refusal.value)

    assert "is not committed" in problem()
    commit(delivery, id)
    assert "no remote" in problem()
    forge.host(shop)
    forge.fails_with("Could not reach https://me:hunter2@github.example. Run: gh auth login")
    assert "was pushed, but gh opened no pull request (Could not reach https://github.example. Run: gh" in problem()
    forge.fails_with(f'a pull request for branch "work" into branch "main" already exists:\n{ADDRESS}')
    assert delivery.open_pull_request(id, with_unpushed=False).runs[0].commit.pull_request == ADDRESS


@pytest.mark.quick
@pytest.mark.parametrize(
    ("one", "other", "merged"),
    [
        (b"A\nb\n", b"a\nB\n", b"A\nB\n"),
        (b"A\nb\n", b"A\nb\n", b"A\nb\n"),
        (b"a\n", b"a\nb\nc\n", b"a\nc\n"),
        (b"A\nb\n", b"X\nb\n", None),
        (b"a\nb\nc\n", b"a\nb\nd\n", None),
        (b"", b"a\nx\nb\n", None),
        (b"a\nb", b"a\nb\nc\n", None),
    ],
)
def test_changes_merge_when_they_only_touch(one, other, merged):
    assert merged_lines(b"a\nb\n", one, other) == merged_lines(b"a\nb\n", other, one) == merged
