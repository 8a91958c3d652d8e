"""No agent or model is shown what was typed in a routine."""

import re
from dataclasses import replace

import pytest

from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome

CARD = "4111 1111 1111 1111"
LETTER = "Dear Quixlor, " + "thank you for the parcel. " * 5


@pytest.fixture
def routine(core, api):
    library = core.get(WebAppService).library
    app = library.apps.add(api.url, "Shop")
    events = [{"ts": 0, "type": "type", "text": CARD, "input": "card"}, {"ts": 1, "type": "type", "text": LETTER}]
    routine = core.call("routines_add", webapp=app.id, name="Pay", log={"version": 1, "events": events})
    reason = f"Step 2, {routine.steps[1]}: “Total” is gone at {api.url}/pay?c=4111+1111. No client Zanzibar, or {CARD}."
    replay = Replay(
        id="r1", routine_id=routine.id, routine="Pay", webapp_id=app.id, origin=Origin.OWNER, at=now(), steps=2
    )
    library.replays.put(replace(replay, status=ReplayOutcome.FAILED, reason=reason, inputs={"card": "Zanzibar"}))
    return routine


def test_no_answer_gives_what_was_typed_in_a_routine(core, agent_client, routine):
    asked = agent_client.post("/api/actions/routines_replay", json={"id": routine.id})
    answers = [
        agent_client.get("/api/skills"),
        agent_client.post("/api/actions/routines_list"),
        agent_client.post("/api/actions/replays_show", json={"id": "r1"}),
    ]
    refused = [asked, agent_client.get(f"/api/skills/{routine.id}")]

    assert [each.status_code for each in answers + refused] == [200] * 3 + [403] * 2
    assert not re.search("4111[ +]|Quixlor|Zanzibar", "".join(each.text for each in answers + refused))
    assert [(each["inputs"], each["eventCount"]) for each in answers[0].json()] == [({"card": ""}, 2)]
    assert core.call("routines_list")[0].inputs == {"card": CARD}


def test_our_own_models_read_more_but_not_what_was_typed(core, routine):
    def offered(name, **arguments):
        return core.runtime.registry.call(Origin.AGENT, name, arguments, is_offered=True)

    core.call("schedules_add", kind="routine", target=routine.id, when="daily at 9", inputs={"card": "Zanzibar"})
    read = [offered("routines_show", id=routine.id), offered("replays_list"), offered("schedules_list")]
    assert all(read)
    assert not re.search("4111[ +]|Quixlor|Zanzibar", repr(read))
