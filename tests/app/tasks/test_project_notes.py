"""Which of a project's instructions reach the model."""

import re

from autoclawd.app.tasks import project_notes as notes
from tests.fixtures.product import write_files


def given(top, files, within=""):
    write_files(top, files)
    paths = [path.removeprefix(within) for path in files if path.startswith(within)]
    return notes.project_notes(top / within, top, paths)


def words(text):
    return re.findall(r"word-(\w+)", text)


NO_IMPORTS = "`@docs/span.md` me@docs/span.md\n```\n@docs/span.md\n```\n"


def test_imports_rules_and_nested_files_are_given_once_each(tmp_path):
    files = {
        "CLAUDE.md": f"word-top @AGENTS.md, {NO_IMPORTS}See @docs/a\\ b.md.",
        "AGENTS.md": "word-agents @CLAUDE.md",
        "docs/a b.md": "word-spaced @deep.txt",
        "docs/deep.txt": "word-deep",
        "docs/span.md": "word-never",
        ".claude/rules/web/a.md": "word-rule",
        "api/CLAUDE.md": "word-nested",
        "api/AGENTS.md": "word-never",
        "web/AGENTS.md": "word-lone",
    }
    text = given(tmp_path, files)
    assert words(text) == ["top", "agents", "spaced", "deep", "rule", "nested", "lone"]
    assert "Contents of api/CLAUDE.md:" in text


def test_nothing_is_imported_from_outside_nor_any_secret(tmp_path):
    write_files(tmp_path, {"out.md": "word-never", "copy/.git/config": "word-never"})
    for name in ("link.md", "CLAUDE.local.md"):
        (tmp_path / "copy" / name).symlink_to(tmp_path / "out.md")
    imports = f"word-top @../out.md @{tmp_path}/out.md @link.md @.env @.git/config @{'x' * 5000} @."
    assert words(given(tmp_path / "copy", {"AGENTS.md": imports, ".env": "KEY=word-never"})) == ["top"]


def test_a_package_has_its_monorepos_instructions_too(tmp_path):
    files = {"CLAUDE.md": "word-root", "web/CLAUDE.md": "word-web @../a.md", "a.md": "word-never"}
    assert words(given(tmp_path, files, "web/")) == ["web", "root"]


def test_what_does_not_fit_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(notes, "ALL_CHARACTERS", 20)
    text = given(tmp_path, {"CLAUDE.md": "word-top", "api/CLAUDE.md": "word-nested"})
    assert (words(text), text.endswith('["api/CLAUDE.md"]\n')) == (["top"], True)
