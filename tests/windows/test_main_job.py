"""The main job through the installed program and Claude Code, with what has gone wrong on Windows. It runs anywhere."""

import json
import subprocess

import pytest

from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import files_in
from tests.fixtures.product import PROGRAM, git, make_project
from tests.windows.skipping import IS_WINDOWS

pytestmark = [pytest.mark.quick] if IS_WINDOWS else []

# Windows takes no command line of over 32,767 characters.
NOTES = "Keep every function short.\r\n" * 1300 + "The shop is called Quixlor.\r\n"
FILES = {"CLAUDE.md": NOTES, "app.py": "NAME = 'café ✓'\r\nVERSION = 1\r\n", "docs/menü.txt": "Tea\r\n"}


def visible(folder):
    return {path: content for path, content in files_in(folder).items() if ".git" not in path.parts}


def test_typed_text_becomes_a_diff_that_is_applied_undone_and_forgotten(product, api):
    shop = make_project(product.folder / "Zoë's projects" / "shop", FILES)
    before = visible(shop)
    api.script = [
        use("Read", file_path="app.py"),
        use("Edit", file_path="app.py", old_string="VERSION = 1", new_string="VERSION = 2"),
        use("Write", file_path="scripts/build.bat", content="echo zebra\r\n"),
        Say("Added the zebra script ✓"),
    ]
    product.json("projects", "add", shop)
    [task] = product.json("say", "We need to add a zebra build script to the shop project.", "--run")["tasks"]
    assert "Quixlor" in json.dumps(api.requests[0]["system"])
    assert visible(shop) == before
    patch = subprocess.check_output([PROGRAM, "tasks", "diff", task["id"]], env=product.environment)
    assert " NAME = 'café ✓'\r\n-VERSION = 1\r\n+VERSION = 2\r\n".encode() in patch

    product.json("tasks", "apply", task["id"])
    assert (shop / "app.py").read_bytes() == "NAME = 'café ✓'\r\nVERSION = 2\r\n".encode()
    assert (shop / "scripts/build.bat").read_bytes() == b"echo zebra\r\n"
    product.json("tasks", "undo", task["id"])
    assert visible(shop) == before and git(shop, "status", "--porcelain") == ""

    # The run's folder holds git's objects, which are read-only.
    assert [path for path in files_in(product.home.runs) if "objects" in path.parts]
    product.json("forget", "--matching", "zebra", "--yes")
    assert not files_in(product.home.runs)
    assert [path for path, content in files_in(product.home.path).items() if b"zebra" in content] == []
