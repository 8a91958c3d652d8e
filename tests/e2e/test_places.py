from tests.fixtures.surroundings import NetworkManager
from tests.fixtures.user import DASHBOARD, User


def test_a_place_is_named_and_removed_in_settings(product, display):
    user = User(product, display)
    with NetworkManager(display.environment["DBUS_SESSION_BUS_ADDRESS"]) as manager, user.at_the_app():
        manager.join(b"attic")
        user.opens("Settings")
        user.enters(DASHBOARD, "Search settings", "places")
        user.waits_for(DASHBOARD, "Switch Places on first")
        product.act("settings_set", key="surroundings.place", value=True)
        user.scrolls_to("Press Enter to name the Wi-Fi network you are on.")
        user.enters(DASHBOARD, "Name this place", "Cabin")
        user.scrolls_to("You are here. 1 Wi-Fi network.")
        user.finds_no_flaw()
        assert product.act("places_list") == [{"name": "Cabin", "networks": 1, "is_here": True}]
        user.clicks(DASHBOARD, "Remove")
        user.waits_until_gone(DASHBOARD, "You are here")
        assert product.act("places_list") == []
