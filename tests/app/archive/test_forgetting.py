"""Nothing of what is forgotten stays in any file of the home."""

import shutil
from datetime import timedelta

import pytest

from autoclawd.app.archive.retention import Retention
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ForgettingRequested
from autoclawd.app.hearing.kept_audio import KeptAudio
from autoclawd.app.ledger import Ledger
from autoclawd.app.storage.observations import ObservationStore
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually, files_in
from tests.fixtures.processes import working_in
from tests.fixtures.speech import hiss

SECRET, KEPT = "Quillabrand", "That ferry was a lovely boat."


def traces(core, trace=b"uillabran"):
    files = files_in(core.home.path)
    return [path.relative_to(core.home.path).as_posix() for path, content in files.items() if trace in content.lower()]


def forget(core, **asked):
    return {kind: count for kind, count in core.call("forget", yes=True, **asked).items() if count}


@pytest.mark.parametrize("by", ["matching", "last", "conversation", "all"])
def test_no_byte_is_left_of_the_words_or_of_what_came_of_them(core, api, shop, by):
    api.script = [use("Write", file_path="notes.txt", content=SECRET), Say(f"Added {SECRET}.")]
    core.call("settings_set", key="privacy.keep_audio_days", value=1)
    core.hear(KEPT, at=now() - timedelta(hours=1))
    core.hear(
        f"We decided to sue {SECRET}.", f"{SECRET} said no.", f"We need to add a {SECRET} page to the shop project."
    )
    said = core.call("logs", limit=1)
    core.get(KeptAudio).keep(said.utterances[0], hiss(0.1))
    core.then("run", said.tasks[0])
    core.call("ask", question=f"Who is {SECRET}?")
    shutil.copytree(core.call("memory_backup"), core.home.backups / ".autoclawd-scratch-crashed")
    shutil.copy(core.home.database, core.home.backups / "autoclawd-0001-20260101-000000.db")
    asked = {
        "matching": SECRET.upper(),
        "last": "10m",
        "conversation": said.utterances[0].conversation_id,
        "all": True,
    }
    assert {path.split("/")[0] for path in traces(core)} >= {"runs", "world-model", "backups"}

    preview = core.call("memory_preview", **{by: asked[by]})
    counts = core.call("forget", yes=True, **{by: asked[by]})

    assert traces(core) == []
    assert counts == preview.counts
    assert (
        counts["facts"],
        {counts[kind] for kind in ("tasks", "run_transcripts", "lessons", "audio", "answers")},
    ) == (2, {1})
    assert preview.notes[0].startswith("Already sent to 127.0.0.1")
    assert list(core.home.path.rglob("*.flac")) == []
    assert [hit.text for hit in core.call("search", query="ferry", kind="utterance")] == ([] if by == "all" else [KEPT])
    assert core.call("status").spending.spent_usd > 0


def test_a_run_that_only_overheard_the_words_keeps_its_diff_and_loses_its_transcript(core, api, shop):
    api.script = [use("Write", file_path="health.py", content="OK = True\n")]
    [task] = core.hear(f"My {SECRET} results came today.", "We need to add a health check to the shop project.")
    core.then("run", task)

    assert forget(core, observation=core.call("logs").utterances[0].id) == {"utterances": 1, "run_transcripts": 1}

    assert (traces(core), core.then("apply", task).status) == ([], "applied")


def test_a_run_under_way_is_stopped_first(core, api, shop):
    api.script = [use("Bash", command="sleep 600")]
    core.begin(f"Add a {SECRET} page to the shop project")
    eventually(lambda: working_in(core.home.runs, "sleep"))

    forget(core, matching=SECRET)

    assert (traces(core), working_in(core.home.runs), core.call("tasks_list"), core.call("status").problems) == (
        [],
        [],
        [],
        {},
    )


def test_words_that_survive_only_in_raw_text_a_title_or_the_users_own_prose_are_found(core):
    core.hear(f"The {SECRET} deal is off.", KEPT)
    core.call("timeline_correct", utterance=core.call("logs").utterances[0].id, text="The deal is off.")
    core.call("todos_add", content=f"Ring {SECRET}'s office")
    core.call("world_add", content="I like tea.", kind="profile")
    with (page := core.home.world_model / "you.md").open("a") as file:
        file.write(f"\n## Mine\n\nNever mention {SECRET}.\nKeep this.\n")

    assert forget(core, matching=SECRET) == {"utterances": 1, "tasks": 1}
    assert (traces(core), "Keep this." in page.read_text(), "I like tea." in page.read_text()) == ([], True, True)


def test_forgetting_a_later_decision_brings_back_the_earlier_and_a_person_met_before_stays(core):
    core.hear("Noor said hello.", "We decided the footer is dark blue.", at=now() - timedelta(hours=1))
    core.hear("Noor said it again.", "We decided the footer is dark red.")

    forget(core, last="10m")

    facts = [(fact.text, fact.superseded_by, len(fact.quotes)) for fact in core.call("world_list")]
    assert sorted(facts) == [("Noor", None, 1), ("We decided the footer is dark blue.", None, 1)]


def test_each_kind_expires_after_its_own_time_and_what_was_drawn_from_talk_stays(core):
    core.hear(f"We decided the footer is blue. {SECRET} left.", "Remind me to call the dentist.")
    core.get(ObservationStore).note(ObservationKind.CLIPBOARD, "copied", now())
    core.call("settings_set", key="keep.talk_days", value=30)
    retention = core.get(Retention)

    retention.expire(now() + timedelta(days=8))
    assert (core.call("timeline_show").episodes, len(core.call("logs").utterances)) == ((), 2)
    retention.expire(now() + timedelta(days=31))

    assert (traces(core), core.call("timeline_show").conversations) == ([], ())
    assert [len(core.call(action)) for action in ("world_list", "tasks_list")] == [1, 1]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"all": True}, "Add --yes"),
        ({"yes": True}, "Say what to forget"),
        ({"yes": True, "all": True, "last": "1m"}, "Say what to forget"),
        ({"yes": True, "matching": "%"}, "no letter or digit"),
        ({"yes": True, "last": "ten"}, "not a length of time"),
    ],
)
def test_an_unclear_request_forgets_nothing(core, asked, cause):
    core.hear(KEPT)
    with pytest.raises(UserError, match=cause):
        core.call("forget", **asked)
    assert len(core.call("logs").utterances) == 1


@pytest.mark.parametrize(("words", "minutes"), [("ten minutes", 10), ("hour", 60), ("25 minutes", 25)])
def test_asking_aloud_to_forget_only_asks_the_owner(core, words, minutes):
    assert core.overhear(f"Hey Dot, forget the last {words}.", "addressed") == []
    [asked] = [event for event in core.events if isinstance(event, ForgettingRequested)]
    assert (round((now() - asked.since) / timedelta(minutes=5)), len(core.call("logs").utterances)) == (minutes / 5, 1)


def test_every_table_is_either_reached_or_holds_no_words():
    rules = FEATURES.forgetting
    accounted_for = [*(table.name for table in rules.tables), *rules.dependent_tables, *rules.wordless_tables]
    assert sorted(FEATURES.database_schema.tables) == sorted(accounted_for)


def test_the_preview_names_only_requests_that_could_have_carried_the_words(core):
    core.hear(KEPT)
    ledger = core.get(Ledger)
    for purpose in (SpendingPurpose.KEY_TEST, SpendingPurpose.CHAT):
        ledger.settle(ledger.reserve(purpose, "api.example", 0), 0)

    [note] = core.call("memory_preview", matching="ferry").notes
    assert note.startswith("May have been sent to api.example") and "chat" in note
