"""The real Claude Code, against a scripted API."""

import json

import pytest

from autoclawd.app.events import RunProgressed
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import KEY, eventually
from tests.fixtures.processes import working_in
from tests.fixtures.product import write_files
from tests.windows.skipping import windows_lacks

WRITE = use("Write", file_path="health.py", content="OK = True\n")


@pytest.mark.quick
@windows_lacks("a sandbox")
def test_a_run_works_on_unsaved_files_and_ends_in_a_diff_that_applies_and_undoes(core, api, shop):
    (shop / "app.py").write_text("VERSION = 2\n")
    (shop / "draft.txt").write_text("untracked\n")
    (shop / "CLAUDE.md").write_text("Indent with tabs.")
    api.script = [use("Bash", command="cat app.py draft.txt > both.txt"), Say("Joined them.")]

    task = core.run()

    assert (task.status, task.files, task.runs[0].summary) == ("review", ("both.txt",), "Joined them.")
    assert core.call("tasks_diff", id=task.id)[0].patch.endswith("+VERSION = 2\n+untracked\n")
    assert "Indent with tabs." in json.dumps(api.requests[0]["system"])
    assert not (shop / "both.txt").exists()
    core.then("apply", task)
    assert (shop / "both.txt").read_text() == "VERSION = 2\nuntracked\n"
    core.then("undo", task)
    assert not (shop / "both.txt").exists()
    assert core.statuses(task) == ["proposed", "queued", "running", "review", "applied", "undone"]


def test_steps_stream_as_they_happen_and_cancel_ends_the_shell(core, api, shop):
    api.script = [use("Bash", command="echo hello"), use("Bash", command="sleep 600")]
    task = core.begin()
    eventually(lambda: working_in(core.home.runs, "sleep"))

    steps = [(each.activity.kind, each.activity.text) for each in core.events if isinstance(each, RunProgressed)]
    assert steps[:3] == [("note", "Copying shop"), ("tool", "Bash echo hello"), ("output", "hello")]
    core.call("tasks_cancel", id=task.id)
    core.runtime.wait_until_idle()

    assert working_in(core.home.runs) == []
    task = core.settled(task)
    assert (task.status, task.runs[0].status, task.files) == ("cancelled", "cancelled", ())
    spending = core.call("status").spending
    assert (spending.reserved_usd, spending.spent_usd) == (0, task.cost_usd)


def test_the_shell_has_git_but_no_secrets_and_no_view_of_the_home_or_the_original(core, api, shop, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "made-up-password")
    looking = f"env; cat /proc/*/environ {core.home.path}/token {shop}/app.py"
    committing = "cd $TMPDIR && git init -q r && cd r && git -c user.name=t -c user.email=t@t commit --allow-empty -m x"
    api.script = [use("Bash", command=f"({looking}) > seen.txt"), use("Bash", command=committing)]

    task = core.then("apply", core.run())

    seen = (shop / "seen.txt").read_text()
    assert "PATH=" in seen
    assert [secret for secret in (KEY, "made-up-password", core.home.token(), "VERSION = 1") if secret in seen] == []
    assert "root-commit" in api.tool_results()[1]
    assert task.files == ("seen.txt",)


def test_a_reply_goes_on_in_the_same_run_and_copy(core, api, shop):
    api.script = [WRITE, Say("Added."), use("Write", file_path="notes.md", content="x\n"), Say("Noted.")]
    first = core.run()

    task = core.then("reply", first, text="Document it too")

    assert (task.status, task.files, len(task.runs)) == ("review", ("health.py", "notes.md"), 1)
    assert "Document it too" in json.dumps(api.requests[-1]["messages"])
    assert round(task.cost_usd / first.cost_usd, 3) == 2
    assert round(core.call("status").spending.spent_usd, 6) == task.cost_usd


def test_a_reply_that_fails_leaves_the_diff_ready_to_apply(core, api, shop):
    api.script = [WRITE]
    task = core.run()
    api.status = 404

    task = core.then("reply", task, text="Document it too")

    assert (task.status, task.files) == ("review", ("health.py",))
    assert "404" in task.reason


def test_a_run_with_no_changes_is_done_and_a_retry_starts_from_a_fresh_copy(core, api, shop):
    api.script = [Say("It is there already.")]
    task = core.run()
    assert (task.status, task.runs[0].summary) == ("done", "It is there already.")
    (shop / "app.py").write_text("VERSION = 3\n")
    api.script = [use("Read", file_path="app.py"), WRITE]

    task = core.then("retry", task)

    assert [run.status for run in task.runs] == ["done", "review"]
    assert "VERSION = 3" in api.tool_results()[0]
    assert [folder.name for folder in core.home.runs.iterdir()] == [task.runs[1].id]


def test_a_run_whose_every_step_was_refused_has_failed(core, api, shop):
    api.script = [use("Write", file_path=str(shop / "direct.py"), content="x")]
    task = core.run()
    assert task.status == "failed"
    assert "refused" in task.reason
    assert not (shop / "direct.py").exists()


def test_autonomy_apply_applies_a_plain_diff_and_holds_back_a_sensitive_one(core, api):
    shop = core.add_project(autonomy="apply")
    api.script = [WRITE]
    assert core.run().status == "applied"
    assert (shop / "health.py").read_text() == "OK = True\n"

    api.script = [use("Write", file_path="requirements.txt", content="flask\n")]
    task = core.run("Add flask to the shop project")
    assert task.status == "review"
    assert "waits for you" in task.reason
    assert not (shop / "requirements.txt").exists()


def test_quitting_interrupts_a_run_and_a_command_does_not_start_the_task_behind_it(core, api, shop):
    api.script = [use("Bash", command="sleep 600")]
    first, second = core.begin(), core.begin("Fix the login page in the shop project")
    eventually(lambda: working_in(core.home.runs, "sleep"))
    core.stop()
    assert working_in(core.home.runs) == []

    api.script, core.options["is_app"] = [WRITE], False
    assert core.call("tasks_show", id=first.id).status == "interrupted"
    core.runtime.wait_until_idle()
    assert core.call("tasks_show", id=second.id).status == "queued"
    assert core.then("run", second).status == "review"


def test_projects_run_side_by_side_up_to_the_limit(core, api):
    api.script, names = [use("Bash", command="sleep 600")], ("shop", "blog", "wiki")
    for name in names:
        core.add_project(name)
    first, second, third = (core.begin(f"Fix the login page in the {name} project") for name in names)
    eventually(lambda: len(working_in(core.home.runs, "sleep")) == 2)
    assert core.call("tasks_show", id=third.id).status == "queued"

    core.call("tasks_cancel", id=first.id)

    core.once(third, lambda task: task.status == "running")
    assert core.call("tasks_show", id=second.id).status == "running"


def test_the_shell_starts_the_users_toolchains_and_sees_nothing_else_of_their_folder(core, api, tmp_path, monkeypatch):
    write_files(tmp_path / "user", {".pyenv/version": "3.11\n", ".cargo/credentials.toml": "made-up-token\n"})
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    core.environment["HOME"] = str(tmp_path / "user")
    shop = core.add_project()
    api.script = [use("Bash", command="cat ~/.pyenv/version ~/.cargo/credentials.toml > seen.txt")]
    core.then("apply", core.run())
    assert (shop / "seen.txt").read_text() == "3.11\n"


def test_a_missing_project_folder_fails_the_task_with_the_cure(core, api, shop):
    shop.rename(shop.with_name("moved"))
    task = core.run()
    assert (task.status, api.requests) == ("failed", [])
    assert "autoclawd projects set" in task.reason
