from PySide6.QtTest import QTest

from autoclawd.app.domain.comments import Comment
from autoclawd.ui.dashboard.review.pane import ChangesPane
from autoclawd.ui.glass.labels import Notice
from tests.fixtures.offscreen import bridged, until
from tests.fixtures.review_harness import ReviewHarness

ON_THE_LINE = Comment(path="app.py", first=1, last=1, is_on_old=False, code=("+VERSION = 2",))


def in_review(core):
    (shop := core.folder / "shop").mkdir()
    harness = ReviewHarness(core.home.path)
    id = harness.finish(shop, lambda copy: (copy / "app.py").write_text("VERSION = 2\n"))
    harness.database.close()
    return core.call("tasks_show", id=id)


def pane_of(bridge, task):
    pane = ChangesPane(bridge, Notice())
    pane.show()
    pane.present(task)
    pane.load()
    until(lambda: pane.files and pane.draft.kept is not None)
    return pane


def types(pane, words):
    pane._view._edit(ON_THE_LINE)
    QTest.keyClicks(pane.focusWidget(), words)


def test_a_comment_that_is_being_typed_outlasts_the_app_until_it_is_sent(core):
    task = in_review(core)
    with bridged(core) as bridge:
        types(pane_of(bridge, task), "Why two?")
    with bridged(core) as bridge:
        pane = pane_of(bridge, task)
        assert [(each.lines, each.text) for each in pane.draft.written] == [("line 1", "Why two?")]
        pane.forget_comments(task.id)
    assert core.call("tasks_comments", id=task.id) == []


def test_a_forgotten_comment_leaves_the_window_and_is_not_stored_again(core):
    task = in_review(core)
    with bridged(core) as bridge:
        pane = pane_of(bridge, task)
        types(pane, "Ask Zebulon")
        until(lambda: [each.text for each in core.call("tasks_comments", id=task.id)] == ["Ask Zebulon"])
        assert core.call("forget", matching="Zebulon", yes=True)["unsent_comments"] == 1
        until(lambda: pane.draft.kept == [])
        types(pane, "Fine")
    assert [each.text for each in core.call("tasks_comments", id=task.id)] == ["Fine"]
