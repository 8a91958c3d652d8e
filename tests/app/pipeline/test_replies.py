"""Words said to AutoClawd, and what it says back. What each means is given here, so that no case turns on training."""

import json
from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import QuestionAsked, Replied
from autoclawd.app.pipeline import meaning
from autoclawd.app.pipeline.replies import replier
from autoclawd.app.pipeline.replies.replier import Replier
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.chat_api import Writes
from tests.fixtures.environment import eventually
from tests.fixtures.review_harness import contents

EDIT = [use("Write", file_path="app.py", content="VERSION = 2\n")]
MEANINGS = {
    Intent.LIST_TASKS: ("what's on my list",),
    Intent.DUE: ("what's due", "what is due"),
    Intent.RUNNING: ("what's running",),
    Intent.COST: ("what did it cost", "what did the", "how much"),
    Intent.RECAP: ("summarise", "recap"),
    Intent.MEMORY_QUESTION: ("what did we decide",),
    Intent.CODE_QUESTION: ("where is", "how does", "why does"),
    Intent.RUN_IT: ("run it",),
    Intent.DISMISS_IT: ("dismiss it",),
    Intent.APPLY_IT: ("apply it",),
    Intent.UNDO_IT: ("undo that",),
    Intent.WORK: ("fix", "remind"),
}


@pytest.fixture(autouse=True)
def meanings(monkeypatch):
    def intent_of(text):
        return next((intent for intent, starts in MEANINGS.items() if text.lower().startswith(starts)), Intent.OTHER)

    monkeypatch.setattr(meaning, "intent_of", intent_of)


def typed(core, text):
    return "\n".join(each.answer for each in core.call("say", text=text).answers)


def spoken(core, words, origin="addressed"):
    """The short reply on the pill."""
    before = len(core.events)
    core.overhear(words, origin)
    return eventually(lambda: [each for each in core.events[before:] if isinstance(each, Replied)])[-1]


def status(core, task):
    return core.call("tasks_show", id=task.id).status


def todo(core, title, **days):
    task = core.call("todos_add", content=title)
    return core.call("tasks_set", id=task.id, due=(now() + timedelta(**days)).isoformat()) if days else task


@pytest.fixture
def asking(core):
    """A task that asks whether to run."""
    core.add_project(autonomy="suggest")
    return core.begin()


def test_the_list_and_what_is_due_are_told_from_the_tasks(core):
    assert typed(core, "What's on my list?") == "Nothing is on your list."
    late, later = todo(core, "Pay the rent [2]", days=-2), todo(core, "Renew the passport", days=30)
    undated = todo(core, "Oil the bike")

    [listed] = core.call("say", text="What's on my list?").answers
    assert listed.answer.startswith("3 open tasks.\nPay the rent (2) (was due ")
    assert (listed.sources, listed.model) == ((late.id, later.id, undated.id), None)
    [due] = core.call("say", text="What's due today?").answers
    assert (due.answer.splitlines()[0], due.sources) == ("1 task due today, 1 overdue.", (late.id,))
    core.call("tasks_done", id=late.id)
    assert typed(core, "What is due tomorrow?").startswith(
        "Nothing is due by the end of tomorrow. Open with no date: 1"
    )
    assert len(core.call("tasks_list")) == 3


def test_an_answer_from_the_tasks_goes_when_they_are_forgotten(core):
    todo(core, "Book the zeppelin")
    typed(core, "What's on my list?")
    assert [each.intent for each in core.call("answers_list")] == ["list_tasks"]
    core.call("forget", matching="zeppelin", yes=True)
    assert core.call("answers_list") == []


def test_a_recap_is_told_from_memory_and_starts_nothing(core, api):
    core.hear("The ferry was cancelled twice.", at=now() - timedelta(days=3))
    core.hear("We decided to charge nine euros for the basic plan.", "The printer is out of toner again.")
    core.call("tasks_done", id=todo(core, "Send the invoice").id)

    said = core.call("say", text="Summarise my day.", run=True)

    [recap] = said.answers
    assert (said.tasks, api.requests) == ([], [])
    assert recap.answer.startswith("Today: 1 conversation, 1 decision, 1 finished task.\nDecided: ")
    assert [words in recap.answer for words in ("nine euros", "invoice", "toner", "ferry")] == [True] * 3 + [False]


def test_a_recap_of_the_last_call_is_of_that_conversation_alone(core):
    core.hear(*["The ferry was cancelled twice."] * 4, at=now() - timedelta(days=3))
    core.hear(*["The piano is out of tune."] * 4, at=now() - timedelta(days=2))
    recap = typed(core, "Recap the last call.")
    assert ("piano" in recap, "ferry" in recap) == (True, False)


def test_a_model_words_a_recap_only_if_it_cites(core, chat_api):
    core.environment |= chat_api.chosen("ollama")
    core.hear("The printer is out of toner again.")
    chat_api.script = [Writes("The printer needs toner [1]."), Writes("You had a lovely day.")]
    assert typed(core, "Summarise my day.") == "Today: 1 conversation.\nThe printer needs toner [1]."
    assert "out of toner" in typed(core, "Summarise my day.")


def test_a_question_about_code_only_reads_whatever_was_granted_and_ends_in_an_answer(core, api, shop):
    before = contents(shop)
    attempts = [
        *EDIT,
        use("Bash", command="echo 1 > made.txt"),
        use("mcp__autoclawd__create_todo", content="Planted"),
        use("Read", file_path="/etc/os-release"),
        use("Read", file_path="app.py"),
    ]
    api.script = [attempts, Say("It is set in app.py.")]

    [task] = core.call("say", text="Where is the version defined in the shop project?", run=True).tasks

    task = core.settled(task)
    assert (task.status, task.project, task.files, task.is_question) == ("done", "shop", (), True)
    assert core.call("tasks_result", id=task.id).text == "It is set in app.py."
    offered = {tool["name"].removeprefix("mcp__autoclawd__") for tool in api.requests[0]["tools"]}
    assert offered - {"DeferredToolPlaceholder"} == {
        "Read",
        "Glob",
        "Grep",
        "get_evidence",
        "list_todos",
        "read_world_model",
    }
    assert sum("VERSION" in result for result in api.tool_results()) == 1
    assert "PRETTY_NAME" not in json.dumps(api.requests)
    assert (contents(shop), len(core.call("tasks_list"))) == (before, 1)


def test_a_question_about_code_asks_which_project_and_with_none_goes_to_memory(core):
    core.hear("The retry logic gives up after three tries.")
    assert "three tries" in typed(core, "How does the retry logic work?")
    core.add_project("shop"), core.add_project("blog")
    [task] = core.call("say", text="How does the retry logic work?", run=True).tasks
    assert (task.title, task.status, task.needs) == ("How does the retry logic work?", "proposed", "project")


def test_the_wake_phrase_runs_a_task_and_only_push_to_talk_applies_and_undoes_it(core, api, asking):
    api.script, file = EDIT, core.folder / "shop/app.py"
    before = file.read_text()
    assert "is ready to run, so I did not apply it" in spoken(core, "Apply it.", "owner").answer.answer
    assert spoken(core, "Hey Dot, run it.").task_id == asking.id
    assert core.settled(asking).status == "review"
    assert "Nothing is running.\nAdd a health endpoint (shop, ready to review)" in typed(core, "What's running?")
    assert "This task: Add a health endpoint (shop, $0.0" in typed(core, "What did it cost?")

    core.overhear("Apply it.")
    assert "Hold push-to-talk" in spoken(core, "Hey Dot, apply it.").answer.answer
    assert file.read_text() == before
    assert spoken(core, "Apply it.", "owner").answer.answer == "Applied: Add a health endpoint"
    assert "Hold push-to-talk" in spoken(core, "Hey Dot, undo that.").answer.answer
    assert file.read_text() == "VERSION = 2\n"
    spoken(core, "Undo that.", "owner")
    assert (file.read_text(), status(core, asking)) == (before, "undone")


def test_a_diff_with_a_warning_is_not_applied_unread(core, api, shop):
    api.script = [use("Write", file_path=".github/workflows/ci.yml", content="on: push\n")]
    task = core.run()
    assert "Open it and read it first" in spoken(core, "Apply it.", "owner").answer.answer
    assert status(core, task) == "review"


def test_it_is_the_task_that_was_on_the_pill_when_the_words_began(core, asking):
    other = todo(core, "Oil the bike")
    core.call("pill_shows", ids=[])
    assert "No task is on the pill" in spoken(core, "Hey Dot, dismiss it.").answer.answer

    on_show = core.get(Replier).orders.on_show
    on_show.note([asking.id], now())
    on_show.note([other.id], now() + timedelta(minutes=5))
    spoken(core, "Hey Dot, dismiss it.")
    assert (status(core, asking), status(core, other)) == ("dismissed", "proposed")
    on_show.note([], now() + timedelta(minutes=6))
    assert [task.id for task in on_show.meant_at(now() + timedelta(minutes=7))] == [other.id]
    assert on_show.meant_at(now() + timedelta(minutes=30)) == []


def test_a_task_that_has_left_the_pill_is_shown_again_and_not_acted_on(core, asking):
    on_show = core.get(Replier).orders.on_show
    on_show.note([asking.id], now() - timedelta(minutes=2))
    on_show.note([], now() - timedelta(minutes=1))
    reply = spoken(core, "Hey Dot, run it.")
    assert (reply.asks, reply.task_id, status(core, asking)) == (True, asking.id, "proposed")


def test_words_from_the_room_or_the_speakers_give_no_order_and_get_no_answer(core, asking):
    core.overhear("Run it.")
    assert spoken(core, "Hey Dot, run it.", "observed").answer.answer == replier.MAY_BE_THE_SPEAKERS
    assert spoken(core, "Hey Dot, what's on my list?", "observed").answer.answer == replier.MAY_BE_THE_SPEAKERS
    core.hear("Hey Dot, run it.", run=True)
    assert (status(core, asking), core.call("answers_list")) == ("proposed", [])
    with pytest.raises(Forbidden):
        core.call("pill_run", Origin.AGENT, id=asking.id)


def test_a_task_is_acknowledged_and_what_was_not_understood_is_said(core):
    puzzled = spoken(core, "Hey Dot, purple monkey dishwasher.").answer
    assert (puzzled.question, puzzled.answer) == ("purple monkey dishwasher.", replier.NOT_UNDERSTOOD)
    assert spoken(core, "Hey Dot, cancel that.").answer.answer == "There is no recent task to cancel."
    added = spoken(core, "Remind me to call the bank.", "owner")
    assert (added.answer.answer, added.task_id) == ("Added: Call the bank", core.call("tasks_list")[0].id)
    assert typed(core, "The weather is lovely.") == replier.NOTED


def test_a_question_that_describes_work_is_part_of_that_work(core, shop):
    tasks = core.call("say", text="Why does the login test fail? Fix the login test in shop.").tasks
    assert [task.is_question for task in tasks] == [False]


def test_a_question_that_a_pause_cut_in_two_is_answered_whole(core):
    core.overhear("Hey Dot, what did we decide about...", "addressed")
    assert core.overhear("the pricing page?", "addressed") == []
    asked = [each.answer.question for each in core.events if isinstance(each, QuestionAsked)]
    assert asked[-1] == "what did we decide about the pricing page?"


@pytest.mark.slow
def test_the_price_of_something_else_is_looked_for_in_memory(command):
    command.environment["AUTOCLAWD_SEARCH__MODEL"] = "Xenova/all-MiniLM-L6-v2"
    command.call("say", text="The laptop was 1,400 euros in the end.")
    assert "1,400 euros" in typed(command, "What did the laptop cost?")
    assert "Spent" not in typed(command, "How much did I spend on groceries last week?")
    for question in ("What did it cost?", "How much have you burned through?", "How much did yesterday cost?"):
        assert "Spent" in typed(command, question)
