from tests.fixtures.user import DASHBOARD


def test_its_panel_lists_people_beside_its_settings(screen, core):
    core.call("whatsapp_role", number="+44 7700 900123", role="admin")
    screen.windows.open_page("Settings/WhatsApp")

    screen.waits_for(DASHBOARD, "Command prefix")
    screen.waits_for(DASHBOARD, "7700900123")
