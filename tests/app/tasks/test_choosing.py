"""Reviewing: renames, applying some of the files, follow-ups, and Redo."""

import pytest

from autoclawd.app.domain.comments import Comment, as_reply
from autoclawd.app.domain.errors import UserError
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.product import make_project, write_files
from tests.fixtures.review_harness import contents

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def folder(tmp_path):
    return make_project(tmp_path / "folder", {"a.txt": LINES, "old/x": "x\n", "old/y": "y\n"}, with_git=False)


def test_only_the_chosen_files_are_applied_and_undo_takes_those_back(harness, folder):
    def change(copy):
        write_files(copy, {"a.txt": "run\n", "new/b": "b\n", "other/c": "c\n"})
        for name in "xy":
            (copy / "old" / name).unlink()

    id = harness.finish(folder, change)
    write_files(folder, {"a.txt": "a conflict, in a file that is not chosen\n"})
    before = contents(folder)

    task = harness.review.apply(id, ["new/b", "old/x"])

    assert sorted(contents(folder)) == ["a.txt", "new", "new/b", "old", "old/y"]
    assert [change.path for change in task.changes if change.is_left_out] == ["a.txt", "old/y", "other/c"]
    assert task.reason.endswith("Left out: 'a.txt', 'old/y', 'other/c'.")
    harness.review.undo(id)
    assert contents(folder) == before
    write_files(folder, {"a.txt": LINES})
    assert not any(change.is_left_out for change in harness.review.apply(id).changes)
    assert sorted(contents(folder)) == ["a.txt", "new", "new/b", "other", "other/c"]


def test_a_choice_that_cannot_stand_is_refused(harness, folder):
    def change(copy):
        (copy / "a.txt").unlink()
        write_files(copy, {"a.txt/inner": "inside\n"})

    id, before = harness.finish(folder, change), contents(folder)
    for files, problem in (([], "No file"), (["b"], "does not change 'b'"), (["a.txt/inner"], "Choose both")):
        with pytest.raises(UserError, match=problem):
            harness.review.apply(id, files)
    assert contents(folder) == before


def test_a_rename_is_one_file_with_only_the_lines_that_differ(harness, folder):
    def change(copy):
        (copy / "a.txt").unlink()
        write_files(copy, {"docs/b.txt": LINES.replace("line 0", "run")})

    id = harness.finish(folder, change)
    [file] = harness.review.diff(id)
    assert (file.paths, file.change.added, file.change.removed) == (("a.txt", "docs/b.txt"), 1, 1)
    assert ("line 19" in file.patch, "line 19" in harness.review.diff(id, whole=True)[0].patch) == (False, True)


def test_comments_make_one_reply_whose_code_cannot_end_its_block():
    code = ("+```", *(f"+{number}" for number in range(30)))
    comments = [
        Comment(path="a.md", first=1, last=31, is_on_old=False, code=code, text="Shorter."),
        Comment(path="b.py", first=4, last=4, is_on_old=True, code=("-kept",), text="Keep this."),
    ]
    reply = as_reply("Nearly.", comments)
    assert reply.startswith('Nearly.\n\nOn "a.md", lines 1 to 31:\n````diff\n+```\n')
    assert "+4\n…\n+24" in reply
    assert reply.endswith('````\nShorter.\n\nOn "b.py", old line 4:\n```diff\n-kept\n```\nKeep this.')


def test_a_follow_up_adds_to_the_summary_and_redo_carries_it_onto_the_current_files(core, api, shop):
    api.script = [use("Bash", command="echo 'VERSION = 2' > app.py"), Say("Raised the version.")]
    task = core.run()
    task = core.then("reply", task, text="Mind the pelican")
    assert task.runs[0].summary == "Raised the version.\n\nDone."

    (shop / "app.py").write_text("VERSION = 7\n")
    assert core.call("tasks_preview", id=task.id).conflicts == ("app.py",)
    with pytest.raises(UserError, match=f"autoclawd tasks redo {task.id}"):
        core.call("tasks_apply", id=task.id)
    api.script = [use("Bash", command="echo 'NEXT = 8' >> app.py")]
    task = core.then("redo", task)

    prompt = core.call("tasks_log", id=task.id).prompt
    assert "Mind the pelican" in prompt and "+VERSION = 2" in prompt
    assert (len(task.runs), task.runs[1].start.commit) == (2, task.runs[0].start.commit)
    core.call("tasks_apply", id=task.id)
    assert (shop / "app.py").read_text() == "VERSION = 7\nNEXT = 8\n"
    core.call("forget", matching="pelican", yes=True)
    assert "pelican" not in core.call("tasks_log", id=task.id).prompt
