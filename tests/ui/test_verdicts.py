"""What each window and a spoken order make of a verdict."""

from dataclasses import replace

import pytest

from autoclawd.app.domain.checks import CheckStatus
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.pipeline.replies.orders import TaskOrders
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.task_buttons import quick_button
from autoclawd.ui.glass.tokens import Tone
from tests.ui.values import NOW, change, checked


@pytest.mark.parametrize("status", CheckStatus)
def test_the_verdict_leads_and_only_a_pass_is_green_or_one_click(status):
    diff, has_passed = checked(status), status is CheckStatus.PASSED
    label, tone = wording.standing(diff)

    assert label == diff.check.headline
    assert (tone is Tone.GOOD, quick_button(diff) is not None) == (has_passed, has_passed)
    assert wording.standing(replace(diff, check=None))[1] is not Tone.GOOD


@pytest.mark.parametrize("status", [TaskStatus.REVIEW, TaskStatus.UNDONE])
def test_a_spoken_order_is_told_the_verdict_of_a_failed_diff(status):
    with pytest.raises(UserError, match="Its check failed"):
        TaskOrders(None, None, None)._require_seen(replace(checked(CheckStatus.FAILED), status=status), NOW)


@pytest.mark.parametrize(
    ("changed", "remark", "must_be_read"),
    [
        (change("src/contest.py", removed=3), None, False),
        (change("src/Latest.java", removed=3), None, False),
        (change("tests/test_a.py"), "tests", False),
        (change("a_test.go", removed=1), "tests", True),
        (change("src/a.spec.ts", removed=1), "tests", True),
        (change("tests/conftest.py"), "the check itself", True),
        (change("ci.sh"), "the check itself", True),
    ],
)
def test_a_diff_that_has_a_say_in_its_own_verdict_says_so(changed, remark, must_be_read):
    diff = checked(CheckStatus.PASSED, changed)

    assert diff.check.remarks == ([f"The diff changes {remark}: {changed.path}."] if remark else [])
    assert diff.is_delicate == must_be_read
