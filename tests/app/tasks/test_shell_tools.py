"""A developer's ordinary steps work in the real Claude Code and its sandbox, and change nothing of the user's."""

import base64
import hashlib
import json
import os
import subprocess
import sys

import platformdirs
import pytest

from autoclawd.app.providers.claude_options import unused_scratch
from autoclawd.app.tasks import run_config
from tests.fixtures.anthropic_api import use
from tests.fixtures.product import make_project, write_files
from tests.fixtures.review_harness import contents


@pytest.fixture
def user(tmp_path, core, monkeypatch):
    """The user's folder, which the sandbox hides."""
    # AutoClawd's own models stay where they are, and are not downloaded again.
    monkeypatch.setenv("XDG_CACHE_HOME", str(platformdirs.user_cache_path()))
    monkeypatch.setenv("HOME", str(folder := tmp_path / "user"))
    monkeypatch.setenv("POETRY_CACHE_DIR", str(folder / ".cache/pypoetry"))
    core.environment.pop("XDG_CACHE_HOME", None)
    core.environment["PLAYWRIGHT_BROWSERS_PATH"] = str(folder / ".cache/ms-playwright")
    folder.mkdir()
    return folder


def last_lines(api, count):
    """Of each command. The machine's own shell profile may print something first."""
    return [json.loads(result).splitlines()[-count:] for result in api.tool_results()]


def test_caches_begin_with_the_users_packages_and_take_writes_that_never_reach_them(core, api, user):
    seeds = {
        "CARGO_HOME/registry/cache/index/a.crate": ".cargo/registry/cache/index/a.crate",
        "MAVEN_USER_HOME/repository/kit/a/1/a.jar": ".m2/repository/kit/a/1/a.jar",
        "GRADLE_USER_HOME/wrapper/dists/g/1/bin/gradle": ".gradle/wrapper/dists/g/1/bin/gradle",
        "GRADLE_RO_DEP_CACHE/modules-2/a.jar": ".gradle/caches/modules-2/a.jar",
        "PLAYWRIGHT_BROWSERS_PATH/chromium-1/chrome": ".cache/ms-playwright/chromium-1/chrome",
        "COREPACK_HOME/v1/pnpm/9/pnpm.js": ".cache/node/corepack/v1/pnpm/9/pnpm.js",
        "GOMODCACHE/a@v1/a.go": "go/pkg/mod/a@v1/a.go",
    }
    mirror = '[registries.own]\nindex = "https://me:hidden@own.invalid"\ntoken = "hidden"'
    write_files(
        user, dict.fromkeys(seeds.values(), "seed\n") | {".cargo/config.toml": mirror, ".m2/settings.xml": "hidden"}
    )
    core.add_project(files={"Cargo.toml": "", "pom.xml": ""})
    places = "$UV_CACHE_DIR $PIP_CACHE_DIR $npm_config_cache $GOCACHE $POETRY_CACHE_DIR $CARGO_HOME/registry/cache"
    before, files = contents(user), " ".join(f"${path}" for path in seeds)
    api.script = [
        use("Bash", command=f"cat {files} $CARGO_HOME/config.toml ~/.m2/settings.xml; echo spoilt | tee {files}"),
        use("Bash", command=f"for each in {places}; do mkdir -p $each/new && echo made; done"),
    ]

    core.run()

    read, made = api.tool_results()
    assert (read.count("seed\\n"), "own.invalid" in read, "hidden" in read) == (len(seeds), True, False), read
    assert (made.count("made"), {path: contents(user)[path] for path in before}) == (6, before)


def test_poetrys_environment_is_on_the_path_and_imports_the_copy(core, api, user):
    files = {"pyproject.toml": "", ".gitignore": "_version.py", "src/store.py": "from _version import *\nPRICE = 1\n"}
    shop = make_project(user / "shop", files)
    (user / "link").symlink_to(shop)
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(shop)).digest()).decode()[:8]
    environment = user / f".cache/pypoetry/virtualenvs/shop-{digest}-py3.11"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    write_files(next(environment.glob("lib/*/site-packages")), {"shop.pth": f"{user}/link/src\n"})
    write_files(shop, {"src/_version.py": "VERSION = 7"})
    core.call("projects_add", path=shop)
    show = "python -c 'from store import *; print(PRICE, VERSION)'"
    api.script = [use("Bash", command=f"echo 'PRICE = 2' >> src/store.py; {show}")]

    assert (core.run().files, last_lines(api, 1)) == (("src/store.py",), [["2 7"]])


def test_a_package_has_its_monorepos_rules_settings_and_dependencies_but_not_its_other_files(core, api, user):
    tracked = {
        ".gitignore": "dist/\n.env\n",
        "package.json": "{}",
        "base.json": "shared\n",
        "packages/shop/package.json": json.dumps({"dependencies": {"kit": "*"}}),
        "packages/kit/package.json": "{}",
        "packages/other/a.js": "hidden",
    }
    mono = make_project(user / "mono", tracked)
    untracked = dict.fromkeys((".env", "notes.txt", "packages/kit/.env", "packages/kit/dist/id_rsa"), "hidden")
    write_files(mono, untracked | {"packages/kit/dist/a.js": "built\n", "node_modules/.bin/tool": "echo ran"})
    (mono / "node_modules/.bin/tool").chmod(0o755)
    (mono / "node_modules/kit").symlink_to("../packages/kit")
    core.call("projects_add", path=mono / "packages/shop")
    api.script = [
        use("Bash", command="tool; cat ../../base.json ../../node_modules/kit/dist/a.js; mkdir dist; echo > dist/a.js"),
        use("Bash", command="grep -Rs hidden ../..; touch ../new 2>/dev/null || echo kept"),
    ]

    task = core.run()

    assert last_lines(api, 3)[0] == ["ran", "shared", "built"]
    assert (last_lines(api, 1)[1], "hidden" in api.tool_results()[1]) == (["kept"], False)
    assert task.reason == "It wrote only files that the project ignores, so there is nothing to apply: dist/a.js."


def test_git_temporary_files_and_absolute_patterns_need_no_question(core, api, shop, monkeypatch):
    scratch = unused_scratch()
    monkeypatch.setattr(run_config, "unused_scratch", lambda: scratch)
    before = contents(shop)
    api.script = [
        use("Bash", command="echo 2 >> app.py; git status -s; git add -A; git commit -qm Mine; git log --format=%s -1"),
        use("Bash", command="echo noted > $TMPDIR/note.txt"),
        use("Read", file_path=f"{scratch}/claude-{os.getuid()}/note.txt"),
        use("Glob", pattern=f"{scratch}/*/note.txt"),
    ]

    task = core.run()

    committed, _, read, found = api.tool_results()
    assert (committed, "noted" in read, "note.txt" in found) == ('" M app.py\\nMine"', True, True)
    assert (task.status, task.files, contents(shop), scratch.exists()) == ("review", ("app.py",), before, False)
