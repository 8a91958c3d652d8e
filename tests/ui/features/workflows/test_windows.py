from PySide6.QtWidgets import QComboBox

from tests.fixtures.user import DASHBOARD


def test_a_workflow_is_listed_and_can_be_scheduled_from_its_page(screen, core):
    workflow = core.call("workflows_list")[0]
    screen.windows.open_page("Agents/workflows")
    screen.waits_for(DASHBOARD, workflow.name)
    screen.windows.open_page(f"Agents/workflow/{workflow.slug}")
    screen.clicks(DASHBOARD, "Schedule…")

    choice = screen.find("New schedule", "Choose what to start", QComboBox)
    assert choice.currentData() == f"workflow/{workflow.slug}"
