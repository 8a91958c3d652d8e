"""Secret files reach no run unless a grant lends one."""

import json

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.tasks import held_back
from autoclawd.app.tasks.held_back import hidden_around
from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.product import git, make_project, write_files
from tests.fixtures.review_harness import contents

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "b3Bl" * 20


@pytest.mark.parametrize("with_git", [True, False])
def test_untracked_secrets_are_held_back_and_named_and_examples_are_copied(harness, tmp_path, with_git):
    shop = make_project(tmp_path / "shop", {".gitignore": "*.tfstate\n*.log\n", "test.pem": KEY}, with_git=with_git)
    secrets = {".env": "", "api/prod.env": "", "deploy": KEY, "terraform.tfstate": "", "inner/.envrc": ""}
    make_project(shop / "inner", {"a.py": ""})
    write_files(shop, secrets | {".env.example": "KEY=", "debug.log": ""})

    id = harness.finish(shop, lambda copy: write_files(copy, {"b.py": ""}))

    copied = {path for path, (_, content) in contents(harness.workspace.copy).items() if content is not None}
    tracked = {"test.pem"} if with_git else set()
    copied = {path for path in copied if not path.startswith(".git/")}
    assert copied == {".gitignore", ".env.example", "b.py", "inner/a.py", *tracked}
    assert (set(harness.workspace.held_back()), harness.tasks.get(id).files) == (
        {*secrets, "test.pem"} - tracked,
        ("b.py",),
    )


def test_a_secret_is_never_lent_through_a_link_that_the_run_made(harness, tmp_path):
    shop, outside = make_project(tmp_path / "shop"), tmp_path / "outside"
    write_files(shop, {"api/.env": ""})
    write_files(outside, {".env": "mine"})
    harness.finish(shop, lambda copy: None)
    harness.workspace.lend_secrets({"api/.env": shop / "api/.env"})
    (harness.workspace.copy / "api").rename(harness.workspace.copy / "moved")
    (harness.workspace.copy / "api").symlink_to(outside)
    harness.workspace.lend_secrets({"api/.env": shop / "api/.env", "api/new.env": shop / "api/.env"})
    assert {path: content for path, (_, content) in contents(outside).items()} == {".env": b"mine"}


def test_the_private_parts_of_the_repository_around_a_project_are_hidden(tmp_path, monkeypatch):
    tracked = {".gitignore": ".env\n*.log\ndata/\nnode_modules/\n", "shop/a.py": "", "blog/b.py": ""}
    mono = make_project(tmp_path / "mono", tracked)
    others = [".env", "blog/.env", "blog/id_rsa", "blog/new.py", "data/x", "node_modules/y", "shop/a.log", "tmp/z.log"]
    write_files(mono, dict.fromkeys(others, ""))
    hidden = [path.relative_to(mono).as_posix() for path in hidden_around(mono / "shop", ())]
    assert hidden == [".env", ".git", "blog/.env", "blog/id_rsa", "data", "tmp/z.log"]
    assert hidden_around(mono / "shop", [tmp_path]) == hidden_around(mono, ()) == []

    with monkeypatch.context() as crowded:
        crowded.setattr(held_back, "_MOST_HIDDEN", 3)
        assert hidden_around(mono / "shop", ()) == [mono]
    git(mono, "worktree", "add", tmp_path / "tree")
    assert mono / ".env" in hidden_around(tmp_path / "tree", ())


def test_a_run_reads_a_secret_only_while_a_grant_lends_it_and_never_changes_it(core, api):
    mono = make_project(core.folder / "mono", {".gitignore": ".env\n", "shop/a.py": "", "README": "tracked-above"})
    secrets = {".env": "at-the-root", "shop/.env": "is-lent", "shop/keys/id_rsa": "never-lent"}
    write_files(mono, secrets)
    core.call("projects_add", path=mono / "shop")
    reading = f"cat .env keys/id_rsa {mono}/.env {mono}/README {mono}/shop/keys/id_rsa"
    api.script = [
        use("Bash", command=reading),
        use("mcp__autoclawd__request_access", kind="read", target=".env", why="The tests load it"),
        use("Bash", command=f"{reading}; echo broken > .env; echo 1 > b.py"),
        use("Read", file_path=".env"),
    ]

    task = core.run()
    assert (task.runs[0].held_back, task.runs[0].request.target) == ((".env", "keys/id_rsa"), f"{mono}/shop/.env")
    sent = json.dumps(api.requests)
    assert ("tracked-above" in sent, [each for each in secrets.values() if each in sent]) == (True, [])

    task = core.then("allow", task, always=True)
    assert (task.status, task.files, task.runs[0].held_back) == ("review", ("b.py",), ("keys/id_rsa",))
    assert ["is-lent" in each for each in api.tool_results()[-2:]] == [True, True]
    assert [each for each in secrets.values() if each in json.dumps(api.requests)] == ["is-lent"]
    assert (mono / "shop/.env").read_text() == "is-lent"

    core.call("grants_revoke", id=core.call("grants_list")[0].id)
    core.call("grants_add", access="read", target=str(mono / ".env"), project="shop")
    api.script += [Say("Done."), use("Bash", command=reading)]
    assert core.then("reply", task, text="Once more").files == ("b.py",)
    assert [each for each in secrets.values() if each in api.tool_results()[-1]] == ["at-the-root"]


@pytest.mark.parametrize(("access", "target"), [("write", ".env"), ("read", "app.py"), ("read", ".ssh")])
def test_nothing_else_of_the_original_project_can_be_granted(core, access, target):
    shop = core.add_project()
    write_files(shop, {".env": "", ".ssh/id_rsa": ""})
    with pytest.raises(UserError, match="original project"):
        core.call("grants_add", access=access, target=str(shop / target), project="shop")
