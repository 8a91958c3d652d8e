"""What a skill needs, its own environment, and the skills of an ordinary task."""

import io
import json
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from autoclawd.app.capabilities.needs.reading import with_needs
from autoclawd.app.capabilities.skill_folders import skill_of
from autoclawd.app.capabilities.task_skills import is_named
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.skills import Skill
from tests.fixtures.anthropic_api import use
from tests.fixtures.library import write_skill

GREETER = {
    "requirements.txt": "made-up-greeting>=1\n",
    "greet.py": "import made_up_greeting\nprint(made_up_greeting.WORD)\n",
    "package.json": '{"dependencies": {"made-up-name": "^1.0.0"}}',
    "name.mjs": 'import name from "made-up-name";\nconsole.log(name);\n',
}


def needs_of(files):
    contents = {name: text.encode() for name, text in ({"SKILL.md": "Do it."} | files).items()}
    return with_needs(skill_of("one", contents), contents)


@pytest.fixture
def registry(command, tmp_path):
    """One Python and one Node package, on loopback. The second would write `ran` if its install script were run."""
    (root := tmp_path / "registry/simple/made-up-greeting").mkdir(parents=True)
    with zipfile.ZipFile(root / "made_up_greeting-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("made_up_greeting.py", "WORD = 'hello'")
        info = "made_up_greeting-1.0.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: made-up-greeting\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    manifest = {"name": "made-up-name", "version": "1.0.0", "scripts": {"postinstall": f"touch {tmp_path}/ran"}}
    with tarfile.open(tmp_path / "registry/name.tgz", "w:gz") as archive:
        for name, text in {"package.json": json.dumps(manifest), "index.js": "module.exports = 'Ada'"}.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "registry")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        versions = {"1.0.0": manifest | {"dist": {"tarball": f"{url}/name.tgz"}}}
        (tmp_path / "registry/made-up-name").write_text(json.dumps({"name": "made-up-name", "versions": versions}))
        command.environment |= {"UV_DEFAULT_INDEX": f"{url}/simple", "UV_NO_CONFIG": "1", "UV_NO_CACHE": "1"}
        command.environment |= {"PIP_INDEX_URL": f"{url}/simple", "npm_config_registry": url}
        command.environment["npm_config_cache"] = str(tmp_path / "npm")
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield
        server.shutdown()


@pytest.mark.parametrize(
    ("files", "requirements"),
    [
        ({"a.py": "import os, yaml, b\nfrom PIL import Image\nfrom . import c", "b.py": ""}, ["pyyaml", "pillow"]),
        ({"a.py": "try:\n import ujson\nexcept ImportError:\n ujson = None"}, []),
        ({"a.py": "try:\n import docx\nexcept ImportError:\n raise SystemExit"}, ["python-docx"]),
        ({"a.py": "import telegram", "requirements.txt": "python-telegram-bot==21 # x"}, ["python-telegram-bot==21"]),
        ({"a.py": '# /// script\n# dependencies = ["Rich>=13"]\n# ///\nimport rich'}, ["rich>=13"]),
        ({"a.py": "not Python (", "tests/test_a.py": "import pytest", "package.json": "[]"}, []),
        (
            {"a.js": 'const a = require("fs"), b = require("@x/y/z"), c = require("./c"), d = require("node:os")'},
            ["@x/y"],
        ),
        ({"SKILL.md": 'Then pip install it. `pip install -U "a[b]" -r c.txt` `npm install -g d@2`'}, ["a[b]", "d@2"]),
        ({"requirements.txt": "--index-url http://a.test\n-e .\na @ http://a.test/a.whl\n../b\nc.whl\n$(d)"}, []),
        ({"package.json": '{"dependencies": {"a": "github:a/a", "b": "file:..", "c": "npm:d", "--e": "1"}}'}, []),
    ],
)
def test_packages_are_read_from_a_skills_files_and_are_only_ever_names(files, requirements):
    assert [each.requirement for each in needs_of(files).packages] == requirements


def test_a_program_that_only_a_script_calls_leaves_the_skill_partly_ready(command):
    write_skill(command.home.skills, "calc", files={"a.py": "import subprocess\nsubprocess.run(['no-such', '-x'])"})
    skill = command.call("skills_show", slug="calc")
    assert (skill.readiness, skill.is_available, skill.may_run) == ("partly-ready", False, True)
    assert "calc" not in [each.slug for each in command.call("skills_list", readiness="ready")]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a choice of package managers.")
@pytest.mark.parametrize(("manager", "cure"), [("apt", "apt install poppler-utils"), ("pacman", "pacman -S poppler")])
def test_a_cure_names_this_systems_package_manager(command, tmp_path, manager, cure):
    (tmp_path / manager).touch(0o700)
    command.environment["PATH"] = str(tmp_path)
    needs = {"requires": {"bins": ["pdftotext", "other"]}, "install": [{"kind": "brew", "formula": "other"}]}
    write_skill(command.home.skills, "read", f"metadata: {json.dumps({'openclaw': needs})}")
    assert command.call("skills_show", slug="read").missing == (
        f"The program pdftotext is missing. Run: sudo {cure}",
        "The program other is missing. Install it, so that it is on the PATH.",
    )


def test_packages_are_shown_then_installed_and_a_run_has_them(command, registry, api, tmp_path):
    core = command
    folder = write_skill(core.home.skills, "greet", body="Greet them warmly.", files=GREETER)
    with pytest.raises(UserError, match=r"needs made-up-name, made-up-greeting\. Run: autoclawd skills install greet"):
        core.call("skills_run", slug="greet")
    planned = core.call("skills_install", slug="greet")
    assert (len(planned.packages), planned.folder.exists()) == (2, False)

    core.call("skills_install", slug="greet", digest=planned.digest, yes=True)
    assert (core.call("skills_show", slug="greet").readiness, (tmp_path / "ran").exists()) == ("ready", False)
    both = "echo $(python3 ../skills/greet/greet.py) $(node ../skills/greet/name.mjs)"
    api.script = [use("Bash", command=f"{both}; touch {planned.folder}/mine 2>/dev/null; true")]
    task = core.run("Write a welcome note with the greet skill")
    task = core.then("run", task, no_project=True) if task.status == "proposed" else task
    assert (api.tool_results(), (planned.folder / "mine").exists()) == (['"hello Ada"'], False)
    assert "Greet them warmly." in core.call("tasks_log", id=task.id).prompt

    (folder / "requirements.txt").write_text("made-up-greeting>=1\nnot-there")
    with pytest.raises(UserError, match="has changed"):
        core.call("skills_install", slug="greet", digest=planned.digest, yes=True)
    with pytest.raises(UserError, match=r"Nothing was installed.*not-there"):
        core.call("skills_install", slug="greet", yes=True)
    assert core.call("skills_show", slug="greet").missing[0].startswith("It needs not-there.")
    core.call("skills_install", slug="greet", without=["not-there", "made-up-name"], yes=True)
    assert core.call("skills_show", slug="greet").readiness == "partly-ready"
    assert len(list(planned.folder.glob("*/"))) == 1
    (folder / "requirements.txt").write_text("made-up-greeting")
    (folder / "greet.py").write_text("from made_up_greeting import WORD, GONE")
    (folder / "name.mjs").unlink()
    (folder / "package.json").unlink()
    core.call("skills_install", slug="greet", yes=True)
    [lack] = core.call("skills_show", slug="greet").missing
    assert "imports made_up_greeting.GONE, which fails" in lack
    core.call("skills_remove", slug="greet")
    assert not planned.folder.exists()


def test_a_run_is_told_of_skills_and_gets_one_that_is_approved_when_it_asks(core, api):
    core.add_project()
    write_skill(core.home.skills, "probes", "description: For health checks.", "Call it /healthz.", {"a.txt": "kept"})
    write_skill(core.home.skills, "post", "grants: {host: [example.com]}", "Post it.")
    ask = partial(use, "mcp__autoclawd__use_skill")
    api.script = [ask(slug="probes"), use("Bash", command="cat ../skills/probes/a.txt"), ask(slug="post")]
    core.run()
    told, read, refused = api.tool_results()
    assert ("Call it /healthz." in told, read, "is not approved" in refused) == (True, '"kept"', True)
    assert "For health checks." in json.dumps(api.requests[-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("make a deck with the PPTX skill", True),
        ("use my `pptx` skill", True),
        ("the pptx and pdf skills", True),
        ("/pptx about our quarter", True),
        ("fix the pptx export in src/pptx", False),
        ("use the old-pptx skill", False),
    ],
)
def test_a_skill_is_named_only_as_a_skill(text, expected):
    assert is_named(Skill(slug="pptx", name="pptx"), text) is expected
