"""What forgetting and a restore do with messages, roles and chat commands."""

import shutil

from autoclawd.app.domain.forgetting import in_words
from autoclawd.app.feature import Features
from autoclawd.app.features.whatsapp.folders import COMMANDS
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.storage.database import Database, connection_of
from tests.app.archive.test_forgetting import SECRET, forget, traces
from tests.app.archive.test_reach import write


def test_a_line_that_was_typed_on_whatsapp_goes_from_its_log_too(command):
    command.call("whatsapp_try", text=f"Remind me to ring {SECRET}")
    # A message that is only tried is not logged.
    logged = """INSERT INTO whatsapp_messages (at, account, chat, sender, is_owner, text, whole, outcome)
        VALUES (datetime(), 'main', 'me', 'me', 1, ?, '{}', 'done')"""
    with command.get(Database).write() as session:
        connection_of(session).execute(logged, [f"Remind me to ring {SECRET}"])

    counts = forget(command, observation=command.call("logs").utterances[0].id)

    assert traces(command) == []
    assert "1 WhatsApp message" in in_words(counts, command.get(Features).forgetting.nouns)


def test_a_chat_that_was_disabled_a_role_that_was_lowered_and_a_block_outlast_a_restore(command):
    people = ChatDirectory(command.get(Database))
    people.enable("main", "group")
    people.amend("boss", role="admin")
    backup = command.call("memory_backup")
    people.disable("main", "group")
    people.amend("boss", role="user")
    people.amend("pest", is_blocked=True)

    kept = command.call("memory_restore", backup=backup, yes=True).kept

    assert (people.chats(), people.person("boss").role, people.person("pest").is_blocked) == ([], "user", True)
    named = ("chat group", "role of boss", "pest stays blocked")
    assert [word in sentence for word, sentence in zip(named, kept, strict=True)] == [True] * 3


def test_commands_come_with_a_backup_and_one_that_never_had_them_leaves_them(command, other, tmp_path):
    write(COMMANDS.within(command.home) / "hello.py", b"# Mine\n")
    backup = command.call("memory_backup", to=tmp_path)

    other.call("memory_restore", backup=backup, yes=True)
    shutil.rmtree(backup / "commands")
    other.call("memory_restore", backup=backup, yes=True)

    assert (COMMANDS.within(other.home) / "hello.py").read_text() == "# Mine\n"
