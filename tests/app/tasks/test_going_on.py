"""Questions, caps and handing over: each goes on with the same run."""

import json
import shlex
import subprocess

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.terminal import TerminalCommand, for_sh, open_terminal
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import eventually
from tests.fixtures.processes import working_in
from tests.windows.skipping import windows_lacks

OPTIONS = [{"label": "/health", "description": "Plain"}, {"label": "/healthz", "description": "As in Kubernetes"}]
QUESTION = {"question": "Which path?", "header": "Path", "options": OPTIONS, "multiSelect": False}


def write(name):
    return use("Write", file_path=name, content="x")


def test_a_question_waits_across_a_restart_and_its_answer_reaches_the_model(core, api, shop):
    api.script = [use("AskUserQuestion", questions=[QUESTION]), write("a.py")]
    task = core.run()
    assert (task.status, task.needs, task.reason) == ("waiting", "answer", "Which path?")
    assert [option.label for option in task.runs[0].questions[0].options] == ["/health", "/healthz"]
    core.stop()
    with pytest.raises(UserError, match="one answer for each"):
        core.call("tasks_answer", id=task.id, answers=["a", "b"])

    task = core.then("answer", task, answers=["/alive, please"])

    assert (task.status, task.files, len(task.runs)) == ("review", ("a.py",), 1)
    assert "/alive, please" in api.tool_results()[0]


@pytest.mark.parametrize(("key", "value", "cap"), [("runs.max_turns", 2, "turns"), ("budget.run_usd", 0.015, "money")])
def test_at_a_cap_the_partial_diff_is_kept_and_continue_finishes_it(core, api, shop, key, value, cap):
    core.call("settings_set", key=key, value=value)
    # Claude Code adds a turn of its own when it resumes, which the script counts.
    api.script = [write("a.py"), write("b.py"), write("b.py"), *[write("c.py")] * 2]
    task = core.run()
    assert (task.status, task.runs[0].cap, "a.py" in task.files, "c.py" in task.files) == ("review", cap, True, False)

    while task.may_continue:
        task = core.then("continue", task)

    assert (task.status, task.files[-1], len(task.runs), task.reason) == ("review", "c.py", 1, "")
    with pytest.raises(UserError, match="stopped at a cap"):
        core.call("tasks_continue", id=task.id)


def test_the_time_limit_ends_the_shell_and_offers_continue(core, api, shop):
    core.call("settings_set", key="runs.minutes", value=0.1)
    api.script = [use("Bash", command="sleep 600")]
    task = core.run()
    assert (task.runs[0].cap, task.may_continue, working_in(core.home.runs)) == ("time", True, [])


def test_open_in_claude_code_resumes_the_session_and_brings_the_work_back(core, api, shop, tmp_path):
    api.script = [write("a.py")]
    task = core.run()
    handover = core.call("tasks_open", id=task.id)
    assert not handover.is_opened
    api.script += [None, write("by hand.py")]

    # What the user would type is given as a prompt, and only the program's first step is run.
    claude = handover.command.partition("; ")[0] + f" -p {shlex.quote('One more')} --permission-mode acceptEdits"
    theirs = {"CLAUDE_CONFIG_DIR": str(tmp_path / "theirs"), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    subprocess.run(["sh", "-c", claude], env=core.environment | theirs, stdin=subprocess.DEVNULL, check=True)

    assert "health endpoint" in json.dumps(api.requests[-1]["messages"])
    assert handover.command.endswith(f"tasks refresh {task.id}")
    assert core.call("tasks_refresh", id=task.id).files == ("a.py", "by hand.py")


@windows_lacks("/bin/sh")
def test_a_terminal_gets_odd_names_as_text(tmp_path):
    (folder := tmp_path / "it's $(odd)").mkdir()
    (terminal := tmp_path / "terminal").write_text('#!/bin/sh\nexec "$2"\n')
    terminal.chmod(0o755)
    line = for_sh(folder, [TerminalCommand(["touch", "a; b"])])

    assert open_terminal(line, tmp_path, {"TERMINAL": str(terminal), "DISPLAY": ":none", "PATH": "/usr/bin:/bin"})
    assert eventually((folder / "a; b").exists)
