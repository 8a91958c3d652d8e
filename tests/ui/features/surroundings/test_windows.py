from tests.fixtures.user import DASHBOARD


def test_places_are_named_in_a_list_that_replaces_their_setting(screen, core):
    screen.windows.open_page("Settings/Surroundings")
    screen.waits_for(DASHBOARD, "Switch Places on first")
    assert not screen.sees(DASHBOARD, "autoclawd places name")

    screen.clicks(DASHBOARD, "Places")
    screen.waits_for(DASHBOARD, "Press Enter to name the Wi-Fi network")
