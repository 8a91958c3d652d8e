from datetime import timedelta

import pytest

from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.tasks import TaskMode
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.labels import as_tip
from autoclawd.ui.glass.task_buttons import buttons_for, quick_button
from autoclawd.ui.glass.tokens import Tone
from tests.ui.values import NOW, change, quote, run, task


def asking(access):
    return task(
        status=TaskStatus.WAITING, needs=WaitReason.PERMISSION, runs=(run(request=AccessRequest(access, "it")),)
    )


def labels(of):
    return [offer.label for offer in buttons_for(of)]


@pytest.mark.parametrize("mode", TaskMode)
@pytest.mark.parametrize("status", TaskStatus)
def test_every_task_has_a_standing_and_at_most_one_primary_button_which_comes_last(status, mode):
    shown = task(status=status, mode=mode)
    assert wording.standing(shown)[0]
    assert not any(offer.look for offer in buttons_for(shown)[:-1])


def test_a_command_with_no_sandbox_cannot_be_allowed_always():
    assert labels(asking(Access.READ)) == ["Deny", "Always allow", "Allow once"]
    assert labels(asking(Access.SHELL)) == ["Deny", "Allow once"]


def test_a_task_that_waits_for_corrections_can_be_cancelled_from_the_pill():
    assert wording.standing(task(starts_at=NOW))[0] == "Starts in a moment"
    assert labels(task(starts_at=NOW)) == ["Run now", "Cancel"]
    assert quick_button(task(starts_at=NOW)).label == "Cancel"


def test_consent_and_delicate_diffs_have_no_button_on_the_pill():
    assert quick_button(task(status=TaskStatus.REVIEW, changes=(change(),))).label == "Apply"
    assert quick_button(task(status=TaskStatus.REVIEW, changes=(change("package.json"),))) is None
    assert quick_button(task(status=TaskStatus.REVIEW, changes=(change(),), reason="It may be unfinished.")) is None
    assert quick_button(asking(Access.READ)) is None


def test_a_sentence_cut_across_cues_is_quoted_whole_and_a_later_mention_is_not():
    quotes = (quote("We need to add", 4), quote("a health check.", 5), quote("that health check again", 9))
    assert wording.cause(task(quotes=quotes)) == "“We need to add a health check.”"


@pytest.mark.parametrize(
    ("hours", "is_all_day", "shown"),
    [
        (1, False, ("Today 15:30", Tone.SECONDARY)),
        (-1, False, ("Today 13:30", Tone.WAITING)),
        (-1, True, ("Today", Tone.SECONDARY)),
        (12, False, ("Tomorrow 02:30", Tone.SECONDARY)),
        (48, True, ("Friday", Tone.SECONDARY)),
        (7 * 24, True, ("18 Mar", Tone.SECONDARY)),
        (365 * 24, True, ("11 Mar 2027", Tone.SECONDARY)),
    ],
)
def test_a_due_time_is_as_short_as_is_clear_and_stands_out_once_past(hours, is_all_day, shown):
    assert wording.due(task(due=NOW + timedelta(hours=hours), is_all_day=is_all_day), NOW) == shown


def test_markup_in_a_tooltip_stays_text():
    assert "&lt;img src=x&gt;" in as_tip("<img src=x>")


def test_text_is_shortened_after_a_word_where_there_is_one():
    assert wording.shorten("Creates art with seeded randomness", 28) == "Creates art with seeded…"
    assert wording.shorten("At https://example.com/a/long/path", 20) == "At https://example.…"


def test_a_cost_under_a_cent_is_not_shown_as_nothing():
    assert list(map(wording.dollars, (0, 0.003, 0.126))) == ["$0.00", "<$0.01", "$0.13"]
