import pytest

from tests.app.features.webapps.visitor import Visitor
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.environment import eventually, live_threads
from tests.fixtures.web import Site


@pytest.fixture(autouse=True, scope="module")
def _no_leaked_threads():
    """The tests of a module share one app and its browser."""
    before = live_threads()
    yield
    eventually(lambda: live_threads() <= before, 10)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with AnthropicApi() as api, Site({"/": "Home"}) as site:
        core = Core(tmp_path_factory.mktemp("web"), api)
        core.environment["AUTOCLAWD_ASSISTANT__PROVIDER"] = "anthropic"
        try:
            yield Visitor(core, f"{site.url}/"), site, api
        finally:
            core.stop()


@pytest.fixture
def site(shared):
    site = shared[1]
    site.pages, site.heard, site.post_status = {"/": "Home"}, [], 200
    return site


@pytest.fixture
def visitor(shared, site):
    visitor = shared[0]
    visitor.core.call("settings_set", key="webapps.wait_seconds", value=60)
    yield visitor
    visitor.call("discard")
    for routine in visitor.core.call("routines_list"):
        visitor.core.call("routines_remove", id=routine.id)


@pytest.fixture
def teach(visitor, site):
    """Opens a page with this HTML, and presses Teach."""

    def teach(page):
        site.pages["/"] = page
        visitor.opens(f"{site.url}/")
        visitor.call("teach")

    return teach


@pytest.fixture
def fails(visitor, site):
    """Replays on a page with this HTML, where waiting will not help, and gives the failure."""

    def fails(routine, page=None, status="failed", **arguments):
        site.pages["/"], site.heard = page or site.pages["/"], []
        visitor.core.call("settings_set", key="webapps.wait_seconds", value=0.01)
        replay = visitor.replays(routine, **arguments)
        visitor.core.call("settings_set", key="webapps.wait_seconds", value=60)
        assert replay.status == status, replay.reason
        return replay

    return fails
