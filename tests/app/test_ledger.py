"""Keys and money, before and during a run."""

from datetime import timedelta

import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.spending import CostShare, UnattendedCounts
from autoclawd.app.domain.stamps import now
from autoclawd.app.ledger import Ledger, OverBudget
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tables.ledger import LedgerRow
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import KEY


def test_with_no_key_a_task_waits_and_goes_on_when_one_is_set(core, api, system_keyring):
    del core.environment["ANTHROPIC_API_KEY"]
    core.add_project()
    task = core.run()
    assert (task.status, task.needs, api.requests) == ("waiting", "key", [])
    assert "autoclawd keys set anthropic" in task.reason

    core.call("keys_set", provider="anthropic", key=KEY)

    core.once(task, lambda task: task.status == "done")
    assert api.keys == {KEY}


@pytest.mark.parametrize("cap", ["budget.run_usd", "budget.day_usd"])
def test_a_spent_cap_holds_a_task_before_any_request_until_it_is_raised(core, api, shop, cap):
    core.call("settings_set", key=cap, value=0)
    task = core.run()
    assert (task.status, task.needs, api.requests) == ("waiting", "budget", [])
    assert cap in task.reason

    core.call("settings_set", key=cap, value=1)

    assert core.once(task, lambda task: task.status == "done").cost_usd > 0


def test_a_cap_reached_in_the_middle_stops_the_run_and_keeps_what_it_did(core, api, shop):
    core.call("settings_set", key="budget.run_usd", value=0.02)
    api.script = [use("Write", file_path=f"{number}.txt", content="x") for number in range(20)]

    task = core.run()

    assert task.status == "review"
    assert "spending cap" in task.reason
    assert 0.02 <= task.cost_usd < 0.02 + task.cost_usd / len(api.requests)
    assert task.files == tuple(f"{number}.txt" for number in range(len(task.files)))
    with pytest.raises(OverBudget, match=r"Raise budget\.run_usd"):
        core.call("tasks_reply", id=task.id, text="Go on")
    assert core.then("apply", task).status == "applied"


def test_reservations_count_against_the_day_until_settled_and_the_next_day_is_free(core):
    task = core.call("todos_add", content="Anything")
    core.stop()
    database = Database(core.home.database, print)
    ledger = Ledger(
        database,
        SettingsFile(core.home.settings, {"AUTOCLAWD_BUDGET__DAY_USD": "1.5"}, print, FEATURES.settings_schema),
    )

    first, second = (ledger.reserve_for_run(task, 0, "api") for _ in range(2))
    assert (first.usd, second.usd) == (1, 0.5)
    with pytest.raises(OverBudget, match=r"Today's cap of \$1.50"):
        ledger.allowance(0)
    ledger.settle(first, 0.25)
    assert (ledger.allowance(0), ledger.allowance(0.5)) == (0.75, 0.5)
    assert ledger.spending(now() + timedelta(days=1)).free_usd == 1.5
    database.close()


def test_spending_is_reported_by_day_project_and_task_with_all_that_left_the_machine(core, api, shop):
    task = core.run()
    ledger = core.get(Ledger)
    for _ in range(3):
        ledger.settle(ledger.reserve("speech", "speech.example", 0.25), 0.25)
    ledger.settle(ledger.reserve("analysis", "strong.example", 0), 0)
    with ledger._database.write() as session:
        long_ago = now() - timedelta(days=2)
        session.add(LedgerRow(at=long_ago, purpose="speech", destination="speech.example", reserved_usd=2, cost_usd=2))

    report = core.call("spending_show")

    today = pytest.approx(0.75 + task.cost_usd)
    assert [(each.day, each.cost_usd) for each in report.days] == [(now().date(), today), (long_ago.date(), 2)]
    assert [(each.name, each.cost_usd) for each in report.projects] == [("No project", 2.75), ("shop", task.cost_usd)]
    assert report.tasks[1] == CostShare(task.id, task.title, task.cost_usd)
    assert core.call("spending_show", days=2).total_usd == today
    assert [(each.purpose, each.destination, each.count, each.project) for each in core.call("spending_sent")] == [
        ("analysis", "strong.example", 1, None),
        ("speech", "speech.example", 3, None),
        ("run", "127.0.0.1", 1, "shop"),
        ("speech", "speech.example", 1, None),
    ]


def test_only_a_click_before_review_counts_against_a_finished_task(core, api, shop):
    api.script = [use("Write", file_path="health.py", content="x")]
    core.then("reply", core.run(), text="Document it too")
    core.call("projects_set", project="shop", autonomy="suggest")
    asked = core.begin("Fix the login page in the shop project")
    assert core.call("tasks_unattended") == UnattendedCounts(finished=1, without_click=1)

    core.then("run", asked)

    assert core.call("tasks_unattended") == UnattendedCounts(finished=2, without_click=1)
