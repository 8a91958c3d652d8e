"""Ordinary chores in the four apps on which replay was developed."""

from tests.bench._real_apps.chore import AGREE, DELETED, Chore, choose, click, fill, overwrite, press, search, write
from tests.bench._real_apps.servers import DATASETTE, DJANGO, TIDDLYWIKI, TODOMVC

SIGN_INS = {DJANGO: fill("#id_username", "clerk") + fill("#id_password", "made-up password") + click("[type=submit]")}
_SHOP = "/admin/__main__"
_SAVE = click("[name=_save]")
_SUPPLIER = click("#content .addlink") + fill("#id_name", "{name}") + fill("#id_city", "{city}") + _SAVE
_CUSTOMER = fill("#id_name", "{number}") + click(".select2-selection") + write("{customer}")
_SUGGESTION = click(".select2-results__option:text-is('{meant}')")
_OPEN_INVOICE = search("#searchbar", "{search}") + click("#result_list a:text-is('{number}')")
_DELETE_INVOICE = (
    search("#searchbar", "{number}")
    + click("#result_list tr:has(a:text-is('{number}')) .action-select")
    + choose("[name=action]", "Delete selected invoices")
    + click("button[name=index]")
    + click("#content [type=submit]")
)
_FIND_CUSTOMER = search("#_search", "{search}")
_ROW = "tr:has-text('{name}')"
_ADD_TODO = search("#new-todo", "{title}")
_TODO = "#todo-list li:has-text('{title}')"
_NEW_TIDDLER = click(".tc-page-controls [aria-label='new tiddler' i]") + overwrite(
    ".tc-titlebar.tc-edit-texteditor", "{title}"
)
_TIDDLER_TEXT = click("textarea", "iframe.tc-edit-texteditor")
_CONFIRM_TIDDLER = click(".tc-tiddler-edit-frame [aria-label*='confirm' i], .tc-tiddler-edit-frame [aria-label=ok]")
_EDIT_TIDDLER = (
    fill(".tc-search input", "{search}")
    + click(".tc-search-results a:text-is('{title}')")
    + click("[data-tiddler-title='{title}'] [aria-label*='edit' i]")
)

CHORES = [
    Chore(
        DJANGO,
        "add-to-empty-list",
        f"{_SHOP}/supplier/",
        _SUPPLIER,
        {"name": "Oak Mills", "city": "Kendal"},
        {"name": "Müller & Söhne", "city": "Köln"},
        {"{name}": {"city": "{city}"}},
    ),
    Chore(
        DJANGO,
        "click-a-suggestion",
        f"{_SHOP}/invoice/add/",
        _CUSTOMER + _SUGGESTION + fill("#id_amount", "{amount}") + _SAVE,
        {"number": "A-1", "customer": "Alder", "meant": "Alder Bakery", "amount": "120"},
        {"number": "A-2", "customer": "Birch", "meant": "Birch Books", "amount": "80.5"},
        {"{number}": {"customer": "{meant}", "amount": "{amount}"}},
    ),
    Chore(
        DJANGO,
        "enter-a-suggestion",
        f"{_SHOP}/invoice/add/",
        _CUSTOMER + press("Enter") + fill("#id_amount", "{amount}") + _SAVE,
        {"number": "B-1", "customer": "Alder", "meant": "Alder Bakery", "amount": "64"},
        {"number": "B-2", "customer": "Tea", "meant": "Hazel Tea Rooms", "amount": "9"},
        {"{number}": {"customer": "{meant}", "amount": "{amount}"}},
    ),
    Chore(
        DJANGO,
        "amount-and-calendar",
        f"{_SHOP}/invoice/add/",
        _CUSTOMER
        + _SUGGESTION
        + fill("#id_amount", "{amount}")
        + click("#calendarlink0")
        + click("#calendarin0 a:text-is('15')")
        + _SAVE,
        {"number": "C-1", "customer": "Alder Bakery", "meant": "Alder Bakery", "amount": "15"},
        {"number": "C-2", "customer": "Birch Books", "meant": "Birch Books", "amount": "20"},
        {"{number}": {"customer": "{meant}", "amount": "{amount}", "day": "15"}},
    ),
    Chore(
        DJANGO,
        "mark-paid",
        f"{_SHOP}/invoice/",
        _OPEN_INVOICE + click("#id_paid") + _SAVE,
        {"search": "INV-40", "number": "INV-40"},
        {"search": "INV-10", "number": "INV-10"},
        {"{number}": {"paid": "1"}},
    ),
    Chore(
        DJANGO,
        "find-by-customer",
        f"{_SHOP}/invoice/",
        _OPEN_INVOICE + overwrite("#id_amount", "{amount}") + _SAVE,
        {"search": "Elm", "number": "INV-50", "amount": "99"},
        {"search": "Larch", "number": "INV-70", "amount": "410"},
        {"{number}": {"amount": "{amount}"}},
    ),
    Chore(
        DJANGO,
        "delete-selected",
        f"{_SHOP}/invoice/",
        _DELETE_INVOICE,
        {"number": "INV-80"},
        {"number": "INV-90"},
        {"{number}": DELETED},
    ),
    Chore(
        DJANGO,
        "delete-one-that-is-missing",
        f"{_SHOP}/invoice/",
        _DELETE_INVOICE,
        {"number": "INV-60"},
        {"number": "INV-3"},
        {"{number}": DELETED},
        must_fail=True,
    ),
    Chore(
        DJANGO,
        "rich-text",
        f"{_SHOP}/note/add/",
        fill("#id_name", "{name}") + fill("body", "{body}", "iframe") + _SAVE,
        {"name": "Minutes", "body": "Pay by Friday"},
        {"name": "Reminder", "body": "Order flour & yeast before the 3rd"},
        {"{name}": {"body": "{body}"}},
    ),
    Chore(
        DJANGO,
        "duplicate",
        f"{_SHOP}/supplier/",
        _SUPPLIER,
        {"name": "Ash Timber", "city": "Alston"},
        {"name": "Ash Timber", "city": "Bude"},
        {"{name}": {"city": "{city}"}},
        must_fail=True,
    ),
    Chore(
        DJANGO,
        "signed-out",
        f"{_SHOP}/supplier/",
        _SUPPLIER,
        {"name": "Yew Glass", "city": "Stroud"},
        {"name": "Fir Paper", "city": "Frome"},
        {"{name}": {"city": "{city}"}},
        is_signed_out=True,
    ),
    Chore(
        DATASETTE,
        "add-to-empty-table",
        "/data/expenses",
        click(".table-insert-row")
        + fill("dialog [name=name]", "{name}")
        + fill("dialog [name=amount]", "{amount}")
        + click(".row-edit-save"),
        {"name": "Stamps", "amount": "12"},
        {"name": "Train to York", "amount": "48"},
        {"{name}": {"amount": "{amount}"}},
    ),
    Chore(
        DATASETTE,
        "edit-a-row",
        "/data/customers",
        _FIND_CUSTOMER
        + click(f"{_ROW} [data-row-action=edit]")
        + overwrite("dialog [name=city]", "{city}")
        + click(".row-edit-save"),
        {"search": "Cedar", "name": "Cedar Florists", "city": "Buxton"},
        {"search": "Hazel", "name": "Hazel Tea Rooms", "city": "King's Lynn"},
        {"{name}": {"city": "{city}"}},
    ),
    Chore(
        DATASETTE,
        "delete-a-row",
        "/data/customers",
        _FIND_CUSTOMER + click(f"{_ROW} [data-row-action=delete]") + click(".row-delete-confirm"),
        {"search": "Elm Hardware", "name": "Elm Hardware"},
        {"search": "Willow Pottery", "name": "Willow Pottery"},
        {"{name}": DELETED},
    ),
    Chore(
        TODOMVC,
        "add-to-empty-list",
        "/",
        _ADD_TODO,
        {"title": "Buy milk"},
        {"title": "Post the letters"},
        {"{title}": {}},
    ),
    Chore(
        TODOMVC,
        "add-and-tick",
        "/",
        _ADD_TODO + click(f"{_TODO} .toggle"),
        {"title": "Water the plants"},
        {"title": "Water the lawn"},
        {"{title}": {"completed": "1"}},
    ),
    Chore(
        TODOMVC,
        "add-and-rename",
        "/",
        [*_ADD_TODO, ("double_clicks", f"{_TODO} label"), *press("ControlOrMeta+a"), *write("{new}"), *press("Enter")],
        {"title": "Ring the bank", "new": "Visit the bank"},
        {"title": "Book a van", "new": "Book two vans"},
        {"{new}": {}},
    ),
    Chore(
        TIDDLYWIKI,
        "write-a-note",
        "/",
        _NEW_TIDDLER + _TIDDLER_TEXT + write("{text}") + _CONFIRM_TIDDLER,
        {"title": "Monday", "text": "Ovens cleaned"},
        {"title": "Stocktake in May", "text": "Count the tins, too"},
        {"{title}": {"text": "{text}"}},
    ),
    Chore(
        TIDDLYWIKI,
        "tag-a-note",
        "/",
        _EDIT_TIDDLER + search(".tc-add-tag-name input", "{tag}") + _CONFIRM_TIDDLER,
        {"search": "Cedar", "title": "Cedar Florists", "tag": "Overdue"},
        {"search": "Rowan", "title": "Rowan Joinery", "tag": "Wholesale"},
        {"{title}": {"tags": "{tag}"}},
    ),
    Chore(
        TIDDLYWIKI,
        "delete-a-note",
        "/",
        _EDIT_TIDDLER + click(".tc-tiddler-edit-frame .tc-tiddler-controls [aria-label*='delete' i]") + AGREE,
        {"search": "Larch", "title": "Larch Dairy"},
        {"search": "Maple", "title": "Maple Printers"},
        {"{title}": DELETED},
    ),
]
