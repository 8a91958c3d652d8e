from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.webapps.service import WebAppService


@pytest.fixture
def ask(core):
    """An MCP client asks to tick off a task, as if that were one of its tools."""
    actions = core.runtime.registry.actions = dict(core.runtime.registry.actions)
    actions["tasks_done"] = replace(actions["tasks_done"], tool="finish_task")

    def ask(task):
        with pytest.raises(AwaitsOwner) as waiting:
            core.call("tasks_done", origin=Origin.AGENT, id=task.id)
        return waiting.value.card

    return ask


def todo(core, text="Water the ferns"):
    return core.call("todos_add", content=text)


def test_a_card_names_what_would_be_done_and_does_it_once(core, ask):
    card = ask(task := todo(core))
    assert (card.title, card.details) == ("Tick off a task that you did yourself", ("Task: Water the ferns",))
    assert core.call("cards_list") == [card] == [ask(task)]
    assert core.call("tasks_show", id=task.id).status == "proposed"
    with pytest.raises(Forbidden):
        core.call("cards_confirm", origin=Origin.AGENT, id=card.id)

    with ThreadPoolExecutor(2) as pool:
        clicks = [pool.submit(core.call, "cards_confirm", id=card.id) for _ in range(2)]
    [refused] = [click.exception() for click in clicks if click.exception()]
    assert "was not started again" in str(refused)
    assert core.call("tasks_show", id=task.id).status == "done"
    assert core.call("cards_show", origin=Origin.AGENT, id=card.id).status == "confirmed"


def test_what_changed_after_the_card_was_shown_is_not_done(core, ask):
    card = ask(task := todo(core))
    core.call("todos_update", origin=Origin.AGENT, id=task.id, content="Something else")
    with pytest.raises(UserError, match="has changed"):
        core.call("cards_confirm", id=card.id)
    assert core.call("tasks_show", id=task.id).status == "proposed"
    assert core.call("cards_show", id=card.id).status == "failed"


def test_a_card_whose_action_was_cut_off_says_so_and_is_not_done_again(core, ask, monkeypatch):
    card, meanwhile = ask(todo(core)), []

    def die(*_):
        meanwhile.append(core.call("cards_show", id=card.id))
        raise SystemExit

    monkeypatch.setattr("autoclawd.app.features.assistant.cards.account_of", die)
    with pytest.raises(SystemExit):
        core.call("cards_confirm", id=card.id)
    core.stop()

    assert [(each.status, each.reason) for each in meanwhile] == [("running", "")]
    after = core.call("cards_show", origin=Origin.AGENT, id=card.id)
    assert (after.status, "cut off" in after.reason) == ("interrupted", True)
    with pytest.raises(UserError, match="not started again"):
        core.call("cards_confirm", id=card.id)


def test_cards_expire(core, ask, monkeypatch):
    card = ask(todo(core))
    monkeypatch.setattr("autoclawd.app.features.assistant.storage.cards.now", lambda: now() + timedelta(minutes=31))
    assert core.call("cards_list") == []
    with pytest.raises(UserError, match="expired"):
        core.call("cards_confirm", id=card.id)


def test_an_agent_can_neither_nag_nor_flood(core, ask):
    tasks = [todo(core, f"Chore {number}") for number in range(6)]
    first, *_ = map(ask, tasks[:5])
    core.call("cards_decline", id=first.id)
    for task, refusal in ((tasks[0], "has declined"), (tasks[5], "5 requests")):
        with pytest.raises(Forbidden, match=refusal):
            core.call("tasks_done", origin=Origin.AGENT, id=task.id)
    assert len(core.call("cards_list")) == 4


def test_there_is_no_card_for_what_is_not_a_tool_or_names_nothing(core, ask):
    with pytest.raises(Forbidden, match="right to configure"):
        core.call("settings_set", origin=Origin.AGENT, key="budget.day_usd", value=99)
    with pytest.raises(NotFound):
        core.call("tasks_done", origin=Origin.AGENT, id="nothing")
    assert core.call("cards_list") == []


def test_a_card_is_forgotten_with_its_task(core, ask):
    card = ask(todo(core, "Water the Quillabrand ferns"))
    core.call("forget", matching="Quillabrand", yes=True)
    with pytest.raises(NotFound):
        core.call("cards_show", id=card.id)


def test_a_card_shows_what_a_routine_types_to_the_owner_and_not_to_the_agent(core, api, agent_client):
    log = {"version": 1, "events": [{"ts": 0, "type": "type", "text": "Quixlor", "input": "name"}]}
    app = core.get(WebAppService).library.apps.add(api.url, "Shop")
    routine = core.call("routines_add", webapp=app.id, name="Sign", log=log)
    asked = agent_client.post("/api/actions/routines_replay", json={"id": routine.id})
    [card] = core.call("cards_list")
    shown = agent_client.post("/api/actions/cards_show", json={"id": card.id})

    assert (asked.status_code, shown.status_code) == (403, 200)
    assert "Quixlor" in " ".join(card.details)
    assert "Quixlor" not in asked.text + shown.text
