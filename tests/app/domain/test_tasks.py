from dataclasses import replace
from pathlib import Path

import pytest

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.domain.proposals import Proposal, choose_mode
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.tasks import as_title

SHOP = Project(id="1", name="shop", path=Path("shop"), autonomy=Autonomy.DRAFT)


@pytest.mark.parametrize(
    ("origin", "facts", "mode"),
    [
        (Origin.OWNER, {}, "auto"),
        (Origin.OWNER, {"confidence": 0.5}, "ask"),
        (Origin.ADDRESSED, {}, "auto"),
        (Origin.OVERHEARD, {}, "auto"),
        (Origin.OVERHEARD, {"confidence": 0.7}, "ask"),
        (Origin.OVERHEARD, {"is_project_certain": False}, "ask"),
        (Origin.OWNER, {"is_project_certain": False}, "ask"),
        (Origin.OWNER, {"project": None}, "ask"),
        (Origin.OWNER, {"project": replace(SHOP, autonomy=Autonomy.SUGGEST)}, "ask"),
        (Origin.AGENT, {}, "ask"),
        (Origin.OBSERVED, {"project": replace(SHOP, autonomy=Autonomy.APPLY)}, "ask"),
        (Origin.GUEST, {}, "ask"),
        (Origin.OWNER, {"is_for_a_person": True}, "user"),
    ],
)
def test_the_mode_follows_origin_certainty_and_autonomy(origin, facts, mode):
    assert choose_mode(Proposal(title="Fix it", origin=origin, **{"project": SHOP} | facts)).mode == mode


def test_what_is_derived_from_several_origins_has_no_right_that_the_least_lacks():
    assert lowest(Origin.OWNER, Origin.OVERHEARD) is Origin.OVERHEARD
    assert lowest(Origin.OBSERVED, Origin.ADDRESSED) is Origin.OBSERVED


def test_files_change_only_by_way_of_review_and_a_run_begins_only_from_the_queue():
    def ways_to(goal):
        return {status for status in TaskStatus if status.may_become(goal)}

    # A diff that was committed to a branch is done, and can still be applied.
    assert ways_to(TaskStatus.APPLIED) == {TaskStatus.REVIEW, TaskStatus.UNDONE, TaskStatus.DONE}
    assert ways_to(TaskStatus.REVIEW) == {TaskStatus.RUNNING}
    assert ways_to(TaskStatus.RUNNING) == {TaskStatus.QUEUED}
    assert [status for status in TaskStatus if TaskStatus.APPLIED.may_become(status)] == [TaskStatus.UNDONE]


def test_a_title_is_one_short_line():
    assert as_title(" fix\x1b the\nlogin. ") == "Fix the login"
    assert as_title("word " * 50) == "Word" + " word" * 19 + "…"
