"""Forgetting erases no more than was asked and no less, shows it first, and names what it leaves."""

from datetime import timedelta
from pathlib import Path

from autoclawd.app.archive.retention import Retention
from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.screen import SAID_OVER
from autoclawd.app.domain.stamps import now
from autoclawd.app.storage.database import Database, connection_of
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore
from tests.app.archive.test_files import picture
from tests.app.archive.test_forgetting import SECRET, forget, traces
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.library import write_skill

TASK = "We need to add a health check to the shop project."
OPTIONS = [{"label": label, "description": ""} for label in ("/health", "/healthz")]


def database_of(core):
    return core.get(Database)


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def test_a_run_is_reached_by_the_users_content_and_never_by_our_wording_or_claude_codes(command, api, shop):
    api.script = [
        use("Write", file_path="a.py", content=f"OWNER = '{SECRET}'\n"),
        use("Edit", file_path="none.py", old_string="a", new_string="b"),
        use("Bash", command="pwd; printf 'x\\nBrindle%s\\n' wick"),
        Say("Fine."),
    ]
    [task] = command.hear("Bay is 4821.", "Yes.", TASK)
    command.then("run", task)
    ours = "Mark Claude Anthropic carry overheard origin successfully exist Bash sandbox unattended home running"

    assert [word for word in ours.split() if any(command.call("memory_preview", matching=word).counts.values())] == []
    assert command.call("memory_preview", matching="Brindlewick").counts["run_transcripts"] == 1
    [left] = command.call("memory_preview", matching=SECRET).left
    assert left.startswith(f"a.py, in the diff of task {task.id}, has the words. It stays because")

    assert forget(command, observation=command.call("logs").utterances[0].id) == {"utterances": 1, "run_transcripts": 1}
    assert (traces(command, b"bay is 4821"), command.then("apply", task).status) == ([], "applied")


def test_a_file_goes_by_its_words_or_its_name_and_what_cannot_be_searched_is_named(command, tmp_path):
    task = command.call("todos_add", content="Pay the bills")
    contents = {
        "a.txt": f"{SECRET} owes".encode("utf-16"),
        f"{SECRET}Deal.txt": b"x",
        "b.txt": b"y",
        "c.png": picture(),
    }
    command.call("tasks_attach", id=task.id, files=[write(tmp_path / name, each) for name, each in contents.items()])
    write_skill(command.home.skills, "notes", f"description: About {SECRET}")
    backup = command.call("memory_backup")

    counts = forget(command, matching=SECRET)

    assert [Path(each.partition(" ")[0]).name for each in counts.pop("left")] == ["c.png", "SKILL.md"]
    assert counts == {"files": 2}
    assert [each.name for each in command.call("tasks_show", id=task.id).attachments] == ["b.txt", "c.png"]
    assert sorted(each.name for each in (backup / "attachments" / task.id).iterdir()) == ["b.txt", "c.png"]
    assert list(command.home.path.rglob(f"*{SECRET}*")) == []
    assert {path.rpartition("/")[2] for path in traces(command)} == {"SKILL.md"}


def test_a_drafted_result_goes_by_a_word_that_only_its_file_has(command, api):
    api.script = [use("Bash", command="printf 'Dear Quilla%s' brand > letter.txt"), Say("It is written.")]
    task = command.then("run", command.call("todos_add", content="Draft a letter to the landlord"), no_project=True)
    assert SECRET in command.call("tasks_result", id=task.id).files[0].text

    assert forget(command, matching=SECRET) == {"results": 1, "run_transcripts": 1}

    assert (traces(command), command.call("tasks_result", id=task.id).files) == ([], ())


def test_words_in_a_reason_empty_it_and_leave_the_task(command):
    task = command.call("todos_add", content="Pay the bills")
    command.get(TaskStore).amend(task.id, reason=f"The host {SECRET} was refused.")

    assert forget(command, matching=SECRET) == {"status_notes": 1}

    assert (traces(command), command.call("tasks_show", id=task.id).reason) == ([], "")


def test_the_preview_lists_all_that_goes_newest_first_and_what_only_a_backup_has(command):
    empty = command.call("memory_backup")
    command.hear("The heron left.", at=now() - timedelta(days=2))
    command.call("memory_restore", backup=empty, yes=True)
    lines = [f"It was heron number {number}." for number in range(30)]
    command.hear(*lines, at=now() - timedelta(days=1))
    command.get(ObservationStore).note(ObservationKind.CLIPBOARD, "Padding. " * 100 + "A heron!", now())

    whole, page = (
        command.call("memory_preview", matching="heron", **more) for more in ({}, {"offset": 30, "limit": 1})
    )

    assert whole.samples[0].startswith("…") and whole.samples[0].endswith("A heron!")
    assert whole.samples[1:] == (*reversed(lines), "The heron left.")
    assert [item.is_only_in_backup for item in whole.items] == [False] * 31 + [True]
    assert (page.samples, page.total) == ((lines[0],), 32)


def test_screen_text_expires_from_a_task_in_review_which_keeps_its_diff(command, api, shop):
    api.script = [use("Write", file_path="health.py", content="OK = True\n"), Say("Added.")]
    [task] = command.hear(TASK, at=now())
    seen = command.get(ObservationStore).note(ObservationKind.SCREEN, f"The account of {SECRET} is overdrawn.", now())
    with database_of(command).write() as session:
        said_over = SAID_OVER + task.evidence[0], seen.id
        connection_of(session).execute("UPDATE observations SET session = ? WHERE id = ?", said_over)
    command.then("run", task)
    given = command.call("todos_add", content="File it")
    command.get(TaskStore).amend(given.id, given={"screen": {"text": SECRET}, "inputs": {"a": "b"}})
    command.call("memory_backup")
    # The release erased the screen's own row on its day, and passed the run by.
    with database_of(command).write() as session:
        connection_of(session).execute("DELETE FROM observations WHERE id = ?", [seen.id])
    assert any(path.startswith("runs/") for path in traces(command))

    command.get(Retention).expire(now() + timedelta(days=31))

    assert (traces(command), command.get(TaskStore).given(given.id).inputs) == ([], {"a": "b"})
    assert (command.then("apply", task).status, command.call("tasks_show", id=task.id).runs[0].summary) == (
        "applied",
        "Added.",
    )


def test_a_run_that_has_waited_past_the_limit_is_cancelled_and_loses_what_it_was_told(command, api, shop):
    api.script = [
        use(
            "AskUserQuestion",
            questions=[{"question": "Which path?", "header": "Path", "options": OPTIONS, "multiSelect": False}],
        )
    ]
    [task] = command.hear(f"My {SECRET} results came today.", TASK, at=now())
    assert command.then("run", task).status == "waiting"
    command.call("settings_set", key="keep.talk_days", value=5)

    command.get(Retention).expire(now() + timedelta(days=6))

    assert (traces(command), command.call("tasks_show", id=task.id).status) == ([], "cancelled")


def test_what_only_a_backup_has_expires_too(command):
    empty = command.call("memory_backup")
    command.get(ObservationStore).note(ObservationKind.CLIPBOARD, SECRET, now())
    command.call("memory_restore", backup=empty, yes=True)
    write(command.home.backups / "autoclawd-0001-20260101-000000.db", SECRET.encode())

    command.get(Retention).expire(now() + timedelta(days=8))

    assert traces(command) == []
