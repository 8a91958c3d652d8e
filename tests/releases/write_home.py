"""`python -m tests.releases.write_home`: keeps a home as this version writes it, with what it answers about it.

Run it for a release that changes what is stored. The folders of earlier releases are never written again.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.learning.recorder import ChoreRecorder
from autoclawd.app.features.learning.steps import StepSplitter
from autoclawd.app.registry import as_json
from tests.fixtures.anthropic_api import AnthropicApi, Say, use
from tests.fixtures.chore import MANIFEST, SKILL
from tests.fixtures.core import Core
from tests.fixtures.environment import eventually
from tests.fixtures.web import Site

LISTS = """tasks_list todos_list projects_list grants_list logs world_list answers_list capabilities_list
    workflows_history routines_list chat_list learn_list whatsapp_log"""
LEFT_OUT = shutil.ignore_patterns("token", "logs", "runs", "browser", "instance.json", "*lock", "*.db-*")


def fill(core, api, site):
    """Gives the questions that take arguments."""
    call = core.call
    call("settings_set", key="hearing.words", value="Grafana, Zürich")
    core.add_project()
    call("grants_add", access="host", target="docs.example", project="shop")
    core.hear(
        "We decided to keep three tiers on the pricing page.", "Remind me to call the bank.", "价格页面有三个等级。"
    )
    # These would be withdrawn as they grew old.
    for doubtful in call("tasks_list", status=["possible"]):
        call("tasks_dismiss", id=doubtful.id)
    call("world_add", content="The shop opens in Zürich.")
    api.script = [use("Write", file_path="health.py", content="OK = True\n"), Say("Added a health check.")]
    task = core.then("apply", core.run())

    api.script = [Say("Three tiers.")]
    call("ask", question="What did we decide about the pricing page?")
    chat = call("chat_send", text="How many tiers are there?")
    call("skills_save", slug="save-invoice", text=SKILL)
    call("capabilities_save", record=MANIFEST)
    call("capabilities_approve", slug=MANIFEST["slug"])
    workflow = call(
        "workflows_save", workflow={"name": "Books", "steps": [{"kind": "skill", "target": "save-invoice"}]}
    )
    call("workflows_run", slug=workflow.slug)
    eventually(lambda: call("workflows_history")[0].status == "done")
    call("schedules_pause", id=call("schedules_add", kind="workflow", target=workflow.slug, when="weekdays at 9:00").id)

    log = {"version": 1, "events": [{"ts": 0, "type": "click", "button": 1, "x": 5, "y": 5}]}
    routine = call("routines_add", webapp=call("webapps_add", url=site.url, name="Orders").id, name="Open", log=log)
    store = core.get(ChoreRecorder).store
    recording = store.amend(store.begin(now(), "File an invoice").id, phase="recorded")
    StepSplitter(store, recording.id).see(ScreenView(at=now(), app="Files", title="Books", text="Receipts"), now())
    call("learn_tell", id=recording.id, plain=True)
    call("whatsapp_try", text="!ping")
    return [
        ("settings_get", {"key": "hearing.words"}),
        ("tasks_log", {"id": task.id}),
        ("chat_show", {"id": chat.thread_id}),
        ("skills_text", {"slug": "save-invoice"}),
        ("workflows_show", {"slug": workflow.slug}),
        ("routines_log", {"id": routine.id}),
        ("schedules_list", {}),
        ("search", {"query": "价格", "limit": 1}),
    ]


def main():
    kept = Path(__file__).with_name(version("autoclawd"))
    with (
        tempfile.TemporaryDirectory(prefix="autoclawd-") as folder,
        AnthropicApi() as api,
        Site({"/": "Orders"}) as site,
    ):
        core = Core(Path(folder), api)
        core.environment["AUTOCLAWD_ASSISTANT__PROVIDER"] = "anthropic"
        questions = [*fill(core, api, site), *((name, {}) for name in LISTS.split())]
        core.stop()
        core.options["is_app"] = False
        answers = [[name, given, as_json(core.call(name, **given))] for name, given in questions]
        core.stop()
        shutil.copytree(core.home.path, kept / "home", ignore=LEFT_OUT)
    with closing(sqlite3.connect(file := kept / "home/autoclawd.db")) as database:
        database.execute("VACUUM")
    text = json.dumps(answers, indent=1, ensure_ascii=False).replace(f'"folder": "{folder}/home', '"folder": "$HOME')
    # Of the same length, so that it can stand in the database's pages.
    nowhere = "/example".ljust(len(folder), "_")
    (kept / "answers.json").write_text(f"{text}\n".replace(folder, nowhere))
    file.write_bytes(file.read_bytes().replace(folder.encode(), nowhere.encode()))


if __name__ == "__main__":
    main()
