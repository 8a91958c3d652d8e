"""A task that names no project goes where its words, and the other evidence, point."""

import os
import time
from dataclasses import replace

import pytest

from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.pipeline.mentions import Naming, mentions
from autoclawd.app.pipeline.placing import ProjectPlacer
from autoclawd.app.system.front_window import FrontWindow
from tests.fixtures.product import make_project
from tests.fixtures.projects import BLOG, SHOP, index_of_folder, sentence

VOUCHER, FEED, PLAIN = "Apply the voucher before the postage", "Put drafts in the Atom feed", "Fix the failing tests"


def project(name, path=None):
    return Project(id=name, name=name, path=path, autonomy=Autonomy.DRAFT)


@pytest.fixture
def placer(tmp_path):
    folders = {"shop": SHOP, "blog": BLOG, "click": {"click.py": "import click\n", "README.md": "# Click\nclick"}}
    projects = [project(name, make_project(tmp_path / name, each, with_git=False)) for name, each in folders.items()]
    indexes = {each.id: index_of_folder(each.path) for each in projects}
    return ProjectPlacer(projects, lambda each: indexes[each.id], lambda: None)


def placed(placer, work, *earlier, is_code=True):
    found = placer.place(work, sentence(work), map(sentence, earlier), is_code=is_code)
    return found.project and found.project.name, found.basis, found.is_certain


def pinning(placer, name):
    return replace(placer, projects=[replace(each, is_pinned=each.name == name) for each in placer.projects])


def test_words_place_a_task_and_the_reason_names_them(placer):
    assert placed(placer, VOUCHER) == ("shop", "words", True)
    assert placed(placer, FEED) == ("blog", "words", True)
    assert placed(placer, VOUCHER, is_code=False) == ("shop", "words", False)
    reason = placer.place(VOUCHER, sentence(VOUCHER), (), is_code=True).reason
    assert "“voucher”" in reason and "the file cart/" in reason


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("work", [PLAIN, "Tune the shader for the night sky", "Book a table for Friday", "?"])
def test_general_foreign_and_everyday_words_are_certain_nowhere(placer, count, work):
    assert not placed(replace(placer, projects=placer.projects[:count]), work)[2]


def test_two_projects_with_the_same_words_are_not_certain(placer):
    twins = replace(placer, index_of=lambda _: placer.index_of(project("shop")))
    assert not placed(twins, VOUCHER)[2]


def test_the_window_and_the_talk_place_general_words_but_do_not_outweigh_telling_ones(placer):
    in_blog = replace(placer, front_window=lambda: FrontWindow("Code", "feed.py - blog"))
    assert placed(in_blog, PLAIN) == ("blog", "front_window", True)
    assert placed(in_blog, VOUCHER) != ("blog", "front_window", True)
    assert placed(placer, PLAIN, "The login page in the shop is broken.") == ("shop", "discussed", True)
    assert placed(placer, PLAIN, "I walked to the shop.") == (None, None, False)


def test_a_recent_edit_breaks_a_tie_but_is_not_enough_by_itself(placer):
    shop, blog, _ = placer.projects
    for file in shop.path.rglob("*"):
        os.utime(file, (time.time() - 9000,) * 2)
    before = index_of_folder(shop.path)
    (shop.path / "README.md").touch()
    indexes = {shop: index_of_folder(shop.path), blog: before}
    both = ProjectPlacer([shop, blog], indexes.get, lambda: None)
    found = both.place(VOUCHER, sentence(VOUCHER), (), is_code=True)
    assert (found.project, found.is_certain) == (shop, True) and "README.md was edited" in found.reason
    assert not placed(both, PLAIN)[2] and not placed(replace(both, projects=[shop]), PLAIN)[2]


@pytest.mark.parametrize(
    ("name", "text", "naming"),
    [
        ("itsdangerous", "It's dangerous to log the token", None),
        ("itsdangerous", "Its dangerous to log the token", Naming.WORDS),
        ("itsdangerous", "Fix the itsdangerous signer", Naming.DISTINCT),
        ("itsdangerous", "Fix the signer in its dangerous.", Naming.PLACE),
        ("click", "Close the menu on click.", Naming.WORDS),
        ("click", "Debounce the click handler", Naming.WORDS),
        ("click", "Wrap the help text in click.", Naming.PLACE),
        ("click", "Wrap the help text in the click repo", Naming.EXPLICIT),
        ("requests", "Add a timeout to requests.", Naming.WORDS),
        ("requests", "This project requests a token", Naming.WORDS),
        ("black", "Fade the overlay to black.", Naming.WORDS),
        ("black", "Print the label in black ink", Naming.POSSIBLE),
        ("shop", "Shop needs a health endpoint", Naming.POSSIBLE),
        ("shop", "Speed up the shop's checkout", Naming.PLACE),
        ("shop", "The shop checkout is slow", Naming.POSSIBLE),
        ("shop", "Add a health endpoint to the shop API", Naming.PLACE),
        ("shop-admin", "Speed up shop-admin", Naming.DISTINCT),
    ],
)
def test_a_name_that_is_ordinary_words_counts_by_how_it_is_said(name, text, naming):
    assert next((each.naming for each in mentions(text, [project(name)])), None) is naming


@pytest.mark.parametrize("work", ["Close the menu on click.", "Debounce the click handler", "Click the button twice"])
def test_ordinary_words_do_not_take_a_task_to_the_project_of_that_name(placer, work):
    assert not placed(placer, work)[2]
    assert not placed(replace(placer, projects=placer.projects[2:]), work)[2]
    assert placed(pinning(placer, "shop"), work) == ("shop", "pinned", True)


def test_what_may_be_another_projects_name_makes_the_pinned_one_ask(placer):
    assert placed(pinning(placer, "blog"), "Fix the shop checkout") == ("blog", "pinned", False)


def test_the_name_of_a_dependency_is_certain_only_as_a_place(placer):
    placer = replace(placer, projects=[*placer.projects, replace(placer.projects[2], name="braintreepay")])
    assert placed(pinning(placer, "shop"), "Upgrade braintreepay")[0] == "shop"
    assert not placed(placer, "Upgrade braintreepay")[2]
    unused = replace(placer, projects=placer.projects[1:])
    assert placed(unused, "Fix the braintreepay tests") == ("braintreepay", "named", True)
    assert placed(pinning(placer, "shop"), "Fix the tests in braintreepay") == ("braintreepay", "named", True)


def test_familiarity_is_high_for_a_projects_own_words_only(placer):
    shop = placer.projects[0]
    assert placer.familiarity(VOUCHER, shop) > 0.9
    assert all(placer.familiarity(each, shop) <= 0.5 for each in (FEED, PLAIN, "talk about the future of the web", ""))
    assert replace(placer, index_of=lambda _: None).familiarity(VOUCHER, shop) == 0


@pytest.mark.parametrize("is_app", [True, False])
def test_the_task_keeps_the_reason_until_the_owner_chooses(core, is_app):
    core.options["is_app"] = is_app
    core.add_project("shop", SHOP)
    core.add_project("blog", BLOG)
    [task] = core.hear("We need to fix the voucher bug in the postage function.")
    assert (task.project, task.project_basis, task.mode) == ("shop", "words", "auto")
    assert "“voucher" in task.project_reason
    assert core.call("tasks_set", id=task.id, project="blog").project_reason == ""
