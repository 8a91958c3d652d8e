"""One question opens a project's package registries, and what is installed lands in the copy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.tasks.registries import npm_registries, registry_hosts
from tests.fixtures.anthropic_api import use
from tests.fixtures.product import make_project, write_files
from tests.fixtures.registry import Registry
from tests.fixtures.review_harness import contents

PYPI, NPM = ["files.pythonhosted.org", "pypi.org"], ["registry.npmjs.org"]
UV = Path(__file__).parents[3] / ".uv/bin/uv"
OWN = "https://me:made-up@own.invalid/a"


def repository(tag, url):
    return f"<{tag}><repository><url>{url}</url></repository></{tag}>"


@pytest.mark.parametrize(
    ("files", "hosts"),
    [
        ({"README.md": OWN, "tests/package.json": "{}"}, []),
        ({"pyproject.toml": f'[project.urls]\nhome = "{OWN}"', "web/package.json": "{}"}, PYPI + NPM),
        ({"pyproject.toml": "not [toml"}, PYPI),
        ({"pyproject.toml": f'[[tool.uv.index]]\nurl = "{OWN}"'}, [*PYPI, "own.invalid"]),
        ({"pyproject.toml": f'[[tool.uv.index]]\nurl = "{OWN}"\ndefault = true'}, ["own.invalid"]),
        ({"pyproject.toml": f'[[tool.poetry.source]]\nurl = "{OWN}"'}, ["own.invalid"]),
        ({"requirements-dev.txt": f"# -i https://old.invalid\n--extra-index-url {OWN}"}, [*PYPI, "own.invalid"]),
        ({"requirements/base.txt": "-i http://own.invalid:8080/simple"}, ["own.invalid:8080"]),
        ({"package.json": "{}", ".npmrc": f"registry={OWN}\n; registry=https://old.invalid"}, ["own.invalid"]),
        ({"package.json": "{}", ".npmrc": f"@kit:registry = {OWN}"}, [*NPM, "own.invalid"]),
        ({"package.json": "{}", ".yarnrc.yml": f'npmRegistryServer: "{OWN}"'}, ["own.invalid"]),
        ({"package-lock.json": f'{{"resolved": "{OWN}", "url": "https://funding.invalid"}}'}, ["own.invalid"]),
        ({"package.json": "{}", ".npmrc": "@kit:registry=https://*.invalid"}, NPM),
        ({"go.mod": "module own.invalid/a"}, ["proxy.golang.org", "sum.golang.org"]),
        ({"Cargo.toml": ""}, ["index.crates.io", "static.crates.io"]),
        (
            {"pom.xml": repository("repositories", OWN) + repository("distributionManagement", "https://out.invalid")},
            ["own.invalid", "repo.maven.apache.org"],
        ),
        ({"build.gradle.kts": f'google()\nmaven {{ url = uri("{OWN}") }}'}, ["dl.google.com", "own.invalid"]),
    ],
)
def test_the_hosts_are_those_of_the_projects_own_files(tmp_path, files, hosts):
    write_files(tmp_path, files)
    assert registry_hosts(tmp_path, {}) == sorted(hosts)


def test_a_package_has_its_monorepos_registry_without_the_password(tmp_path):
    mono = make_project(tmp_path / "mono", {".npmrc": f"registry={OWN}\n_authToken=made-up", "web/package.json": "{}"})
    assert registry_hosts(mono / "web", {}) == ["own.invalid"]
    assert npm_registries(mono / "web") == {"registry": "https://own.invalid/a"}


def test_a_grant_does_not_cover_a_registry_that_was_added_since():
    one, two = (AccessRequest(Access.REGISTRIES, hosts) for hosts in ("a.invalid", "a.invalid, b.invalid"))
    assert (two.covers(one), one.covers(two)) == (True, False)


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_one_question_lets_npm_and_uv_install_into_the_copy(core, api, tmp_path, monkeypatch):
    # Alone in a folder, since a Python lies beside it.
    (tools := tmp_path / "bin").mkdir()
    shutil.copy(UV, tools)
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    core.environment["PATH"] = os.environ["PATH"]
    with Registry() as registry, Registry() as other:
        project = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n'
        index = f'[[tool.uv.index]]\nurl = "{registry.url}/simple"\ndefault = true\n'
        shop = core.add_project(files={"package.json": "{}", "pyproject.toml": project + index})
        npmrc = f"registry={registry.url}\n//{registry.host}/:_authToken=made-up-token\n"
        write_files(shop, {".npmrc": npmrc, "node_modules/old/index.js": ""})
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", shop / ".venv"], check=True)
        before = contents(shop)
        api.script = [
            use("mcp__autoclawd__request_access", kind="registries", target="", why="To pad."),
            use("mcp__autoclawd__request_access", kind="host", target="127.0.0.1", why="Again."),
            use("Bash", command="npm install padder && node -e \"require('padder')\"; cat $npm_config_userconfig"),
            use("Bash", command=f"uv add padder && python -c 'import padder'; curl -s {other.url}"),
        ]
        task = core.run()
        assert f"It wants to install from this project's package registries ({registry.host})." in task.reason

        task = core.then("allow", task)

    *_, npm, uv = api.tool_results()
    assert ("node padded" in npm, "python padded" in uv, "made-up-token" in npm) == (True, True, False), (npm, uv)
    assert task.files == ("package-lock.json", "package.json", "pyproject.toml", "uv.lock")
    assert (contents(shop), other.asked) == (before, [])
