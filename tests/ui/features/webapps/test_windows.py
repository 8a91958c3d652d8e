import pytest

from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.actions.routines import routines_replay
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome
from tests.fixtures.user import TOAST
from tests.ui.values import NOW


def replay(status):
    ids = {"id": "1", "routine_id": "2", "webapp_id": "3"}
    return Replay(**ids, routine="Pay rent", origin=Origin.OWNER, at=NOW, steps=2, status=status, reason="No answer.")


@pytest.mark.parametrize(
    ("status", "heading"),
    [(ReplayOutcome.FAILED, "That did not work"), (ReplayOutcome.UNCONFIRMED, "That may not have worked")],
)
def test_only_a_replay_in_trouble_makes_a_toast(screen, status, heading):
    screen.publish(ReplayChanged(replay(ReplayOutcome.RUNNING)))
    assert screen.texts(TOAST) == []

    screen.publish(ReplayChanged(replay(status)))
    assert screen.sees(TOAST, heading) and screen.sees(TOAST, "Pay rent. No answer.")


@pytest.mark.parametrize(
    ("name", "place"), [(routines_replay.name, "Web apps"), ("webapps_click", "Web apps/3"), ("tasks_list", None)]
)
def test_an_agents_work_on_a_page_can_be_watched(screen, name, place):
    link = screen.windows._link_to_work(screen.bridge.action_named(name), {"id": "3"})
    assert (link and link.place) == place
