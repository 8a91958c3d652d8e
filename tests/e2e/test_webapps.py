"""A routine is taught with a real pointer and keyboard, and after a restart is replayed through three doors."""

import json
import subprocess
from importlib.util import find_spec
from pathlib import Path

from tests.fixtures.anthropic_api import use
from tests.fixtures.chat_api import Writes
from tests.fixtures.environment import eventually
from tests.fixtures.user import DASHBOARD, MENU, User
from tests.fixtures.web import Site

CLAUDE = Path(find_spec("claude_agent_sdk").origin).with_name("_bundled") / "claude"
# The field fills the middle of the page, and the button lies below it.
FORM = """<form method="post"><style>input, button { position: fixed; left: 0; width: 100%; height: 30% }</style>
<input name="order" aria-label="Order" style="top: 35%"><button style="top: 70%">Send</button></form>"""


def test_a_taught_routine_is_replayed_from_the_button_from_chat_and_from_claude_code(product, api, display, chat_api):
    # Less than the test itself waits, so that a replay that waits in vain gets to say what for.
    product.environment |= chat_api.chosen() | {"AUTOCLAWD_WEBAPPS__WAIT_SECONDS": "40"}
    user = User(product, display)
    with Site({"/": FORM}) as site:
        with user.at_the_app():
            user.opens("Web apps")
            user.enters(DASHBOARD, "The address of a site", site.url)
            user.waits_for(DASHBOARD, "Live page")
            user.clicks(DASHBOARD, "Teach")
            user.waits_for(DASHBOARD, "Recording")
            x, y = user.place_of(DASHBOARD, "Live page")
            display.click(x, y)
            user.types("Tea")
            display.click(x, y + 120)
            eventually(lambda: site.heard)
            user.clicks(DASHBOARD, "Stop")
            user.waits_for(DASHBOARD, "Click the button “Send”")
            user.finds_no_flaw()
            user.clicks(DASHBOARD, "Input name of step 2")
            user.types("what")
            user.enters(DASHBOARD, "Name of the routine", "Order <b>tea</b>")
            user.waits_for(DASHBOARD, "Not replayed yet")

        site.pages["/"] = FORM.replace("35%", "0").replace("70%", "35%")
        with user.at_the_app():
            [routine] = product.act("routines_list")
            user.opens("Web apps")
            user.waits_for(DASHBOARD, "Order <b>tea</b>")
            user.clicks(DASHBOARD, "Replay")
            user.waits_for(DASHBOARD, "Succeeded")
            user.finds_no_flaw()

            replaying = ("routines_replay", {"id": routine["name"], "inputs": {"what": "Cake"}})
            chat_api.script = [Writes(calls=[replaying]), Writes("It is ordered.")]
            user.clicks(DASHBOARD, "Chat")
            user.enters(DASHBOARD, "Message Dot", "Order cake")
            user.waits_for(DASHBOARD, "It is ordered.")
            eventually(lambda: [each["status"] for each in product.act("replays_list")] == ["succeeded"] * 2)

            user.clicks(DASHBOARD, "Web apps")
            user.clicks(DASHBOARD, "More for Order")
            user.clicks(MENU, "Let agents")
            user.waits_for(DASHBOARD, "replays unasked")
            api.script = [use("mcp__ours__replay_skill", skillId=routine["id"], inputs={"what": "Jam"}, wait=True)]
            ask_claude_code(product, api)
            assert "succeeded" in api.tool_results()[0]
            assert [each["origin"] for each in product.act("replays_list")] == ["agent", "owner", "owner"]
        assert site.heard == ["order=Tea", "order=Tea", "order=Cake", "order=Jam"]


def ask_claude_code(product, api):
    config = product.act("mcp_config")
    servers = {"mcpServers": {"ours": {"type": "http", "url": config["url"], "headers": config["headers"]}}}
    environment = product.environment | {
        "ANTHROPIC_BASE_URL": api.url,
        "CLAUDE_CONFIG_DIR": str(product.folder / "claude"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    options = ["--strict-mcp-config", "--mcp-config", json.dumps(servers), "--allowedTools", "mcp__ours__replay_skill"]
    command = [CLAUDE, "--print", "Order jam.", *options, "--permission-mode", "default", "--setting-sources", ""]
    subprocess.run(command, cwd=product.folder, env=environment, stdin=subprocess.DEVNULL, check=True)
