"""What forgetting, a restore and an export do with chats."""

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.assistant.folders import WORKSPACES
from autoclawd.app.features.assistant.tables import ExchangeRow, ThreadRow
from autoclawd.app.features.assistant.values.threads import AttachedFile, ChatRound, Exchange, ToolStep
from autoclawd.app.registry import as_json
from autoclawd.app.storage.database import Database
from tests.app.archive.test_forgetting import SECRET, forget, traces
from tests.app.archive.test_reach import write


def chat(core, thread, **fields):
    exchange = Exchange(id=f"{thread}1", thread_id=thread, at=now(), text="Have a look.", **fields)
    with core.get(Database).write() as session:
        session.add(ThreadRow(id=thread))
        session.flush()
        session.add(ExchangeRow(**as_json(exchange) | {"at": exchange.at}))


def told(result):
    return (ChatRound(steps=(ToolStep(id="s", tool="search", label="Searching", arguments={}, result=result),)),)


def test_a_chat_is_never_reached_by_our_own_wording(command):
    chat(command, "t", rounds=told('{"kind": "utterance", "origin": "overheard"}'))

    ours = ("overheard", "origin", "Searching")
    assert [word for word in ours if any(command.call("memory_preview", matching=word).counts.values())] == []


def test_a_short_line_takes_the_chat_that_was_shown_it_and_not_one_that_has_the_same_words(command):
    chat(command, "before", rounds=told('[{"text": "Bay is 4821."}]'))
    command.hear("Bay is 4821.", at=now())
    chat(command, "shown", rounds=told('[{"text": "Bay is 4821."}]'))
    chat(command, "other", rounds=told('[{"text": "The ebay is 48215 times bigger."}]'))

    forget(command, observation=command.call("logs").utterances[0].id)

    assert {thread.id for thread in command.call("chat_list")} == {"before", "other"}


def test_a_chat_goes_with_a_file_that_it_was_given_and_a_link_is_not_followed(command, tmp_path):
    chat(command, "long", attachments=(AttachedFile("log.txt", "The beginning."),))
    write(WORKSPACES.within(command.home) / "long" / "log.txt", b"Nothing.\n" * 30_000 + SECRET.encode())
    chat(command, "shell")
    write(WORKSPACES.within(command.home) / "shell" / SECRET / "made.txt", b"z")
    (WORKSPACES.within(command.home) / "shell" / "link").symlink_to(
        outside := write(tmp_path / "mine", SECRET.encode())
    )

    assert forget(command, matching=SECRET) == {"files": 1, "chat_messages": 1}

    assert ([thread.id for thread in command.call("chat_list")], outside.exists()) == (["shell"], True)
    assert list(command.home.path.rglob(f"*{SECRET}*")) == []
    assert traces(command) == ["workspaces/shell/link"]


def test_the_files_of_a_chat_can_be_had_back_from_what_a_restore_replaced(command):
    backup = command.call("memory_backup")
    file = write(WORKSPACES.within(command.home) / "thread" / "notes.txt", b"Mine")

    replaced = command.call("memory_restore", backup=backup, yes=True).replaced
    assert not file.exists()
    command.call("memory_restore", backup=replaced, yes=True)

    assert file.read_text() == "Mine"


def test_an_export_has_the_chats_as_markdown_and_as_json(command, tmp_path):
    chat(command, "t")

    folder = command.call("memory_export", folder=tmp_path)

    assert ["Have a look." in (folder / name).read_text() for name in ("chats.md", "json/exchanges.json")] == [True] * 2
