"""Importing from a git repository, and beside the built-in skills."""

import subprocess

import pytest

from autoclawd.app.capabilities import git_source
from autoclawd.app.domain.errors import UserError
from tests.fixtures.library import write_skill
from tests.windows.skipping import wine_lacks


def commit(folder):
    for arguments in ("init -q -b main", "add -A", "-c user.name=A -c user.email=a@example.com commit -qm Skills"):
        subprocess.run(["git", *arguments.split()], cwd=folder, check=True)
    return folder.as_uri()


@wine_lacks("a shell, which git needs to clone")
def test_a_repository_gives_its_plain_files_and_runs_no_hook_or_filter(command, tmp_path):
    folder = write_skill(
        tmp_path / "pack/skills", "rain", files={"get.sh": "#!/bin/sh\n", ".gitattributes": "* filter=x"}
    )
    (folder / "link").symlink_to(tmp_path / "pack/skills/rain/get.sh")
    address = commit(tmp_path / "pack")
    (hook := tmp_path / "post-checkout").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran")
    hook.chmod(0o700)
    (settings := tmp_path / "gitconfig").write_text(f'[core]\nhooksPath={tmp_path}\n[filter "x"]\nsmudge={hook}')
    command.environment["GIT_CONFIG_GLOBAL"] = str(settings)

    [shown] = command.call("skills_import", folder=address)
    assert (shown.files, (command.home.skills / "rain").exists()) == (("SKILL.md", "get.sh"), False)
    [changed] = command.call("skills_import", folder=address, digests=["another"], yes=True)
    assert "has changed" in changed.problem
    command.call("skills_import", folder=address, digests=[shown.skill.digest], yes=True)
    assert command.call("skills_show", slug="rain").digest == shown.skill.digest
    assert not (tmp_path / "ran").exists()


@wine_lacks("a shell, which git needs to clone")
def test_a_repository_that_is_absent_or_too_large_is_refused(command, tmp_path, monkeypatch):
    address = commit(write_skill(tmp_path, "Rain Gauge"))
    assert [each.slug for each in command.call("skills_import", folder=address)] == ["rain-gauge"]
    refusals = {
        (tmp_path / "absent").as_uri(): "could not be fetched",
        "ftp://127.0.0.1:9/a": "not a git address",
        "https://me:secret@127.0.0.1:9/a": "Leave the password",
    }
    for each, message in refusals.items():
        with pytest.raises(UserError, match=message):
            command.call("skills_import", folder=each)
    monkeypatch.setattr(git_source, "CLONE_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        command.call("skills_import", folder=address)


def test_a_folders_page_names_its_repository_branch_and_folder():
    page = "https://example.com/some/skills/blob/main/skills/pdf/SKILL.md?plain=1"
    assert git_source._parts(page) == ("https://example.com/some/skills", "main", "skills/pdf")


def test_a_built_in_skill_is_replaced_only_when_that_is_asked_for(command, tmp_path):
    folder = write_skill(tmp_path, "github", "description: Uses gh for zebras.")
    [beside] = command.call("skills_import", folder=folder, yes=True)
    assert (beside.slug, command.call("skills_show", slug="github").is_built_in) == ("github-imported", True)
    assert [each.slug for each in command.call("skills_list", query="something about a zebra")] == [beside.slug]
    [instead] = command.call("skills_import", folder=folder, replace_built_in=True, yes=True)
    assert ("replaces" in instead.note, command.call("skills_show", slug="github").is_built_in) == (True, False)
