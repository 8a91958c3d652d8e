"""Forgetting, backup, export and restore, when they are killed or the disk fills at any step."""

import errno
import itertools
import os

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.database import DatabaseFull
from autoclawd.app.storage.settings_file import SettingsFile
from tests.app.archive.test_forgetting import SECRET, traces
from tests.app.archive.test_reach import write
from tests.fixtures.kills import before_each_change, restarts

pytestmark = pytest.mark.slow


def with_attachment(core, title, content):
    task = core.call("todos_add", content=title)
    core.call("tasks_attach", id=task.id, files=[write(core.folder / "file.txt", content.encode())])


def state(core):
    tasks = [
        (task.title, [(core.home.attachments / task.id / each.name).read_text() for each in task.attachments])
        for task in core.call("tasks_list")
    ]
    files = sorted(path.read_text() for path in core.home.attachments.glob("*/*"))
    return tasks, files, core.get(SettingsFile).get("appearance.theme")


def half_written(core):
    return [*core.folder.rglob(".autoclawd-scratch-*"), *core.home.unfinished.glob("*")]


@pytest.mark.parametrize("by", ["matching", "observation"])
def test_a_killed_forgetting_is_finished_at_the_next_start_or_never_began(command, api, tmp_path_factory, by):
    command.hear(f"We decided to sue {SECRET}.", "That ferry was a lovely boat.")
    with_attachment(command, "Pay", SECRET if by == "matching" else "bills")
    command.call("memory_backup")
    request = {by: SECRET if by == "matching" else command.call("logs").utterances[0].id}

    outcomes = []
    for core in restarts(
        command, api, tmp_path_factory.mktemp("killed"), lambda: command.call("forget", yes=True, **request)
    ):
        lines = len(core.call("logs").utterances)
        outcomes.append((lines, bool(traces(core))))
        assert half_written(core) == []
        assert state(core)[1] == (["bills"] if by == "observation" else [SECRET] * (lines - 1))

    assert [outcome for outcome, _ in itertools.groupby(outcomes)] == [(2, True), (1, False)]
    assert outcomes.count((1, False)) > 5


def test_a_killed_restore_is_finished_at_the_next_start_or_changes_nothing(command, api, tmp_path, tmp_path_factory):
    backup, before, after = two_states(command, tmp_path)

    states = []
    for core in restarts(
        command, api, tmp_path_factory.mktemp("killed"), lambda: command.call("memory_restore", backup=backup, yes=True)
    ):
        states.append(state(core))
        assert half_written(core) == []

    assert [each for each, _ in itertools.groupby(states)] == [before, after]
    assert min(states.count(before), states.count(after)) > 3


def two_states(core, folder):
    with_attachment(core, "Old", "then")
    core.call("settings_set", key="appearance.theme", value="dark")
    backup, then = core.call("memory_backup", to=folder), state(core)
    core.call("forget", matching="Old", yes=True)
    with_attachment(core, "New", "now")
    core.call("settings_set", key="appearance.theme", value="light")
    return backup, state(core), then


@pytest.mark.parametrize("action", ["memory_backup", "memory_export", "memory_restore"])
def test_a_disk_that_fills_at_any_step_is_named_and_nothing_is_left_half_written(command, tmp_path, action):
    backup, before, after = two_states(command, tmp_path)
    (target := tmp_path / "target").mkdir()
    given = {"memory_backup": {"to": target}, "memory_export": {"folder": target}}.get(action)

    for room in itertools.count():
        steps = itertools.count()

        def fill(change, room=room, steps=steps):
            if change in ("mkdir", "copyfile", "replace", "copy_to", "replace_with") and next(steps) >= room:
                raise (
                    DatabaseFull
                    if change in ("copy_to", "replace_with")
                    else OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                )

        try:
            with before_each_change(fill):
                command.call(action, **(given or {"backup": backup, "yes": True}))
        except UserError as error:
            message = str(error)
        else:
            break
        assert message.startswith("The disk is full at")
        if "will be finished" in message:
            command.stop()
            break
        assert (state(command), half_written(command), list(target.iterdir())) == (before, [], [])
        assert (list(command.home.backups.glob("*")), command.call("status").problems) == ([], {})

    assert (room > 3, state(command)) == (True, before if given else after)


def test_a_damaged_backup_is_named_and_keeps_the_words_in_no_other(command):
    command.hear(f"{SECRET} left.")
    damaged, _ = command.call("memory_backup"), command.call("memory_backup")
    (damaged / "autoclawd.db").write_bytes(b"Not a database. " * 300)

    with pytest.raises(UserError, match=r"It is forgotten, except in .*is damaged"):
        command.call("forget", matching=SECRET, yes=True)

    assert [path for path in traces(command) if damaged.name not in path] == []
