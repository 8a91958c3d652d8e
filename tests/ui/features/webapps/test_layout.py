import pytest

from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.ui.features.webapps.page import WebAppsPage
from autoclawd.ui.features.webapps.page_connection import PageConnection
from autoclawd.ui.features.webapps.routine_card import RoutineCard
from tests.fixtures.offscreen import until


@pytest.fixture
def page(core, screen, monkeypatch):
    """As large as it is in a new dashboard, and with no browser behind it."""
    monkeypatch.setattr(PageConnection, "watch", lambda *_: None)
    app = core.get(WebAppService).library.apps.add("http://127.0.0.1/", "Shop")
    events = [{"ts": 0, "type": "type", "text": "Tea", "input": name} for name in ("item", "amount")]
    for name in ("Order", "Refund", "Restock"):
        core.call("routines_add", webapp=app.id, name=name, log={"version": 1, "events": events})
    page = WebAppsPage(screen.bridge, print)
    page.setWindowTitle("Web apps")
    page.resize(960, 760)
    page.show()
    until(lambda: page.findChildren(RoutineCard))
    return page


def test_the_page_shares_the_tab_with_the_routines_until_it_is_enlarged(page, screen):
    routines, view = screen.find("Web apps", "Routines"), page._panel.view
    until(lambda: routines.height() >= 2 * page.findChild(RoutineCard).height() > 0)
    assert view.area().width() > 640

    screen.clicks("Web apps", "Enlarge the page")
    until(lambda: view.area().width() > 880)
    screen.clicks("Web apps", "Make room for the routines")
    until(lambda: routines.height() > 240)
