from datetime import timedelta

import pytest

from autoclawd.app.archive.retention import Retention
from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.tasks.decisions import TaskDecisions
from tests.app.features.meetings.calls import (
    ASKED_OF_ME,
    DECISION,
    MINE,
    PLANNING,
    QUESTION,
    THEIRS,
    imported,
    item_on,
    shown,
)


@pytest.fixture
def approved(monkeypatch):
    """The tasks that were sent to run. tests/app/tasks covers the runs themselves."""
    tasks = []
    monkeypatch.setattr(TaskDecisions, "_queue", lambda _, task: tasks.append(task) or task)
    return tasks


def test_an_import_has_decisions_questions_and_actions_by_person_each_with_its_words(command):
    notes = command.call("meetings_show", id=imported(command))

    assert set(notes.people) == {"Noor", "Robin", "Kim"}
    assert [item.text for item in notes.of(ItemKind.DECISION)] == [DECISION]
    assert [item.text for item in notes.items if item.kind == "question"] == [QUESTION]
    assert [item_on(notes, words).person for words in (MINE, ASKED_OF_ME, THEIRS)] == ["Robin", "Robin", "Kim"]
    assert item_on(notes, MINE).due.weekday() == 4
    assert item_on(notes, "pricing page").kind == "summary"
    assert not any(words in item.text for item in notes.items for words in ("hear me", "weather", "next time"))
    for item in notes.items:
        assert item.quote == " ".join(command.get(ObservationStore).get(id).text for id in item.lines)


def test_a_sentence_that_was_cut_into_cues_is_quoted_whole(command):
    lines = [
        *PLANNING[:4],
        ("Noor", "So, we decided to keep the"),
        ("Noor", "yearly plan at ninety euros."),
        *PLANNING[5:],
    ]
    file = command.folder / "cut.srt"
    file.write_text(
        "".join(
            f"{n + 1}\n00:00:{3 * n:02},000 --> 00:00:{3 * n + 3:02},000\n{who}: {words}\n\n"
            for n, (who, words) in enumerate(lines)
        )
    )
    command.call("hear", files=[file])
    assert len(shown(command, DECISION).lines) == 2


def test_edits_additions_removals_and_the_title_outlast_making_the_notes_again(command, planning):
    command.call("meetings_edit", item=shown(command, DECISION).id, text="Yearly stays at €90.")
    command.call("meetings_edit", item=shown(command, THEIRS).id, person="Noor", due="")
    command.call("meetings_drop", item=shown(command, QUESTION).id)
    command.call("meetings_add", id=planning, text="Ask about the budget.")
    command.call("meetings_rename", id=planning, title="Pricing")
    before = command.call("meetings_show", id=planning)

    notes = command.call("meetings_make", id=planning)

    assert [item.text for item in notes.items] == [item.text for item in before.items]
    assert (notes.meeting.title, item_on(notes, DECISION).text) == ("Pricing", "Yearly stays at €90.")
    assert (item_on(notes, THEIRS).person, item_on(notes, THEIRS).due) == ("Noor", None)
    assert item_on(notes, "budget").kind == "note"
    assert notes.of(ItemKind.QUESTION) == []


def test_naming_a_speaker_changes_the_notes_and_me_makes_their_items_mine(command):
    id = imported(command)
    assert not shown(command, THEIRS).is_mine
    notes = command.call("meetings_name", id=id, person="Noor", name="Noor Aziz")
    assert item_on(notes, DECISION).speaker == "Noor Aziz"
    assert item_on(command.call("meetings_name", id=id, person="Kim", name="me"), THEIRS).is_mine
    with pytest.raises(NotFound):
        command.call("meetings_name", id=id, person="Nobody", name="Someone")


def test_run_all_starts_only_what_the_owner_said_and_the_rest_takes_a_click_each(command, planning, approved):
    asked = shown(command, ASKED_OF_ME)
    assert asked.may_run and not shown(command, THEIRS).may_run
    with pytest.raises(Forbidden):
        command.call("meetings_run_mine", Origin.ADDRESSED, id=planning)

    [task] = command.call("meetings_run_mine", id=planning)
    assert (task.project, task.origin, "health endpoint" in task.title) == ("shop", "overheard", True)
    assert "coupon banner" in command.call("meetings_run", item=asked.id).title
    with pytest.raises(UserError, match="for Kim"):
        command.call("meetings_run", item=shown(command, THEIRS).id, project="shop")
    assert len(approved) == 2


def test_an_edited_or_added_item_runs_as_it_now_reads(command, planning, approved):
    command.call("meetings_edit", item=shown(command, MINE).id, text="Add a readiness probe")
    command.call("meetings_add", id=planning, text="Bump the version", kind="action", person="me", project="shop")
    command.call("meetings_run_mine", id=planning)
    assert [task.title for task in approved] == ["Add a readiness probe", "Bump the version"]


def test_markdown_keeps_words_as_text_and_the_follow_up_leaves_out_my_own_notes(command, planning):
    command.call("meetings_add", id=planning, text="![x](http://a.example/p.png) <b>private</b>")
    command.call("meetings_edit", item=shown(command, THEIRS).id, done=True)
    markdown, message = (command.call(f"meetings_{form}", id="last") for form in ("export", "follow_up"))

    assert f"## Decisions\n\n- {DECISION} (Noor)" in markdown
    assert "### Kim\n\n- [x] " in markdown
    assert r"- \!\[x\](http://a.example/p.png) \<b\>private\</b\>" in markdown
    assert DECISION in message and "- Kim: " in message and "private" not in message


def test_any_conversation_gets_notes_once_and_a_removed_import_is_not_listed_again(command):
    command.call("meetings_remove", id=imported(command))
    command.call("say", text=DECISION)
    assert command.call("meetings_list") == []

    [typed] = [each for each in command.call("timeline_show").conversations if each.source == "typed"]
    meeting = command.call("meetings_from", conversation=typed.id)
    assert command.call("meetings_from", conversation=typed.id).id == meeting.id
    assert shown(command, DECISION, meeting.id).kind == "decision"


def test_a_chat_is_not_listed_as_a_meeting(command):
    chat = command.folder / "WhatsApp Chat with Noor.txt"
    chat.write_text("".join(f"25/03/2024, 10:{n:02} - {who}: {words}\n" for n, (who, words) in enumerate(PLANNING)))
    command.call("hear", files=[chat])
    assert command.call("meetings_list") == []


def test_forgetting_takes_the_lines_that_rest_on_the_words_and_at_last_the_meeting(command, planning):
    command.call("meetings_edit", item=shown(command, DECISION).id, text="Yearly stays.")
    command.call("meetings_add", id=planning, text="Quixlor is the code name.")
    command.call("meetings_rename", id=planning, title="Quixlor planning")

    command.call("forget", matching="ninety euros", yes=True)
    command.call("forget", matching="Quixlor", yes=True)
    notes = command.call("meetings_show", id=planning)
    assert notes.of(ItemKind.DECISION) == notes.of(ItemKind.NOTE) == [] and item_on(notes, QUESTION)
    assert not any(word in command.home.database.read_bytes() for word in (b"ninety", b"Quixlor", b"Yearly stays"))

    command.call("meetings_add", id=planning, text="One more thought.")
    command.call("forget", conversation=command.get(ObservationStore).newest(1)[0].conversation_id, yes=True)
    assert command.call("meetings_list") == []
    assert b"One more thought" not in command.home.database.read_bytes()


def test_notes_are_exported_and_restored(command, planning, other):
    command.call("meetings_add", id=planning, text="Ask about the budget.")
    notes = command.call("meetings_show", id=planning)
    exported = command.call("memory_export", folder=command.folder)
    assert any("Ask about the budget." in file.read_text() for file in exported.rglob("meeting_items*"))

    other.call("memory_restore", backup=command.call("memory_backup"), yes=True)
    assert other.call("meetings_show", id=planning).items == notes.items


def test_notes_expire_when_they_are_given_a_limit(command):
    command.call("meetings_show", id=imported(command, at=now() - timedelta(days=40)))
    command.call("settings_set", key="keep.meeting_days", value=30)
    command.get(Retention).expire(now())
    assert command.call("meetings_list") == []


def test_a_meeting_in_a_script_with_no_spaces_gets_a_summary(command):
    said = ("我们决定把发布推迟到三月。", "价格页面让很多访客感到困惑。", "我明天把合同寄给印刷厂。", "好的。")
    notes = command.call("meetings_show", id=imported(command, [("Noor", words) for words in said * 2]))
    assert notes.items and {words for item in notes.items for words in item.text.split()} <= set(said[:3])


def test_talk_in_another_language_is_quoted_as_it_was_said(command):
    said = (
        "Wir haben also beschlossen, den Preis nicht zu erhöhen.",
        "Der Preis bleibt so, weil die Kunden sonst kündigen.",
        "Ich schicke den Kunden morgen das neue Angebot.",
    )
    notes = command.call("meetings_show", id=imported(command, [("Noor", words) for words in said * 3]))
    assert notes.items and {item.text for item in notes.items} <= set(said)


def test_what_a_speaker_says_of_the_present_is_no_action_item(command):
    said = "I really enjoy reviewing the pull requests and updating the onboarding guide."
    notes = command.call("meetings_show", id=imported(command, [*PLANNING, ("Kim", said)]))
    assert len(notes.of(ItemKind.ACTION)) == 3


def test_a_rambling_decision_is_trimmed_and_still_links_to_all_that_was_said(command):
    said = "Sorry, what I… okay, we decided to, to… Postpone the Lisbon launch until March, and then, yeah."
    item = shown(command, "Lisbon", imported(command, [*PLANNING, ("Kim", said)]))
    assert (item.kind, item.text) == ("decision", "We decided to postpone the Lisbon launch until March.")
    assert "what I" in item.quote


@pytest.mark.slow
def test_a_long_meeting_has_a_short_summary_and_its_details_are_not_in_the_follow_up(command):
    parts = "cart search login invoice banner export upload backup".split()
    faults = "timeout|crash|memory leak|stale cache|missing index|slow query|typo|deadlock".split("|")
    said = [f"The main problem with the {part} is the {fault} there." for part in parts for fault in faults]
    notes = command.call("meetings_show", id=imported(command, [("Noor", words) for words in said]))

    details = notes.of(ItemKind.DETAIL)
    assert len(notes.of(ItemKind.SUMMARY)) <= 8 and details and len(notes.items) <= 25
    assert details[0].text in command.call("meetings_export", id="last")
    assert details[0].text not in command.call("meetings_export", id="last", short=True)
    assert details[0].text not in command.call("meetings_follow_up", id="last")
