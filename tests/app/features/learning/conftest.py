from datetime import timedelta

import pytest

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.learning.recorder import ChoreRecorder
from autoclawd.app.features.learning.steps import StepSplitter


class Chore:
    """A recording of views that are made up, with the clock in the test's hands."""

    def __init__(self, core):
        self.core, self.began = core, now() - timedelta(minutes=5)
        self.store = core.get(ChoreRecorder).store
        self.id = self.store.begin(self.began, "").id
        self.steps = StepSplitter(self.store, self.id)

    def at(self, second):
        return self.began + timedelta(seconds=second)

    def see(self, second, app="Chromium", **shown):
        self.steps.see(app and ScreenView(at=self.at(second), app=app, **shown), self.at(second))

    def end(self, second):
        self.steps.tick(self.at(second))
        return self.store.amend(self.id, phase="recorded")

    def show(self):
        return self.core.call("learn_show", id=self.id)


@pytest.fixture
def chore(core):
    core.environment["AUTOCLAWD_ANALYSIS__PROVIDER"] = "none"
    return Chore(core)


@pytest.fixture
def invoice(chore):
    chore.see(0, url="https://billing.example/invoices/12", title="Invoice 12", text="Invoice 12\nDue to Quillabrand")
    chore.see(65, "Files", title="Books", text="Receipts")
    chore.end(70)
    return chore
