import json

import pytest

from autoclawd.app.tasks.check_commands import find_check
from tests.fixtures.product import write_files

TESTED = json.dumps({"scripts": {"test": "vitest"}})
CASE = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): ...\n"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pyproject.toml": "[tool.pytest.ini_options]"}, "python3 -m pytest"),
        ({"tests/unit/test_a.py": "def test_a(): ...", "Makefile": "test: install"}, "python3 -m pytest"),
        ({"requirements-dev.txt": "pytest", "tests/test_a.py": CASE}, "python3 -m pytest"),
        ({"tests/test_a.py": CASE}, "python3 -m unittest discover -s tests"),
        ({"tests/test_a.py": CASE, "tests/__init__.py": ""}, "python3 -m unittest"),
        ({"manage.py": "", "shop/tests.py": CASE}, "python3 manage.py test"),
        ({"manage.py": "", "shop/cart/tests/test_a.py": CASE}, "python3 manage.py test"),
        ({"go.mod": "", "node_modules/a/tests/test_a.py": "def test_a(): ..."}, "go test ./..."),
        ({"test_by_hand.py": "print(1)"}, None),
        ({"package.json": TESTED}, "npm test"),
        ({"package.json": TESTED, "yarn.lock": ""}, "yarn test"),
        ({"package.json": "{}", "pnpm-workspace.yaml": "", "packages/a/package.json": TESTED}, "pnpm -r test"),
        ({"package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}'}, None),
        ({"package.json": b"\xff{", "composer.json": "[1]"}, None),
        ({"package.json": TESTED, "go.mod": ""}, "npm test && go test ./..."),
        ({"Cargo.toml": "[workspace]\n"}, "cargo test --offline --workspace"),
        ({"pom.xml": ""}, "mvn --offline --batch-mode test"),
        ({"Makefile": "test := 1\ncheck: all\n"}, "make check"),
    ],
)
def test_the_check_is_found_from_the_files(tmp_path, files, command):
    write_files(tmp_path, files | {".git/HEAD": ""})
    assert find_check(tmp_path) == command


def test_a_package_of_a_monorepo_uses_its_package_manager(tmp_path):
    write_files(tmp_path, {"pnpm-lock.yaml": "", "packages/web/package.json": TESTED})
    assert find_check(tmp_path / "packages/web") == "pnpm test"
    assert find_check(tmp_path / "missing") is None
