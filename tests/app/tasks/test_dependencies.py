"""A run starts the project's own tests on its own changes, with the project's installed dependencies."""

import subprocess
import sys

from autoclawd.app.tasks.dependencies import dependency_folders
from tests.fixtures.anthropic_api import use
from tests.fixtures.product import write_files
from tests.fixtures.review_harness import contents


def install_for_python(shop):
    """A real environment, with a package, its command and an editable install as pip writes them."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", shop / ".venv"], check=True)
    [packages] = shop.glob(".venv/lib/*/site-packages")
    write_files(packages, {"checker/__init__.py": "import store\n", "__editable__.store.pth": f"{shop}/src\n"})
    command = shop / ".venv/bin/checker"
    command.write_text(f"#!{shop}/.venv/bin/python\nimport checker\nprint('price is', checker.store.PRICE)\n")
    command.chmod(0o755)
    return packages.relative_to(shop)


def test_an_editable_install_imports_the_copy_and_the_originals_cannot_be_changed(core, api):
    shop = core.add_project(files={"src/store.py": "PRICE = 1\n"})
    package = install_for_python(shop) / "checker/__init__.py"
    before = contents(shop)
    api.script = [
        use("Bash", command="echo 'PRICE = 2' > src/store.py && .venv/bin/checker"),
        use("Read", file_path=str(package)),
        use("Bash", command=f"echo broken > {package}; rm -rf {package.parent}/* .venv"),
    ]

    task = core.run()

    tested, read, _ = api.tool_results()
    assert ("price is 2" in tested, "import store" in read) == (True, True), (tested, read)
    assert (task.status, task.files, task.reason, contents(shop)) == ("review", ("src/store.py",), "", before)


def test_node_packages_are_lent_and_a_workspace_package_is_the_copys_own(core, api):
    shop = core.add_project(files={"package.json": "{}", "packages/cart/index.js": "old\n"})
    write_files(shop / "node_modules", {"@kit/tool/run": "#!/bin/sh\necho tool ran\n", ".cache/stale": ""})
    (shop / "node_modules/@kit/tool/run").chmod(0o755)
    (shop / "node_modules/.bin").mkdir()
    (shop / "node_modules/.bin/tool").symlink_to("../@kit/tool/run")
    (shop / "node_modules/@kit/cart").symlink_to("../../packages/cart")
    steps = "echo new > packages/cart/index.js; cd node_modules; .bin/tool; cat @kit/cart/index.js"
    api.script = [use("Bash", command=f"({steps}; mkdir .cache && echo cached)")]

    assert core.run().files == ("packages/cart/index.js",)
    assert api.tool_results() == ['"tool ran\\nnew\\ncached"']


def test_only_untracked_folders_that_belong_to_a_package_manager_are_lent(tmp_path):
    copied = ["web/package.json", "api/go.mod", "api/vendor/a.go", "docs/index.md"]
    ignored = ["web/node_modules/a", "docs/node_modules/a", "env/secrets", "api/venv/pyvenv.cfg"]
    write_files(tmp_path, dict.fromkeys(copied + ignored, ""))
    assert dependency_folders(tmp_path, copied) == ["api/venv", "web/node_modules"]
