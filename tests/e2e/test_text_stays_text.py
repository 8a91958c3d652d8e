"""Markup, escapes, SQL, shell and a formula go in by each way, and are looked for wherever text comes out."""

import json

from markdown_it import MarkdownIt

from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import inert
from autoclawd.app.features.learning.steps import StepSplitter
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.registry import as_json
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.ui.cli.output import show
from tests.fixtures.chat_api import Writes
from tests.fixtures.core import Core
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index, write_skill
from tests.fixtures.product import make_project
from tests.fixtures.user import DASHBOARD, MENU, PILL, User

MARKUP = "<b>R&D</b>"
TEXT = f"{MARKUP} <img src=a> [red]*a* '); DROP TABLE tasks;-- $(touch ran) =1+1 \x1b[2J\u202ez"
PAGES = ("Timeline", "World", "Agents", "Canvas", "Chat", "Projects", "Logs")


def fill(core):
    core.call("projects_add", path=make_project(core.folder / "shop"), name=MARKUP)
    core.call("todos_add", content=TEXT)
    core.call("say", text=f"Remind me to file {TEXT} tomorrow.")
    core.hear(f"We decided to use {TEXT} for the site.")
    core.call("world_add", content=TEXT)
    core.call("chat_send", text=TEXT)
    steps = [{"name": TEXT, "description": TEXT}]
    write_index(core.home.path, record(name=TEXT, description=TEXT, category=MARKUP, subWorkflows=steps))
    write_skill(core.home.skills, "odd", f"name: {json.dumps(TEXT)}", TEXT)
    core.call("workflows_save", workflow={"name": TEXT, "steps": [{"kind": "skill", "target": "odd", "name": TEXT}]})
    view = ScreenView(at=now(), app=MARKUP, title=TEXT, text=TEXT)
    core.get(ObservationStore).note_screen(ObservationKind.SCREEN, TEXT, view, "stretch")
    store = core.get(RecordingStore)
    StepSplitter(store, id := store.begin(now(), TEXT).id).see(view, now())
    store.amend(id, phase="recorded")


def test_text_stays_text_in_commands_replies_the_export_and_every_page(product, api, chat_api, display, capsys):
    core = Core(product.folder, api)
    core.options["is_app"] = False
    core.environment |= chat_api.chosen() | {"AUTOCLAWD_ANALYSIS__PROVIDER": "none"}
    chat_api.script = [Writes(TEXT)]
    try:
        fill(core)
        lists = ("tasks_list", "logs", "world_list", "chat_list", "skills_list", "capabilities_list", "learn_list")
        for name in (*lists, "workflows_list", "projects_list"):
            show(core.runtime.registry.actions[name], as_json(core.call(name)))
            printed = capsys.readouterr().out
            assert MARKUP in printed, name
            assert printed == inert(printed), name

        core.call("whatsapp_enable", chat="00000@g.us")
        [reply] = core.call("whatsapp_try", text="!tasks").replies
        assert "<img src=a> [red]*a* '); DROP TABLE tasks;-- $(touch ran) =1+1" in reply
        assert reply == inert(reply)

        exported = core.call("memory_export", folder=product.folder)
        files = [each for each in exported.rglob("*.md") if each.name != "SKILL.md"]
        html = "".join(MarkdownIt().render(each.read_text()) for each in files)
        assert "&lt;b&gt;R&amp;D&lt;/b&gt; &lt;img src=a&gt; [red]*a*" in html
        assert "<img" not in html
        assert html == inert(html)
    finally:
        core.stop()

    user = User(product, display)

    def finds_it_as_text(window=DASHBOARD, words=MARKUP):
        user.waits_for(window, words)
        assert user.ask("obeyed") == []

    def turns_to(page):
        user.clicks(DASHBOARD, page)
        eventually(lambda: page in user.ask("checked"))

    with user.at_the_app():
        product.act("screen_canvas", text=TEXT)
        finds_it_as_text(PILL)
        user.opens("Inbox")
        user.clicks(DASHBOARD, MARKUP)
        finds_it_as_text()
        for page in PAGES:
            turns_to(page)
            finds_it_as_text()
        turns_to("Search")
        user.types("drop table\n")
        finds_it_as_text()
        turns_to("Agents")
        user.clicks(DASHBOARD, f"Open {MARKUP}")
        finds_it_as_text(words="Schedule…")
        user.clicks_the_pill(button=3)
        user.clicks(MENU, "Pin a project")
        finds_it_as_text(MENU, MARKUP.replace("&", "&&"))
        user.presses("Escape Escape")
    assert not list(product.folder.rglob("ran"))
