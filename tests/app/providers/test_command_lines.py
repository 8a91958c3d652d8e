"""Every user of a machine can read a command line, so nothing private goes on one."""

import json
from contextlib import suppress

import psutil

from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import KEY, files_in


def command_lines():
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            yield " ".join(process.cmdline())


def test_a_run_shows_neither_its_notes_its_task_nor_a_key(core, api):
    core.add_project(files={"CLAUDE.md": "The client is Quixlor.\0"})
    api.script, api.silent_from_turn = [use("Read", file_path="CLAUDE.md")], 0
    task = core.begin("Add a zebra endpoint to the shop project")
    core.once(task, lambda _: api.requests)
    shown = "\n".join(command_lines())
    core.then("cancel", task)
    core.stop()

    assert "stream-json" in shown
    assert [each for each in ("Quixlor", "zebra", KEY, core.home.token()) if each in shown] == []
    assert "Quixlor" in json.dumps(api.requests[0]["system"])
    assert "instructions.md" not in {path.name for path in files_in(core.home.runs)}
