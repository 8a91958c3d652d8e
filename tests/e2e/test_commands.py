"""The installed program, one command at a time."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.product import PROGRAM, make_project

SAID = "We need to add a health endpoint to the shop project."


def test_the_main_job_with_no_app_running(product, api):
    shop = make_project(product.folder / "shop")
    api.script = [use("Write", file_path="health.py", content="OK = True\n"), Say("Added it.")]
    assert product.json("projects", "add", "shop")["path"] == str(shop)

    [task] = product.json("say", SAID, "--run")["tasks"]

    assert (task["status"], task["files"]) == ("review", ["health.py"])
    assert product.run("tasks", "diff", task["id"]).stdout.endswith("@@ -0,0 +1 @@\n+OK = True\n")
    shown = product.run("tasks", "apply", task["id"]).stdout.split()
    assert " ".join(shown).startswith(f"Add a health endpoint id {task['id']} status applied")
    assert (shop / "health.py").read_text() == "OK = True\n"


def test_an_icalendar_export_is_utf8_with_crlf_whatever_the_terminal(product):
    title = "Zoë's café " * 8
    product.json("todos", "add", title)
    command = [PROGRAM, "todos", "export", "--format", "icalendar"]
    written = subprocess.check_output(command, env=product.environment | {"PYTHONIOENCODING": "cp1252"})
    assert written.endswith(b"END:VCALENDAR\r\n")
    assert b"\n" not in written.replace(b"\r\n", b"")
    assert f"SUMMARY:{title.strip()}" in written.decode().replace("\r\n ", "")


def test_a_failed_run_prints_the_task_and_exits_with_its_cause(product, api):
    product.json("projects", "add", make_project(product.folder / "shop"))
    api.status = 404
    done = product.run("tasks", "add", SAID, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")
    assert done.stderr == json.loads(done.stdout)["reason"] + "\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tasks", "show", "nothing"], "There is no task 'nothing'"),
        (["hear", "good.txt", "~$lock.txt"], "There is no file at"),
        (["hear", "good.txt", "empty.wav"], "is empty"),
        (["hear", "good.txt", "slides.pdf"], "not a kind of file"),
        (["settings", "set", "budget.run_uds", "2"], "Did you mean budget.run_usd?"),
        (["keys", "set", "anthropic"], "not a key"),
    ],
)
def test_a_failure_is_one_line_and_stores_nothing(product, arguments, cause):
    make_project(product.folder, {"good.txt": SAID, "empty.wav": "", "slides.pdf": "%PDF-1.7"}, with_git=False)
    done = product.run(*arguments, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    if arguments[0] == "hear":
        assert product.json("logs") == {"utterances": [], "tasks": []}


@pytest.mark.parametrize("arguments", [["task"], ["tasks", "show"], ["tasks", "list", "--status", "new"], ["--json"]])
def test_a_wrong_call_exits_with_two(product, arguments):
    done = product.run(*arguments)
    assert (done.returncode, done.stdout, "Usage: autoclawd" in done.stderr) == (2, "", True)


def test_a_mistyped_setting_stops_every_command_but_the_one_that_mends_it(product):
    product.home.settings.write_text("[budget]\nrun_usd = 'two'  # mine\n")
    done = product.run("tasks", "list")
    assert (done.returncode, "budget.run_usd" in done.stderr) == (1, True)
    assert product.json("settings", "set", "budget.run_usd", "2") == 2
    assert product.home.settings.read_text() == "[budget]\nrun_usd = 2.0  # mine\n"


def test_a_fault_of_our_own_is_one_line_and_its_traceback_is_in_the_log(product):
    product.json("status")
    with closing(sqlite3.connect(product.home.database)) as database:
        database.execute("DROP TABLE tasks")
    done = product.run("tasks", "list")
    assert (done.returncode, done.stderr.count("\n"), "logs folder" in done.stderr) == (1, 1, True)
    assert "OperationalError" in (product.home.logs / "ui.log").read_text()


def test_any_file_name_and_any_words_get_through_an_ascii_terminal(product):
    file = product.folder / os.fsdecode(b"caf\xe9.txt")
    file.write_text("Remind me to buy 茶 leaves.")
    product.environment |= {"PYTHONIOENCODING": "ascii"}
    done = product.run("hear", file)
    assert (done.returncode, done.stderr, "Buy ? leaves" in done.stdout) == (0, "", True)


def test_a_reader_that_has_gone_causes_no_complaint(product):
    reading, writing = os.pipe()
    os.close(reading)
    command = [PROGRAM, "settings", "list", "--json"]
    done = subprocess.run(command, env=product.environment, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert done.stderr == b""


def test_a_command_loads_only_the_services_that_it_uses(product):
    product.run("tasks", "list")
    product.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    loaded = {line.split()[-1] for line in product.run("tasks", "list").stderr.splitlines()}
    assert "autoclawd.app.storage.tasks" in loaded
    assert not loaded & {"numpy", "yaml", "aiohttp", "autoclawd.app.pipeline", "autoclawd.app.screen"}
