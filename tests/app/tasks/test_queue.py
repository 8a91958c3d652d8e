"""The queue acts on what is stored, whatever an event says."""

import threading
from types import SimpleNamespace

import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.proposals import ModeDecision, Proposal
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import TaskMode
from autoclawd.app.events import Bus, TaskChanged
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.tasks.queue import RunQueue


@pytest.mark.parametrize("stored", [TaskStatus.QUEUED, TaskStatus.RUNNING, TaskStatus.CANCELLED])
def test_a_run_is_halted_by_its_stored_status_and_never_by_an_earlier_one_that_is_announced_late(harness, stored):
    bus, halts = Bus(), []
    runner = SimpleNamespace(run=lambda id, halt: halts.append(halt))
    settings = SettingsFile(harness.home.settings, {}, bus.publish, FEATURES.settings_schema)
    queue = RunQueue(lambda: runner, harness.tidying, harness.review, harness.tasks, settings, bus, only_new=False)
    proposed = harness.tasks.add(
        Proposal(title="Change", origin=Origin.OWNER, is_standalone=True), ModeDecision(TaskMode.ASK)
    )
    queued = harness.tasks.move(proposed.id, TaskStatus.QUEUED)
    queue._start_due(threading.Event())
    queue.wait_for([proposed.id])
    if stored is not TaskStatus.QUEUED:
        harness.tasks.move(proposed.id, stored)

    bus.publish(TaskChanged(proposed if stored.is_active else queued))

    assert [halt.is_set() for halt in halts] == [not stored.is_active]
