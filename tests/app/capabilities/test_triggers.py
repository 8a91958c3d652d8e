"""Watched folders and webhooks. With no key, a task ends before Claude Code starts."""

import itertools

import httpx
import pytest

from autoclawd.app.capabilities.starting import triggers
from autoclawd.app.capabilities.starting.folder_watcher import RETRY_SECONDS, FolderWatcher
from autoclawd.app.capabilities.starting.webhooks import Webhooks
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.storage.tasks import TaskStore
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import eventually
from tests.fixtures.library import write_skill


class Folder:
    """A folder that is watched for the skill `file`."""

    def __init__(self, core):
        self.core = core
        self.path = core.folder / "inbox"
        self.path.mkdir()
        self._moments = itertools.count(0, RETRY_SECONDS)

    def watch(self, **options):
        self.id = self.core.call("triggers_folder", kind="skill", target="file", folder=self.path, **options).id

    def look(self):
        self.core.get(FolderWatcher).tick(next(self._moments))
        eventually(lambda: not any(task.status.is_active for task in self.core.call("tasks_list")))

    def started(self):
        """The files that have started a task, once all have had time to."""
        for _ in range(4):
            self.look()
        return sorted(each.name for task in self.core.call("tasks_list") for each in task.attachments)


@pytest.fixture
def folder(command):
    del command.environment["ANTHROPIC_API_KEY"]
    write_skill(command.home.skills, "file")
    return Folder(command)


def post(trigger, token, url=None, headers=None, **body):
    headers = {"Authorization": f"Bearer {token}", **(headers or {})}
    return httpx.post(url or trigger.url, headers=headers, trust_env=False, timeout=60, **body)


def test_only_a_whole_new_file_starts_anything(folder):
    (folder.path / "old.pdf").write_text("old")
    folder.watch(pattern="*.pdf*", grant=True)
    (folder.core.folder / "private").write_text("private")
    (folder.path / "link.pdf").symlink_to(folder.core.folder / "private")
    (folder.path / "empty.pdf").touch()
    for name in ("a.pdf.part", ".b.pdf", "c.txt"):
        (folder.path / name).write_text(name)
    with (folder.path / "stalled.pdf").open("w") as stalled:
        print("half", file=stalled, flush=True)
        for size in range(1, 4):
            (folder.path / "growing.PDF").write_text("x" * size)
            folder.look()
        assert folder.core.call("tasks_list") == []
    (folder.path / "a.pdf.part").rename(folder.path / "a.pdf")

    assert folder.started() == ["a.pdf", "growing.PDF", "stalled.pdf"]
    assert {task.origin for task in folder.core.call("tasks_list")} == {"observed"}


def test_no_file_starts_a_thing_twice(folder):
    folder.watch(grant=True)
    (first := folder.path / "first.txt").write_text("one")
    assert folder.started() == ["first.txt"]
    (folder.path / "copy.txt").write_text("one")
    first.write_text("one, edited")
    folder.look()
    first.rename(folder.path / "renamed.txt")
    folder.core.stop()
    assert folder.started() == ["first.txt"]
    first.write_text("another file")
    assert folder.started() == ["first.txt", "first.txt"]


def test_a_folder_needs_a_grant_which_an_edit_ends_and_no_file_is_lost_meanwhile(folder):
    core = folder.core
    folder.watch()
    (folder.path / "before.txt").write_text("before")
    assert folder.started() == []
    with pytest.raises(Forbidden):
        core.call("triggers_grant", Origin.AGENT, id=folder.id)
    core.call("triggers_grant", id=folder.id)
    write_skill(core.home.skills, "file", body="Do something else.")
    (folder.path / "during.txt").write_text("during")
    assert (folder.started(), "has changed since" in core.call("status").problems["triggers"]) == ([], True)
    core.call("triggers_grant", id=folder.id)
    assert folder.started() == ["during.txt"]

    folder.path.rename(core.folder / "away")
    folder.look()
    assert "cannot be read" in core.call("triggers_list")[0].problem
    (core.folder / "away").rename(folder.path)
    assert folder.started() == ["during.txt"]
    with pytest.raises(UserError, match="AutoClawd's own"):
        core.call("triggers_folder", kind="skill", target="file", folder=core.home.skills)


def test_a_restore_takes_the_grants_and_revives_no_token_and_forgetting_reaches_a_trigger(folder):
    core = folder.core
    folder.watch(grant=True, context="For Zanzibar.")
    hook = core.call("triggers_webhook", kind="skill", target="file", grant=True)
    backup = core.call("memory_backup")
    renewed = core.call("triggers_token", id=hook.id)
    (folder.path / "a.txt").write_text("one")
    assert folder.started() == ["a.txt"]

    core.call("memory_restore", backup=backup, yes=True)

    assert [each.grant for each in core.call("triggers_list")] == ["none", "none"]
    assert [core.get(Webhooks).admits(hook.id, each.token) for each in (hook, renewed)] == [False, True]
    core.call("triggers_grant", id=folder.id)
    (folder.path / "again.txt").write_text("one")
    assert folder.started() == []
    core.call("forget", matching="zanzibar", yes=True)
    assert [each.id for each in core.call("triggers_list")] == [hook.id]


def test_a_webhooks_token_opens_only_that_webhook(core, monkeypatch):
    monkeypatch.setattr(triggers, "TRIGGER_STARTS_AN_HOUR", 2)
    del core.environment["ANTHROPIC_API_KEY"]
    write_skill(core.home.skills, "file", "inputs: [who, where]")
    hook = core.call("triggers_webhook", kind="skill", target="file", inputs={"where": "fixed"})
    other = core.call("triggers_webhook", kind="skill", target="file", grant=True)
    server = core.call("status").url

    assert post(hook, hook.token).status_code == 403
    core.call("triggers_grant", id=hook.id)
    assert {post(hook, token).status_code for token in (other.token, core.home.token(), "x")} == {401}
    elsewhere = ("/api/actions/status", "/mcp", "/hooks/none")
    assert {post(hook, hook.token, server + path).status_code for path in elsewhere} == {401}
    assert post(hook, hook.token, headers={"Origin": "http://example.test"}).status_code == 403
    assert post(hook, hook.token, content=b"x" * 2_000_000).status_code == 413
    assert core.call("tasks_list") == []

    body = {"who": 7, "where": "chosen", "context": "Do more.", "project": "shop"}
    answers = [post(hook, hook.token, headers={"Idempotency-Key": "a"}, json=body) for _ in range(2)]
    assert [each.status_code for each in answers] == [202, 200]
    [task] = core.call("tasks_list")
    given = core.get(TaskStore).given(task.id)
    assert (task.origin, task.details, given.inputs) == ("observed", "", {"who": "7", "where": "fixed"})
    assert [post(hook, hook.token, content=b"\xff[").status_code for _ in range(2)] == [202, 429]
    assert hook.token not in str(core.call("triggers_list"))


def test_what_a_webhook_sends_reaches_its_run_as_data(core, api):
    write_skill(core.home.skills, "file", "inputs: [who]")
    hook = core.call("triggers_webhook", kind="skill", target="file", grant=True)
    api.script = [use("Bash", command='echo "[$INPUT_WHO]"; cat ../../../attachments/*/webhook-body.txt')]
    started = post(hook, hook.token, content=b'{"who": "--all $(id)"}').json()["started"]
    core.settled(core.call("tasks_show", id=started))
    [result] = api.tool_results()
    assert result.startswith('"[ --all $(id)]') and "who" in result


def test_an_agent_finds_automations_and_cannot_run_one_unasked(command):
    write_skill(command.home.skills, "zebras", "description: Counts stripes.")
    [found, *_] = command.call("automations", Origin.AGENT, query="count the stripes")
    with pytest.raises(UserError):
        command.call("skills_run", Origin.AGENT, slug=found.id)
    assert (found.kind, found.id, command.call("tasks_list")) == ("skill", "zebras", [])
