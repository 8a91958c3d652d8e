"""A routine for each row, in a real browser."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.batches.runner import BatchRunner
from autoclawd.app.features.webapps.restoring import RESTORING
from autoclawd.app.features.webapps.storage.batches import BatchStore
from autoclawd.app.features.webapps.values.batches import BatchStatus, RowStatus
from autoclawd.app.storage.traces.sql import IdSetSql
from tests.app.features.webapps.test_outputs import points, table, with_inputs
from tests.fixtures.environment import eventually

FORM = "<form method=post action=/saved><input name=who aria-label=Who><button>Save</button></form>"


@pytest.fixture
def routine(visitor, site, teach):
    site.pages["/saved"] = "<p>Number: 7</p>"
    teach(FORM)
    visitor.clicks("input")
    visitor.types("Taught")
    visitor.clicks("button")
    points(visitor, "p")
    routine = with_inputs(visitor, "type", "who")
    site.heard.clear()
    return routine


def ended(core, batch):
    return eventually(lambda: (now := core.call("batches_show", id=batch.id)).status != "running" and now, 120)


def statuses(core, batch):
    return [row.status for row in core.call("batches_rows", id=batch.id)]


def test_nothing_is_done_before_the_confirmation_and_a_file_run_again_repeats_no_row(visitor, site, routine, tmp_path):
    core = visitor.core
    (file := tmp_path / "people.csv").write_text("Who;Age\n=Ada;1\nGrace;2\n")
    batch = core.call("routines_each", id=routine.id, file=file)
    assert (batch.status, batch.summary, site.heard) == ("ready", "2 rows: 2 pending", [])

    assert ended(core, core.call("batches_start", id=batch.id)).status == "done"
    assert core.call("batches_export", id=batch.id).splitlines()[1:] == ["2,'=Ada,done,,7", "3,Grace,done,,7"]

    file.write_text("Who\n=Ada\nGrace\nGrace\n")
    again = ended(core, core.call("routines_each", id=routine.id, file=file, start=True))
    assert statuses(core, again) == ["skipped", "skipped", "done"]
    assert site.heard == ["who==Ada", "who=Grace", "who=Grace"]

    core.call("forget", matching="Grace", yes=True)
    assert [row.inputs for row in core.call("batches_rows", id=batch.id)] == [{"who": "=Ada"}]


def test_resuming_retries_what_was_not_sent_and_repeats_the_rest_only_when_told(visitor, site, routine):
    core = visitor.core
    core.call("settings_set", key="webapps.wait_seconds", value=0.01)
    site.pages["/"] = FORM.replace("Save", "Closed")
    batch = ended(core, core.call("routines_each", id=routine.id, csv="who\nA1\nB2\nC3\nD4", start=True))
    assert (statuses(core, batch), site.heard) == (["failed"] * 3 + ["pending"], [])

    site.pages["/"], site.post_status = FORM, 500
    batch = ended(core, core.call("batches_start", id=batch.id, skip=[3, 4]))
    assert statuses(core, batch) == ["uncertain", "skipped", "skipped", "uncertain"]

    site.post_status = 200
    core.call("settings_set", key="webapps.wait_seconds", value=60)
    assert ended(core, core.call("batches_start", id=batch.id)).status == "stopped"
    assert site.heard == ["who=A1", "who=D4"]
    assert ended(core, core.call("batches_start", id=batch.id, repeat=[5], skip=[2])).status == "done"
    assert site.heard == ["who=A1", "who=D4", "who=D4"]


def test_the_rows_of_an_earlier_output_are_run_for_an_agent_only_with_the_owners_word(visitor, site, teach, routine):
    core = visitor.core
    teach(table(("Ada", 1)))
    points(visitor, "tbody td >> nth=1", "table")
    replay = visitor.replays(visitor.saves("List"))
    site.pages["/"] = FORM
    given = {"id": routine.id, "replay": replay.id, "columns": {"who": "customer"}}
    batch = core.call("routines_each", Origin.AGENT, **given)
    assert batch.first_rows[0].inputs == {"who": ""}
    within_rights = core.runtime.registry.call_within_rights
    with pytest.raises(Forbidden):
        within_rights(Origin.AGENT, "batches_start", {"id": batch.id})
    with pytest.raises(Forbidden):
        within_rights(Origin.AGENT, "routines_each", {"id": routine.id, "file": "people.csv"})

    with pytest.raises(Forbidden):
        within_rights(Origin.AGENT, "routines_each", given | {"start": True})

    core.call("routines_grant", id=routine.id)
    with pytest.raises(Forbidden):
        within_rights(Origin.OBSERVED, "routines_each", given | {"start": True})
    assert ended(core, core.call("batches_start", Origin.AGENT, id=batch.id)).status == "done"
    assert site.heard == ["who=Ada"]
    assert core.call("batches_rows", Origin.AGENT, id=batch.id)[0].outputs == {"number": "7"}
    core.call("settings_set", key="screen.excluded_sites", value=["127.0.0.1"])
    assert core.call("batches_rows", Origin.AGENT, id=batch.id)[0].outputs == {}
    core.call("settings_set", key="screen.excluded_sites", value=[])


@pytest.fixture
def unstarted(core):
    """With no browser and no loop."""
    core.options["is_app"] = False
    app = core.call("webapps_add", url="http://127.0.0.1:9/")
    events = [{"ts": 0, "type": "type", "text": "Tea", "input": "item"}]
    routine = core.call("routines_add", webapp=app.id, name="Order", log={"version": 1, "events": events})
    return core.call("routines_each", id=routine.id, csv="item\nMate\nChai")


def test_after_a_crash_the_row_that_was_beginning_is_uncertain_and_the_batch_waits(core, unstarted):
    store = core.get(BatchStore)
    store.put(replace(unstarted, status=BatchStatus.RUNNING))
    store.put_rows(replace(unstarted.first_rows[0], status=RowStatus.RUNNING))
    core.runtime.services.call(BatchRunner)

    assert store.get(unstarted.id).status == "stopped"
    assert statuses(core, unstarted) == ["uncertain", "pending"]
    again = core.call("routines_each", id="Order", csv="item\nMate\nChai")
    assert statuses(core, again) == ["uncertain", "pending"]


def test_a_restored_batch_runs_no_row_unasked(core, unstarted):
    with closing(sqlite3.connect(core.home.database, isolation_level=None)) as connection:
        RESTORING.stop_pending(IdSetSql(connection))
    assert statuses(core, unstarted) == ["uncertain", "uncertain"]


def test_one_bad_row_refuses_the_whole_file(core, unstarted):
    with pytest.raises(UserError, match="Row 3 cannot be run, so none was"):
        core.call("routines_each", id="Order", csv=f"item\nMate\n{'x' * 5000}")
    assert len(core.call("batches_list")) == 1
    core.call("routines_remove", id="Order")
    assert core.call("batches_list") == []


def test_an_agent_starts_no_batch_of_the_owners_even_with_a_grant(core, unstarted):
    core.call("routines_grant", id="Order")
    with pytest.raises(Forbidden, match="theirs"):
        core.runtime.registry.call_within_rights(Origin.AGENT, "batches_start", {"id": unstarted.id})
    with pytest.raises(Forbidden):
        core.call("routines_each", Origin.OVERHEARD, id="Order", csv="item\nMate", start=True)
