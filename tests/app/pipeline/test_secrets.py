"""A secret that is said or typed is in no file, event or request."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from autoclawd.app.domain.spoken_secrets import unfinished_without_secrets
from tests.fixtures.environment import files_in

TASK = "We need to add a health check endpoint to the shop project."


def holders(core, words):
    files = files_in(core.home.path).items()
    return [path.name for path, content in files if "backups" not in path.parts and words.encode() in content.lower()]


def test_no_way_in_stores_or_sends_a_secret(core, api, shop):
    [task] = core.hear("What's the staging password?", "Marzipan 7731.", TASK, run=True)
    core.settled(task)
    core.call("say", text="Remember that the wifi password is marzipan7731.")
    for words in ("The root password is...", "Marzipan."):
        core.overhear(words, run=False)
    core.begin("Sign in to the shop project with the password marzipan7731")
    core.stop()

    assert "[redacted]" in json.dumps(api.requests)
    assert "marzipan" not in f"{api.requests} {core.events}".lower()
    assert holders(core, "marzipan") == []


def test_a_line_is_redacted_once_the_next_shows_it_for_a_secret(core):
    for words in ("Marzipan7731.", "That's the password."):
        core.overhear(words)
    first = core.call("logs").utterances[0]
    assert (first.raw, first.text) == ("[redacted].", "[redacted].")
    assert core.call("search", query="Marzipan7731") == []


def test_words_still_being_said_show_no_part_of_a_secret():
    for before, said in [
        ("", "The password is correct horse battery staple"),
        ("", "My PIN is four eight two one"),
        ("The password is", "marzipan 7731"),
    ]:
        words = said.split()
        shown = {
            word
            for count in range(len(words))
            for word in unfinished_without_secrets(before, " ".join(words[: count + 1])).split()
        }
        assert shown <= {"The", "password", "My", "PIN", "is", "[redacted]"}
    assert unfinished_without_secrets("", "Put it on 4111 1111 11") == "Put it on"
    talk = "The password is hashed with bcrypt now"
    assert unfinished_without_secrets("", talk) == talk


def test_what_the_first_release_stored_is_redacted_as_it_opens(core):
    shutil.copytree(Path(__file__).parents[2] / "releases/0.1.0/home", core.home.path, dirs_exist_ok=True)
    said = "The staging password is marzipan7731."
    with closing(sqlite3.connect(core.home.database)) as database, database:
        database.execute("UPDATE observations SET raw = ?1, text = ?1 WHERE kind = 'utterance'", [said])
        database.execute("UPDATE tasks SET title = ?", [said])
        database.execute("UPDATE facts SET text = ?", [said])
    core.options["is_app"] = False

    read = [core.call("logs"), core.call("tasks_list"), core.call("world_list"), core.call("search", query="staging")]

    assert all("password is [redacted]." in repr(each) and "marzipan" not in repr(each) for each in read)
