"""Ordinary chores in two apps that were first tried only after the others passed."""

from tests.bench._real_apps.chore import AGREE, DELETED, Chore, choose, click, fill, overwrite, press, search, write
from tests.bench._real_apps.servers import FLASK_ADMIN, SQLADMIN

SIGN_INS = {SQLADMIN: fill("[name=username]", "clerk") + fill("[name=password]", "made-up password") + press("Enter")}
_ROW = "tr:has-text('{name}')"
_TICKETS = "/admin/ticket/list"
_FIND_TICKET = search("#search-input", "{search}")
_EDIT_TICKET = _FIND_TICKET + click(f"{_ROW} a[href*='/edit/']")
_SAVE_TICKET = click("[type=submit][value=Save]")
_NEW_TICKET = (
    click("a[href$='/ticket/create']")
    + fill("#title", "{title}")
    + choose("#priority", "{priority}")
    + fill("#notes", "{note}")
    + _SAVE_TICKET
)
_FLASK_SAVE = click("[type=submit][value=Save]")
_FLASK_SEARCH = search("[name=search]", "{search}")

CHORES = [
    Chore(
        SQLADMIN,
        "report",
        _TICKETS,
        _NEW_TICKET,
        {"title": "Door sticks", "priority": "normal", "note": "Since the rain"},
        {"title": "No heating upstairs", "priority": "urgent", "note": "All three rooms"},
        {"{title}": {"priority": "{priority}", "notes": "{note}"}},
    ),
    Chore(
        SQLADMIN,
        "resolve",
        _TICKETS,
        _EDIT_TICKET + click("#resolved") + _SAVE_TICKET,
        {"search": "printer", "name": "Printer jams"},
        {"search": "scanner", "name": "Scanner is slow"},
        {"{name}": {"resolved": "1"}},
    ),
    Chore(
        SQLADMIN,
        "assign",
        _TICKETS,
        _EDIT_TICKET
        + click(".select2-selection")
        + fill(".select2-search__field", "{customer}")
        + click(".select2-results__option:text-is('{meant}')")
        + _SAVE_TICKET,
        {"search": "Laptop", "name": "Laptop overheats", "customer": "Elm", "meant": "Elm Hardware"},
        {"search": "Badge", "name": "Badge expired", "customer": "Birch", "meant": "Birch Books"},
        {"{name}": {"customer": "{meant}"}},
    ),
    Chore(
        SQLADMIN,
        "delete",
        _TICKETS,
        _FIND_TICKET + click(f"{_ROW} a[data-pk]") + click("#modal-delete-button"),
        {"search": "Monitor flickers", "name": "Monitor flickers"},
        {"search": "Kettle leaks", "name": "Kettle leaks"},
        {"{name}": DELETED},
    ),
    Chore(
        SQLADMIN,
        "signed-out",
        _TICKETS,
        _NEW_TICKET,
        {"title": "Lift is noisy", "priority": "urgent", "note": "Going down"},
        {"title": "Bins are full", "priority": "normal", "note": "By the yard"},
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
