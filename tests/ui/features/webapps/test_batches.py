from dataclasses import replace

from autoclawd.app.features.webapps.batches.runner import BatchRunner
from autoclawd.app.features.webapps.storage.batches import BatchStore
from autoclawd.app.features.webapps.values.batches import RowStatus
from autoclawd.ui.features.webapps.batch_dialog import BatchDialog
from autoclawd.ui.features.webapps.routine_card import RoutineCard
from tests.fixtures.offscreen import until
from tests.ui.features.webapps.test_layout import page  # noqa: F401

BATCH = "For each row"


def test_a_file_is_looked_at_and_confirmed_and_an_uncertain_row_is_skipped(core, screen, page, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(BatchRunner, "_follow", lambda _, id: core.call("batches_show", id=id))
    (file := tmp_path / "orders.csv").write_text("Product,Amount\n<b>Tea</b>,2\nJam,\n")
    page.findChild(RoutineCard)._open_batch()
    dialog = page.findChild(BatchDialog)
    dialog.form.use_file([file])
    screen.waits_for(BATCH, "No column is called 'item'. The columns are: Product, Amount.")

    screen.find(BATCH, "Column for item").setText("product")
    screen.clicks(BATCH, "Look at the rows")
    screen.clicks(BATCH, "Back")
    until(lambda: not core.call("batches_list"))
    screen.clicks(BATCH, "Look at the rows")
    screen.clicks(BATCH, "Run 2 rows")
    screen.clicks(BATCH, "Stop after this row")
    screen.waits_for(BATCH, "It was stopped.")

    [batch] = core.call("batches_list")
    core.get(BatchStore).put_rows(replace(core.call("batches_rows", id=batch.id)[0], status=RowStatus.UNCERTAIN))
    screen.waits_for(BATCH, "may have been submitted")
    screen.find(BATCH, "Rows").selectRow(0)
    screen.clicks(BATCH, "Skip the selected, and run")
    screen.waits_for(BATCH, "1 pending, 1 skipped")
