"""Adding a task of several lines, and acting on tasks where they are shown, with a real pointer and keyboard."""

from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.user import DASHBOARD, MENU, PILL, User


def test_a_task_of_two_lines_is_dismissed_on_the_pill_and_a_todo_is_run_from_its_card(product, display):
    user = User(product, display)
    del product.environment["ANTHROPIC_API_KEY"]
    with user.at_the_app():
        product.act("projects_add", path=make_project(product.folder / "shop"), autonomy="suggest")
        todo = product.act("todos_add", content="Tidy the changelog")
        user.opens("Inbox")
        user.clicks(DASHBOARD, "Add a task")
        user.types("Add a health check to the shop project")
        user.presses("shift+Return")
        user.types("It needs no login.")
        user.presses("Return")
        user.waits_for(PILL, "Run this?")
        user.clicks(PILL, "Dismiss")

        [task] = eventually(lambda: product.act("tasks_list", status=["dismissed"]))
        assert task["title"] == "Add a health check"
        assert task["details"] == "Add a health check to the shop project\nIt needs no login."

        user.clicks(DASHBOARD, "Tidy the changelog")
        user.clicks(DASHBOARD, "Run with Claude")
        user.clicks(MENU, "shop")
        [waiting] = eventually(lambda: product.act("tasks_list", status=["waiting"]))
        assert (waiting["id"], waiting["project"], waiting["needs"]) == (todo["id"], "shop", "key")
        user.finds_no_flaw()
