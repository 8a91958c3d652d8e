"""A diff is reviewed with a real pointer and keyboard, from a comment to its pull request."""

import json

from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.environment import eventually
from tests.fixtures.forge import ADDRESS, Forge
from tests.fixtures.product import git, make_project
from tests.fixtures.user import DASHBOARD, User

LINES = "".join(f"step_{number}()\n" for number in range(20))
SHEET = "Commit to a new branch"


def test_a_diff_is_commented_on_redone_applied_in_part_committed_and_sent(product, api, display):
    forge, shop = Forge(product.folder / "forge"), make_project(product.folder / "shop", {"app.py": LINES})
    forge.host(shop)
    product.environment |= forge.environment
    user = User(product, display)

    def settled(status):
        return eventually(lambda: (task := product.act("tasks_show", id=id))["status"] == status and task)

    with user.at_the_app():
        product.act("projects_add", path=shop)
        product.act("tasks_done", id=product.act("todos_add", content="An old errand")["id"])
        user.opens("Inbox")
        user.clicks(DASHBOARD, "Projects")
        editing = use("Bash", command="sed -i 's/step_0(.*)/step_0(fast)/' app.py; echo Notes > notes.md")
        api.script = [editing, Say("Made it **fast**. ![chart](http://127.0.0.1:9/chart.png)")]
        id = product.act("tasks_add", text="Speed up the first step in the shop project")["id"]
        settled("review")
        product.act("dashboard")
        user.waits_for(DASHBOARD, "Made it fast. chart")
        user.waits_for(DASHBOARD, "Commit…")
        user.finds_no_flaw()

        user.clicks(DASHBOARD, "Use the whole window")
        user.waits_until_gone(DASHBOARD, "Add a task")
        user.clicks(DASHBOARD, "Show 16 unchanged lines")
        user.waits_for(DASHBOARD, "step_19()")
        user.clicks(DASHBOARD, "+ step_0(fast)")
        user.presses("Return")
        user.types("Why fast?")
        user.presses("Return")
        user.waits_for(DASHBOARD, "Comment on line 1: Why fast?")
        user.clicks(DASHBOARD, "Send 1 comment")
        user.waits_for(DASHBOARD, "Done.")
        assert json.dumps("line 1:\n```diff\n+step_0(fast)\n```\nWhy fast?")[1:-1] in json.dumps(api.requests[-1])
        user.waits_until_gone(DASHBOARD, "Why fast?")
        user.waits_for(DASHBOARD, "Commit…")

        git(shop, "switch", "-c", "other")
        (shop / "app.py").write_text(LINES.replace("step_0()", "step_0(mine)"))
        user.clicks(DASHBOARD, "Apply")
        user.waits_for(DASHBOARD, "the project is now on the branch 'other'")
        user.finds_no_flaw()
        git(shop, "commit", "-am", "Mine")
        user.clicks(DASHBOARD, "Redo on my current files")
        eventually(lambda: len(settled("review")["runs"]) == 2)

        user.waits_for(DASHBOARD, "+ Notes")
        user.clicks(DASHBOARD, "Use the whole window")
        user.clicks(DASHBOARD, "File notes.md")
        user.presses("space")
        user.clicks(DASHBOARD, "Apply 1 of 2")
        settled("applied")
        assert git(shop, "status", "--short") == " M app.py\n"

        user.clicks(DASHBOARD, "Commit…")
        user.enters(SHEET, "Branch", "faster")
        user.clicks(SHEET, "Commit")
        user.waits_for(DASHBOARD, "with 1 commit of yours that no remote has yet")
        user.finds_no_flaw()
        assert (git(shop, "diff", "--name-only", "other", "faster"), forge.calls()) == ("app.py\n", [])
        user.clicks(DASHBOARD, "Push and open a pull request")
        user.waits_for(DASHBOARD, ADDRESS)
        assert "faster" in forge.branches()
