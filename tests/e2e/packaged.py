"""The built app, on any system: AUTOCLAWD=dist/AutoClawd/autoclawd pytest tests/e2e/packaged.py

Each test reaches a library, a file or a child process that a bundle could lack. `make test` leaves them out.
"""

import asyncio
import json
import os
import shutil
import sys
import urllib.request
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image, ImageDraw, ImageFont

from autoclawd.app.assembly.actions import ACTIONS
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.product import PROGRAM, make_project
from tests.fixtures.speech import spoken
from tests.fixtures.web import Site

ROOT = Path(__file__).parents[2]
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
SAID = "We need to add a health endpoint to the shop project."


def test_a_recording_becomes_a_diff_that_is_applied(product, api):
    shop = make_project(product.folder / "shop")
    api.script = [use("Write", file_path="health.py", content="OK = True\n"), Say("Added it.")]
    product.json("projects", "add", shop)
    [task] = product.json("hear", spoken(SAID), "--run")["tasks"]
    product.json("tasks", "apply", task["id"])
    assert (shop / "health.py").read_text() == "OK = True\n"


@pytest.mark.skipif(SYSTEM == "windows", reason="It has no sandbox.")
def test_a_sandboxed_shell_has_git_uv_and_temporary_files_but_not_the_project(product, api):
    shop = make_project(product.folder / "shop")
    # Where uv is depends on how it was installed, and the user's folder is hidden.
    uv = Path(shutil.which("uv") or ROOT / ".uv/bin/uv").resolve()
    steps = {
        "git.txt": "echo 2 >> app.py && git commit -qam Mine && git log -1 --format=%s",
        "uv.txt": f'"{uv}" venv -q --no-project "$TMPDIR/env" && "$TMPDIR/env/bin/python" -c "print(6 * 7)"',
        "temporary.txt": 'file=$(mktemp "$TMPDIR/note.XXXXXX") && echo noted > "$file" && cat "$file"',
        "original.txt": f'cat "{shop}/app.py" 2>/dev/null || echo hidden',
    }
    api.script = [*(use("Bash", command=f"({step}) > {name} 2>&1") for name, step in steps.items()), Say("Done.")]
    product.json("projects", "add", shop)
    product.json("grants", "add", "read", uv, "--project", "shop")
    [task] = product.json("say", SAID, "--run")["tasks"]
    product.json("tasks", "apply", task["id"])
    assert [(shop / name).read_text() for name in steps] == ["Mine\n", "42\n", "noted\n", "hidden\n"]


def test_a_report_can_be_written(product):
    product.run("doctor", "--only", "git", "--report")
    assert "git: ok" in (product.home.logs / "report.txt").read_text("utf-8")


def test_a_picture_is_read(product):
    picture = Image.new("RGB", (640, 120), "white")
    ImageDraw.Draw(picture).text((20, 40), "Invoice number 4821", "black", ImageFont.load_default(28))
    picture.save(product.folder / "page.png")
    assert "4821" in product.run("look", "page.png").stdout


def test_search_goes_by_meaning(product):
    del product.environment["AUTOCLAWD_SEARCH__MODEL"]
    product.json("say", "The puppy chewed through the sofa.")
    assert "puppy" in product.run("search", "dog damages furniture").stdout


def test_the_command_given_to_claude_desktop_speaks_mcp(product):
    program = product.json("mcp", "config")["claude_desktop"]["mcpServers"]["autoclawd"]

    async def tools():
        server = StdioServerParameters(**program | {"env": product.environment})
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return (await session.list_tools()).tools

    assert Path(program["command"]).samefile(PROGRAM) and asyncio.run(tools())


def test_the_desktop_app_starts_and_has_its_built_in_skills(product):
    product.environment["QT_QPA_PLATFORM"] = "offscreen" if SYSTEM == "linux" else ""
    with product.running(desktop=True) as app:
        product.act("dashboard")
        assert {each.name for each in (ROOT / "resources/skills").glob("[!_]*")} <= {
            skill["slug"] for skill in product.json("skills", "list")
        }
        assert app.poll() is None


def test_every_action_is_there_and_each_listing_finds_its_services(product):
    with product.running():
        request = urllib.request.Request(
            f"{product.home.instance().url}/api/actions", headers={"Authorization": f"Bearer {product.home.token()}"}
        )
        with urllib.request.urlopen(request) as response:
            assert {action["name"] for action in json.load(response)} == set(ACTIONS)
        for name in ACTIONS:
            if name.endswith("_list") and not ACTIONS[name].schema.get("required"):
                product.act(name)


def test_a_web_app_is_opened_in_the_users_browser(product):
    with Site({"/": "<h1>Orders</h1>"}) as site, product.running():
        added = product.act("webapps_add", url=site.url)
        assert product.act("webapps_screenshot", id=added["id"])["data"]


def test_this_systems_own_modules_load(product, request):
    if SYSTEM == "linux":
        product.environment |= request.getfixturevalue("display").environment
    for file in (file for part in ("app/system", "ui/native") for file in (ROOT / part / SYSTEM).glob("[!_]*.py")):
        if "__main__" not in file.read_text("utf-8"):
            done = product.run("-P", "-m", ".".join(("autoclawd", *file.relative_to(ROOT).with_suffix("").parts)))
            assert done.returncode == 0, done.stderr


def test_whatsapp_says_why_it_is_left_out(product):
    done = product.run("whatsapp", "install")
    assert done.returncode == 1 and "The packaged app cannot add it" in done.stderr


@pytest.mark.skipif(SYSTEM == "windows", reason="The git in between is a shell script.")
def test_the_users_tools_get_nothing_of_the_bundle(product):
    git, seen = product.folder / "git", product.folder / "seen"
    git.write_text(f'#!/bin/sh\nenv >"{seen}"\nexec "{shutil.which("git")}" "$@"\n')
    git.chmod(0o700)
    product.environment["PATH"] = f"{product.folder}:{os.environ['PATH']}"
    product.run("doctor")
    variables = [line for line in seen.read_text().splitlines() if not line.startswith(("_=", "AUTOCLAWD="))]
    assert not [line for line in variables if str(PROGRAM.parent) in line or line.startswith("_PYI")]
