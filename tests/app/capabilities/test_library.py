import json

import pytest

from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.errors import UserError
from tests.fixtures.library import record, write_index, write_skill
from tests.windows.skipping import windows_lacks


@pytest.fixture(autouse=True)
def as_a_command(core):
    core.options["is_app"] = False


def own(core):
    return {each.slug: each for each in core.call("skills_list") if not each.is_built_in}


def test_files_are_read_again_when_they_change_and_damage_is_reported(core):
    write_skill(core.home.skills, "notes", "description: First")
    write_index(core.home.path, record())
    assert (own(core)["notes"].description, len(core.call("capabilities_list"))) == ("First", 1)
    write_skill(core.home.skills, "notes", "description: Second one")
    write_skill(core.home.skills, "broken", "inputs: [")
    write_index(core.home.path, record(), record("more"), {})

    assert ([each.description for each in own(core).values()], len(core.call("capabilities_list"))) == (
        ["Second one"],
        2,
    )
    assert ["is skipped" in each for each in core.call("capabilities_problems")] == [True, True]
    assert "Record 3" in core.call("status").problems["capabilities"]


@windows_lacks("Homebrew")
def test_what_is_missing_comes_with_its_cure(core):
    way = {"kind": "brew", "tap": "some/tap", "formula": "nowhere"}
    (brew := core.folder / "brew").touch(0o700)
    core.environment["PATH"] += f":{brew.parent}"
    needs = {"requires": {"bins": ["sh", "no-such-program"], "anyBins": ["no-such-other", "sh"]}, "install": [way]}
    write_skill(core.home.skills, "notes", f"metadata: {json.dumps({'openclaw': needs})}")
    write_index(core.home.path, record(skillMDPath="C:\\elsewhere\\notes\\SKILL.md", skills=["../home"]))
    cure = "The program no-such-program is missing. Run: brew install some/tap/nowhere"
    assert own(core)["notes"].missing == (cure,)
    [capability] = core.call("capabilities_list")
    assert (capability.is_available, capability.missing[1:]) == (False, (cure,))
    assert "The skill ../home is missing" in capability.missing[0]


def test_editing_a_built_in_skill_makes_your_own_which_wins_until_it_is_removed(core):
    slug = core.call("skills_list")[0].slug
    with pytest.raises(UserError, match="built in"):
        core.call("skills_remove", slug=slug)
    assert not core.call("skills_save", slug=slug, text="My way.").is_built_in
    assert core.call("skills_text", slug=slug) == "My way."
    core.call("skills_remove", slug=slug)
    assert core.call("skills_show", slug=slug).is_built_in


def test_import_shows_first_then_copies_and_replaces_nothing(core, tmp_path):
    (private := tmp_path / "private").write_text("A key.")
    pack = tmp_path / "pack"
    folder = write_skill(pack / ".claude/skills", "My Rain", files={"bin/get": "#!/bin/sh", ".env": "KEY=1"})
    (folder / "linked").symlink_to(private)
    (pack / "sly").mkdir()
    (pack / "sly/SKILL.md").symlink_to(private)
    write_skill(pack, "broken", "inputs: [")
    write_skill(pack, "mine", body="Theirs.")
    write_skill(core.home.skills, "mine")

    shown = core.call("skills_import", folder=pack)
    assert [(each.slug, bool(each.problem)) for each in shown] == [("my-rain", False), ("broken", True), ("mine", True)]
    assert (shown[0].files, shown[0].scripts, list(own(core))) == (("SKILL.md", "bin/get"), ("bin/get",), ["mine"])

    assert [each.is_imported for each in core.call("skills_import", folder=pack, yes=True)] == [True, False, False]
    assert {slug: each.description for slug, each in own(core).items()} == {"mine": "Do it.", "my-rain": "Do it."}
    with pytest.raises(UserError, match=r"no SKILL\.md"):
        core.call("skills_import", folder=folder / "bin")


def test_a_capability_and_its_skills_are_added_together_or_not_at_all(core):
    library = core.get(SkillLibrary)
    with pytest.raises(UserError, match="empty"):
        library.add(record(skills=["one", "two"]), {"one": "Do it.", "two": ""})
    assert (own(core), core.call("capabilities_list")) == ({}, [])
    assert library.add(record(skills=["one"]), {"one": "Do it."}).is_available


def test_a_backup_brings_back_a_removed_capability_and_asks_for_its_approval_again(core):
    write_skill(core.home.skills, "notes", "grants: {host: [example.com]}")
    core.call("capabilities_save", record={"slug": "jot", "name": "Jot", "skills": ["notes"]})
    core.call("capabilities_approve", slug="jot")
    backup = core.call("memory_backup")
    core.call("capabilities_remove", slug="jot")
    core.call("skills_remove", slug="notes")
    core.call("memory_restore", backup=backup, yes=True)
    assert [(each.is_available, each.is_approved) for each in core.call("capabilities_list")] == [(True, False)]
