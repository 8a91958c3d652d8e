"""Settles whatever the last process left half done in its tasks."""

from autoclawd.app.storage.home import Home
from autoclawd.app.tasks.decisions import TaskDecisions
from autoclawd.app.tasks.review import Review
from autoclawd.app.tasks.trial_copy import put_all_back


def recover_tasks(home: Home, review: Review, decisions: TaskDecisions) -> None:
    put_all_back(home.runs)
    review.recover()
    decisions.recover()
