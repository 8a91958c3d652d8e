"""The Agents tab and the offer toast, with a real pointer, a real browser and the real Claude Code."""

import json

from tests.fixtures.anthropic_api import Say
from tests.fixtures.browser import Browser
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index, write_skill
from tests.fixtures.user import DASHBOARD, TOAST, User

EDITOR, IMPORT = "Edit the capability", "Import skills"


def test_a_capability_is_edited_offered_approved_and_run_and_skills_are_imported(product, api, display):
    api.script = [Say("It is filed.")]
    user = User(product, display)
    with Browser(display) as browser, user.at_the_app():
        user.opens("Agents")
        user.waits_for(DASHBOARD, "Learn a chore")
        asking = record(name="<b>File</b> it", grants={"host": ["books.example"]}, colour="red")
        index = write_index(product.home.path, asking, record("parcels"))
        user.waits_for(DASHBOARD, "Needs approval")
        user.finds_no_flaw()
        user.enters(DASHBOARD, "Search agents", "invoices")
        user.waits_until_gone(DASHBOARD, "Parcels")
        user.clicks(DASHBOARD, "Open <b>File</b> it")
        user.clicks(DASHBOARD, "Edit")
        user.enters(EDITOR, "Apps", "Chromium")
        user.finds_no_flaw()
        user.clicks(EDITOR, "Save")
        user.waits_for(DASHBOARD, "Chromium")
        assert json.loads(index.read_bytes())[0] == asking | {"triggers": asking["triggers"] | {"apps": ["Chromium"]}}

        browser.show("<h1>Invoice 12</h1>", title="Billing", host="billing.example")
        user.holds_toasts()
        product.act("settings_set", key="screen.enabled", value=True)
        user.clicks(TOAST, "Automate this?")
        user.waits_for(DASHBOARD, "Reach the host books.example")
        user.clicks(DASHBOARD, "Approve and run")
        user.waits_for(DASHBOARD, "It is filed.")
        assert "Billing" in json.dumps(api.requests[0]["messages"])
        product.act("settings_set", key="screen.enabled", value=False)

        write_skill(product.folder / "pack", "rain", "requires: {env: [RAIN_KEY]}")
        user.clicks(DASHBOARD, "Agents")
        user.clicks(DASHBOARD, "Skills")
        user.clicks(DASHBOARD, "Import skills")
        user.clicks("Find skills", "Choose")
        user.enters("Choose a folder of skills", "Directory", str(product.folder / "pack"))
        user.waits_for(IMPORT, "Wants to: use the key RAIN_KEY")
        user.clicks(IMPORT, "Import")
        eventually((product.home.skills / "rain/SKILL.md").exists)
