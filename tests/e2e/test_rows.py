"""A form is taught, filled from a CSV file, read back as a table and handed to a skill, with a real pointer."""

import html
import json

from tests.fixtures.anthropic_api import Say
from tests.fixtures.environment import eventually
from tests.fixtures.user import DASHBOARD, User
from tests.fixtures.web import Site

BATCH = "For each row"
# The field fills the middle of the page, and the button lies below it.
FORM = """<form method="post"><style>input, button { position: fixed; left: 0; width: 100%; height: 30% }</style>
<input name="item" aria-label="Item" style="top: 35%"><button style="top: 70%">Send</button></form>"""
ITEMS = ["Crème, brûlée", "=SUM(A1)", "<b>Jam</b>"]


def listing(heard):
    rows = "".join(f"<tr><td>{html.escape(each.removeprefix('item='))}" for each in heard)
    return f"<table style='width: 100%; height: 95vh'><tr><th>Item{rows}</table>"


def teach_the_form(user, display, site):
    user.opens("Web apps")
    user.enters(DASHBOARD, "The address of a site", site.url)
    user.waits_for(DASHBOARD, "Live page")
    user.clicks(DASHBOARD, "Teach")
    user.waits_for(DASHBOARD, "Recording")
    x, y = user.place_of(DASHBOARD, "Live page")
    display.click(x, y)
    user.types("Tea")
    display.click(x, y + 120)
    eventually(lambda: site.heard)
    user.clicks(DASHBOARD, "Stop")
    user.clicks(DASHBOARD, "Input name of step 2")
    user.types("item")
    user.enters(DASHBOARD, "Name of the routine", "Order")
    user.waits_for(DASHBOARD, "Not replayed yet")


def teach_the_table(user, display, product, site):
    product.act("webapps_go", id=product.act("webapps_list")[0]["id"], to=f"{site.url}/orders")
    user.clicks(DASHBOARD, "Teach")
    user.clicks(DASHBOARD, "Read a table")
    user.waits_for(DASHBOARD, "Click the table")
    display.click(*user.place_of(DASHBOARD, "Live page"))
    user.waits_for(DASHBOARD, "Read: 1 row of Item")
    user.finds_no_flaw()
    user.clicks(DASHBOARD, "Stop")
    user.waits_for(DASHBOARD, "Then read the table of “Item”")
    user.finds_no_flaw()
    user.enters(DASHBOARD, "Name of the routine", "List")
    eventually(lambda: len(product.act("routines_list")) == 2)


def test_a_taught_form_is_filled_from_a_file_and_its_table_is_handed_to_a_skill(product, api, display):
    product.environment["AUTOCLAWD_WEBAPPS__WAIT_SECONDS"] = "60"
    (product.folder / "items.csv").write_bytes(
        "\r\n".join(["Item;Note", *(f"{each};" for each in ITEMS)]).encode("cp1252")
    )
    user = User(product, display)
    with Site({"/": FORM}) as site, user.at_the_app():
        teach_the_form(user, display, site)
        assert "To start:" in product.run("routines", "each", "Order", "--file", "items.csv").stdout
        user.clicks(DASHBOARD, "Show the rows")
        user.waits_for(BATCH, "3 rows: 3 pending")
        assert site.heard == ["item=Tea"]
        user.finds_no_flaw()
        user.clicks(BATCH, "Run 3 rows")
        user.waits_for(BATCH, "3 rows: 3 done")
        user.clicks(BATCH, "Close")
        assert site.heard[1:] == [f"item={each}" for each in ITEMS]

        site.pages["/orders"] = listing(site.heard[:1])
        teach_the_table(user, display, product, site)
        site.pages["/orders"] = listing(site.heard)
        steps = [{"kind": "routine", "target": "List"}, {"kind": "skill", "target": "meeting-notes"}]
        workflow = product.act("workflows_save", workflow={"name": "Sum up", "steps": steps})
        api.script = [Say("Four orders.")]
        run = product.json("workflows", "run", workflow["slug"])

        assert (run["status"], run["outputs"]["step1.table"]["row_count"]) == ("done", 4)
        assert "table.csv" in json.dumps(api.requests[0]["messages"])
        handed = product.home.attachments / run["steps"][1]["started"] / "table.csv"
        assert handed.read_text("utf-8-sig").splitlines() == [
            "Item",
            "Tea",
            '"Crème, brûlée"',
            "'=SUM(A1)",
            "<b>Jam</b>",
        ]
        user.waits_for(DASHBOARD, "4 rows of Item")
        user.finds_no_flaw()
