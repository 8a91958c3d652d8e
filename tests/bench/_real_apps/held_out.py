"""Ordinary chores in two apps that were not tried until replay had been finished."""

from tests.bench._real_apps.chore import AGREE, DELETED, Chore, choose, click, fill, overwrite, search, write
from tests.bench._real_apps.servers import FLASK_ADMIN, ROUNDUP

SIGN_INS = {
    ROUNDUP: fill("[name=__login_name]", "demo") + fill("[name=__login_password]", "demo") + click("[value=Login]")
}
_ROW = "tr:has-text('{name}')"
_OPEN_ISSUE = search("#search-text", "{search}") + click("table.list a:text-is('{title}')")
_SUBMIT_ISSUE = click("[name=submit_button]")
_NEW_ISSUE = (
    click("a:text-is('Create New')")
    + fill("[name=title]", "{title}")
    + choose("select[name=priority]", "{priority}")
    + fill("textarea", "{note}")
    + _SUBMIT_ISSUE
)
_FLASK_SAVE = click("[type=submit][value=Save]")
_FLASK_SEARCH = search("[name=search]", "{search}")

CHORES = [
    Chore(
        ROUNDUP,
        "report",
        "/demo/",
        _NEW_ISSUE,
        {"title": "Door sticks", "priority": "bug", "note": "Since the rain"},
        {"title": "No heating upstairs", "priority": "urgent", "note": "All three rooms"},
        {"{title}": {"priority": "{priority}", "notes": "{note}"}},
    ),
    Chore(
        ROUNDUP,
        "resolve",
        "/demo/",
        _OPEN_ISSUE + choose("select[name=status]", "resolved") + _SUBMIT_ISSUE,
        {"search": "printer", "title": "Printer jams"},
        {"search": "scanner", "title": "Scanner is slow"},
        {"{title}": {"resolved": "1"}},
    ),
    Chore(
        ROUNDUP,
        "comment-by-number",
        "/demo/",
        search("[name='@number']", "{number}") + fill("textarea", "{note}") + _SUBMIT_ISSUE,
        {"number": "3", "title": "Laptop overheats", "note": "Fan ordered"},
        {"number": "4", "title": "Badge expired", "note": "Ask at the front desk"},
        {"{title}": {"notes": "{note}"}},
    ),
    Chore(
        ROUNDUP,
        "assign",
        "/demo/",
        _OPEN_ISSUE + choose("select[name=assignedto]", "{who}") + _SUBMIT_ISSUE,
        {"search": "Monitor flickers", "title": "Monitor flickers", "who": "demo"},
        {"search": "Kettle leaks", "title": "Kettle leaks", "who": "admin"},
        {"{title}": {"assignee": "{who}"}},
    ),
    Chore(
        ROUNDUP,
        "signed-out",
        "/demo/",
        _NEW_ISSUE,
        {"title": "Lift is noisy", "priority": "wish", "note": "Going down"},
        {"title": "Bins are full", "priority": "bug", "note": "By the yard"},
        {"{title}": {"priority": "{priority}", "notes": "{note}"}},
        is_signed_out=True,
    ),
    Chore(
        FLASK_ADMIN,
        "add",
        "/admin/customer/",
        click("a:text-is('Create')") + fill("#name", "{name}") + fill("#city", "{city}") + _FLASK_SAVE,
        {"name": "Pine Garage", "city": "Diss"},
        {"name": "O'Neill's Café", "city": "Cork"},
        {"{name}": {"city": "{city}"}},
    ),
    Chore(
        FLASK_ADMIN,
        "click-a-suggestion",
        "/admin/delivery/",
        click("a:text-is('Create')")
        + fill("#name", "{name}")
        + fill("#crates", "{crates}")
        + click(".select2-choice")
        + write("{customer}")
        + click(".select2-result-label:has-text('{meant}')")
        + _FLASK_SAVE,
        {"name": "Flour", "crates": "4", "customer": "Alder", "meant": "Alder Bakery"},
        {"name": "Clay", "crates": "11", "customer": "Willow", "meant": "Willow Pottery"},
        {"{name}": {"crates": "{crates}", "customer": "{meant}"}},
    ),
    Chore(
        FLASK_ADMIN,
        "edit-a-row",
        "/admin/customer/",
        _FLASK_SEARCH + click(f"{_ROW} a[title='Edit Record']") + overwrite("#city", "{city}") + _FLASK_SAVE,
        {"search": "Cedar", "name": "Cedar Florists", "city": "Buxton"},
        {"search": "Birch", "name": "Birch Books", "city": "Whitby"},
        {"{name}": {"city": "{city}"}},
    ),
    Chore(
        FLASK_ADMIN,
        "delete-a-row",
        "/admin/customer/",
        _FLASK_SEARCH + click(f"{_ROW} button") + AGREE,
        {"search": "Elm", "name": "Elm Hardware"},
        {"search": "Rowan", "name": "Rowan Joinery"},
        {"{name}": DELETED},
    ),
]
