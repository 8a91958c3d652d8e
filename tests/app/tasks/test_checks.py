"""The verdict, from the real Claude Code's sandbox."""

import json
import shutil

import pytest

from autoclawd.app.domain.projects import APPLY_OFFER
from autoclawd.app.domain.rights import Origin
from autoclawd.app.system.platform import Platform
from autoclawd.app.tasks.trial_copy import put_all_back, trial_copy
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import KEY, eventually
from tests.fixtures.processes import working_in
from tests.fixtures.product import make_project, write_files

BREAK = use("Bash", command="echo 'VERSION = 0' > app.py")
MEND = use("Bash", command="echo 'VERSION = 1  # mended' > app.py")
ADD = use("Write", file_path="health.py", content="OK = True\n")
CHECK = "cat app.py; grep -q 'VERSION = 1' app.py"


def finished(core):
    """Claude Code starts up to five times, which a busy machine takes long over."""
    task = core.begin()
    eventually(lambda: not core.call("tasks_show", id=task.id).status.is_active, 300)
    return core.settled(task)


def applying(core, check):
    core.call("projects_set", project="shop", autonomy="apply", check=check)


def test_a_check_runs_in_the_sandbox_at_no_cost_and_leaves_nothing_behind(core, api, shop):
    applying(core, f"env; cat {core.home.path}/token {shop}/app.py; echo x > left.txt; rm health.py; echo x >> app.py")
    api.script = [ADD]

    task = finished(core)

    assert (task.status, task.check.status, task.files) == ("applied", "passed", ("health.py",))
    assert [secret for secret in (KEY, core.home.token(), "VERSION") if secret in task.check.output] == []
    assert "No such file" in task.check.output
    assert sorted(each.name for each in shop.glob("[!.]*")) == ["app.py", "health.py"]
    assert len(api.requests) == 2


def test_a_diff_that_broke_the_check_gets_one_more_round_and_then_waits(core, api, shop):
    applying(core, CHECK)
    api.script = [BREAK, Say("Changed."), ADD, Say("I could not."), MEND]

    task = finished(core)

    assert (task.status, task.check.status, task.reason) == (
        "review",
        "failed",
        "Its check failed, so it waits for you.",
    )
    assert (task.check.output, task.files) == ("VERSION = 0", ("app.py", "health.py"))
    assert "VERSION = 0" in json.dumps(api.requests[2]["messages"]).partition("end_of_output")[2]
    assert (shop / "app.py").read_text() == "VERSION = 1\n"
    assert round(core.call("status").spending.spent_usd, 6) == task.cost_usd
    core.call("forget", matching="VERSION = 0", yes=True)
    assert core.settled(task).check.output == ""


def test_a_diff_that_the_second_round_mends_is_applied(core, api, shop):
    applying(core, CHECK)
    api.script = [BREAK, Say("Changed."), MEND]

    task = finished(core)

    assert (task.status, task.check.status, task.check.had_second_round) == ("applied", "passed", True)


def test_there_is_no_second_round_past_the_cap(core, api, shop):
    applying(core, "sleep 600 & grep -q 'VERSION = 1' app.py || sleep 600")
    core.call("settings_set", key="runs.check_minutes", value="0.15")
    api.script = [BREAK, Say("Changed."), MEND]
    task = core.begin()
    core.once(task, lambda current: current.status == "running")
    core.call("settings_set", key="budget.run_usd", value="0.01")

    task = core.settled(task)

    assert (task.status, task.check.status, len(api.requests)) == ("review", "failed", 2)
    assert "did not end" in task.check.reason
    assert working_in(core.home.runs) == []


@pytest.mark.parametrize(("check", "status"), [("exit 3", "failed_before"), ("no-such-program", "not_run")])
def test_a_check_that_fails_untouched_too_blames_nobody_and_applies_nothing(core, api, shop, check, status):
    applying(core, check)
    api.script = [ADD]

    task = finished(core)

    assert (task.status, task.check.status, len(api.requests)) == ("review", status, 2)


def test_cancelling_ends_the_check(core, api, shop):
    applying(core, "echo x > left.txt; sleep 600")
    api.script = [ADD]
    task = core.begin()
    eventually(lambda: working_in(core.home.runs, "sleep"))

    core.call("tasks_cancel", id=task.id)
    core.runtime.wait_until_idle()

    task = core.settled(task)
    assert (task.status, task.check.status, task.files) == ("cancelled", "not_run", ("health.py",))
    assert working_in(core.home.runs) == []


def test_with_no_sandbox_the_check_is_not_run(core, api, shop, monkeypatch):
    core.call("projects_set", project="shop", check=f"touch {shop}/ran")
    monkeypatch.setattr(type(core.get(Platform)), "sandbox_problem", lambda _: "There is none.")
    api.script = [ADD]

    task = finished(core)

    assert (task.check.status, (shop / "ran").exists()) == ("not_run", False)
    assert "no sandbox" in task.check.reason


def test_an_edit_by_hand_ends_the_verdict(core, api, shop):
    core.call("projects_set", project="shop", check=CHECK)
    api.script = [ADD]
    task = finished(core)
    assert core.then("refresh", task).check.status == "passed"
    core.runtime.wait_until_idle()
    (core.home.runs / task.runs[0].id / "copy/health.py").write_text("OK = None\n")

    assert core.then("refresh", task).check.status == "not_run"


def test_a_run_that_changed_nothing_is_not_finished_work(core, api, shop):
    api.script = [Say("There is nothing to do.")]

    task = finished(core)

    assert (task.came_to_nothing, task.check) == (True, None)
    assert (core.call("tasks_unattended").finished, core.call("digest_show").results) == (0, [])


def test_the_owner_chooses_a_check_or_none_or_has_it_found(core):
    core.add_project(files={"go.mod": "module shop\n"})

    def check(text):
        return core.call("projects_set", project="shop", check=text).check

    assert [check("make it"), check(None), check("none"), check("")] == ["make it", "make it", None, "go test ./..."]
    check("PASSWORD=1 make")
    assert "PASSWORD" not in str(core.call("projects_list", Origin.AGENT))


def test_a_trial_copy_has_the_diff_or_none_of_it_and_a_crash_loses_nothing(harness, tmp_path):
    files = {".gitignore": "dist\n", "a.py": "1\n", "gone/b.py": "2\n", "turns": "a file\n"}
    project = make_project(tmp_path / "shop", files)

    def change(copy):
        (copy / "gone/b.py").unlink()
        (copy / "turns").unlink()
        write_files(
            copy, {"a.py": "3\n", "new/c.py": "4\n", "turns/d": "5\n", "dist/a": "6\n", "node_modules/e": "7\n"}
        )

    def files_of(copy):
        found = (file for file in copy.rglob("*") if file.is_file() and ".git" not in file.parts)
        return {file.relative_to(copy).as_posix(): file.read_text() for file in found}

    harness.finish(project, change)
    workspace = harness.workspace
    ignored, left = workspace.capture(), files_of(workspace.copy)

    with trial_copy(workspace, ignored, is_untouched=True):
        assert files_of(workspace.copy) == files | {"node_modules/e": "7\n"}
        assert not (workspace.copy / "new").exists()
    with trial_copy(workspace, ignored, is_untouched=False):
        assert files_of(workspace.copy) | {"dist/a": "6\n"} == left != files_of(workspace.copy)
        (workspace.copy / "a.py").write_text("spoiled\n")
        shutil.copytree(harness.home.runs, crashed := tmp_path / "crashed", symlinks=True)
    put_all_back(crashed)

    assert files_of(workspace.copy) == files_of(crashed / workspace.folder.name / "copy") == left


@pytest.mark.slow
def test_apply_is_offered_once_after_ten_diffs_in_a_row_were_kept(harness, tmp_path):
    project = make_project(tmp_path / "shop")
    numbers = iter(range(100))

    def diff():
        return harness.finish(project, lambda copy: (copy / f"{next(numbers)}.txt").write_text("new\n"))

    def is_offered():
        return APPLY_OFFER in harness.review.apply(diff()).reason

    harness.review.undo(harness.review.apply(diff()).id)
    assert [is_offered() for _ in range(11)] == [False] * 9 + [True, False]
