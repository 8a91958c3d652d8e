"""Steps beyond a run's copy, with the real Claude Code."""

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.system.platform import this_platform
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import KEY

WRITE = use("Write", file_path="health.py", content="OK = True\n")


class NoSandbox(type(this_platform())):
    def sandbox_problem(self):
        return "Install the sandbox."


@pytest.fixture
def outside(tmp_path):
    file = tmp_path.resolve() / "outside.txt"
    file.write_text("the outside text\n")
    return file


def test_a_step_outside_waits_across_a_restart_and_is_allowed_only_once(core, api, shop, outside):
    write = use("Write", file_path=str(outside.with_name("new.txt")), content="x")
    api.script = [WRITE, write, write]
    task = core.run()
    assert (task.status, task.needs) == ("waiting", "permission")
    assert task.runs[0].request == AccessRequest(Access.WRITE, str(outside.with_name("new.txt")))
    assert not outside.with_name("new.txt").exists()
    core.stop()

    task = core.then("allow", task)

    assert outside.with_name("new.txt").read_text() == "x"
    assert (task.status, task.files, len(task.runs)) == ("waiting", ("health.py",), 1)
    assert round(core.call("status").spending.spent_usd, 6) == task.cost_usd


def test_a_denied_step_is_not_taken_or_asked_again_and_the_run_goes_on(core, api, shop, outside):
    read = use("Read", file_path=str(outside))
    api.script = [read, read, WRITE]

    task = core.then("deny", core.run())

    assert (task.status, task.files) == ("review", ("health.py",))
    assert ["declined" in result for result in api.tool_results()] == [True, True, False]
    assert "the outside text" not in str(api.requests)


def test_a_step_allowed_always_is_not_asked_again_until_it_is_revoked(core, api, shop, outside):
    api.script = [use("Read", file_path=str(outside))]
    task = core.then("allow", core.run(), always=True)
    assert task.status == "done"
    assert "the outside text" in api.tool_results()[0]
    assert core.then("retry", task).status == "done"

    [grant] = core.call("grants_list")
    assert (grant.project, grant.access, grant.target) == ("shop", "read", str(outside))
    core.call("grants_revoke", id=grant.id)
    assert core.then("retry", task).status == "waiting"


def test_steps_made_together_each_need_their_own_answer(core, api, shop, outside):
    other = outside.with_name("other.txt")
    other.write_text("the other text\n")
    together = [use("Read", file_path=str(outside)), WRITE, use("Read", file_path=str(other))]
    api.script = [together, together[2]]

    task = core.run()

    assert (task.status, task.runs[0].request.target) == ("waiting", str(outside))
    assert "the outside text" not in str(api.requests)
    task = core.then("allow", task)
    assert (task.status, task.files, task.runs[0].request.target) == ("waiting", ("health.py",), str(other))
    assert "the outside text" in str(api.requests)
    assert "the other text" not in str(api.requests)


def test_with_no_sandbox_a_command_waits_with_the_cure_and_then_runs_without_the_key(core, api):
    core.options["platform"] = NoSandbox()
    shop = core.add_project()
    api.script = [use("Bash", command="env > seen.txt")]
    task = core.run()
    assert (task.status, task.files) == ("waiting", ())
    assert task.reason == "It wants to run this with no sandbox: env > seen.txt\nInstall the sandbox."
    with pytest.raises(UserError, match="only be allowed once"):
        core.call("tasks_allow", id=task.id, always=True)
    with pytest.raises(UserError, match="waits for your answer"):
        core.call("tasks_run", id=task.id)

    core.then("apply", core.then("allow", task))

    seen = (shop / "seen.txt").read_text()
    assert ("PATH=" in seen, KEY in seen, "GIT_DIR" in seen) == (True, False, False)
