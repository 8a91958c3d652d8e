"""From watching a chore in a real browser to a finished run of it, with a real pointer."""

from tests.fixtures.anthropic_api import Say, use
from tests.fixtures.browser import Browser
from tests.fixtures.chore import writes
from tests.fixtures.environment import eventually
from tests.fixtures.user import DASHBOARD, PILL, TOAST, User


def test_a_chore_is_watched_built_offered_and_run(product, display, api):
    user, api.script = User(product, display), writes()

    def visit(body, **page):
        browser.show(body, **page)
        eventually(lambda: any(page["title"] in step["title"] for step in product.act("learn_list")[0]["steps"]))

    def detours():
        return sum("videos.example" in str(step["urls"]) for step in product.act("learn_list")[0]["steps"])

    with Browser(display) as browser, user.at_the_app():
        user.opens("Canvas")
        user.clicks(DASHBOARD, "Start learning")
        user.waits_for(PILL, "Learning")
        visit("<h1>Invoice 12 is overdue</h1>", title="Invoice 12", host="billing.example", path="/invoices/12")
        visit("<h1>Kittens</h1>", title="A <b>detour</b>", host="videos.example")
        visit("<h1>New entry in the books</h1>", title="Bookkeeping", host="books.example")

        user.opens("Canvas")
        user.clicks(DASHBOARD, "Stop")
        user.waits_until_gone(PILL, "Learning")
        for left in reversed(range(detours())):
            eventually(lambda left=left: sum(text.startswith("videos.") for text in user.texts(DASHBOARD)) == left + 1)
            user.clicks(DASHBOARD, "videos.example")
            user.presses("Delete")
            eventually(lambda left=left: detours() == left)
        user.waits_until_gone(DASHBOARD, "videos.example")
        user.clicks(DASHBOARD, "Build")
        user.waits_for(DASHBOARD, "The story")
        assert api.requests == []
        user.finds_no_flaw()
        user.clicks(DASHBOARD, "Send to Claude Code")
        user.waits_for(DASHBOARD, "Reach the host billing.example")
        assert "billing.example/invoices/12" in str(api.requests) and "Kittens" not in str(api.requests)
        user.finds_no_flaw()
        user.clicks(DASHBOARD, "Allow and add")
        user.waits_for(DASHBOARD, "Learned")

        api.script = [use("Bash", command='echo "$SCREEN_URL" > invoice.txt'), Say("Filed.")]
        browser.show("<h1>Invoice 13</h1>", title="Invoice 13", host="billing.example", path="/invoices/13")
        user.waits_until_gone(TOAST)
        user.holds_toasts()
        product.act("settings_set", key="screen.enabled", value=True)
        user.clicks(TOAST, "File an invoice")
        [task] = eventually(
            lambda: [
                each for each in product.act("capabilities_history", slug="file-invoice") if each["status"] == "done"
            ]
        )
        [file] = product.act("tasks_result", id=task["id"])["files"]
        assert file["text"] == "http://billing.example/invoices/13\n"
