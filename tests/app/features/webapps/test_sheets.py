"""CSV files and workbooks as people save them."""

import io
from datetime import datetime

import pytest
from openpyxl import Workbook

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.csv_text import as_csv_file
from autoclawd.app.features.webapps.sheets.files import grids_in
from autoclawd.app.features.webapps.sheets.records import records_in

RIGHT = [{"full_name": "Zoë, Ltd", "amount": "1,50"}, {"full_name": "Ada", "amount": ""}]


def read(content, names=("full_name", "amount"), **options):
    return records_in(grids_in(content), {name: name for name in names}, **options)


def values(content, *names, **options):
    return list(read(content, *names, **options).values.values())


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'full_name,amount\n"Zoë, Ltd","1,50"\nAda,\n'.encode(),
        "Full Name;Amount\r\nZoë, Ltd;1,50\r\nAda;\r\n".encode("cp1252"),
        "Amount\tFULL-NAME\r1,50\tZoë, Ltd \r\tAda\r".encode("utf-16"),
        "sep=|\nfull name|amount\nZoë, Ltd|1,50\nAda|\n".encode("utf-8-sig"),
        "Orders, May;;\n;;\nfull name;amount;n\nZoë, Ltd;1,50;x\n\nfull name;amount;n\nAda;;\nTotal;1,50;\n".encode(),
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_rows(content):
    assert values(content) == RIGHT


def test_a_single_column_keeps_its_commas():
    assert values(b"name\nHopper, Grace\nAda\n", ["name"]) == [{"name": "Hopper, Grace"}, {"name": "Ada"}]


def test_our_own_export_is_read_back_as_it_was():
    content = as_csv_file([("full_name", "amount"), ("=1+1", "+49 30 1")])
    assert b"'=1+1,'+49" in content
    assert values(content) == [{"full_name": "=1+1", "amount": "+49 30 1"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"full name,amount\nHopper, Grace,12\n", "Line 2 has more cells"),
        (b"full name,amount\nAda,1\nExported today\n", "Line 3 has 1 of 2"),
        (b'full name,amount\nAda,1\n"Grace,2\nAlan,3\n', "Line 3 has a quotation mark"),
        (b"who,amount\nAda,1\n", "No column is called 'full_name'. The columns are: who, amount"),
        (b"full name,amount,amount\nAda,1,2\n", "2 columns are called"),
        (b"full name,amount\n", "0 rows"),
        (b"full name,amount\n" + b"a,1\n" * 10_001, "Give 1 to 10,000"),
        (b"", "empty"),
        (b"\xd0\xcf\x11\xe0\0\0", "Save it as .xlsx"),
        (b"\x89PNG\0\0\0", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (42.0, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, '#,##0.00\\ "€"', "1234.50"),
        (2.675, "0.00", "2.68"),
        (501, "00000", "00501"),
        (5011234, "00000\\-0000", "00501-1234"),
        (0.155, "0.0%", "15.5%"),
        (4915112345678, "General", "4915112345678"),
        (datetime(2026, 2, 1), "dd/mm/yyyy", "2026-02-01"),  # noqa: DTZ001
        (True, "General", "TRUE"),
    ],
)
def test_a_workbooks_cell_is_what_a_person_would_type(value, style, text):
    book = Workbook()
    book.active.append(["Amount"])
    book.active.cell(2, 1, value).number_format = style
    assert values(saved(book), ["amount"]) == [{"amount": text}]


def test_a_workbook_is_read_from_the_sheet_with_the_columns_and_without_its_hidden_rows():
    book = Workbook()
    book.active.append(["Read me"])
    orders = book.create_sheet("Orders")
    for cells in (["May"], [], ["Full name", "Amount"], ["Ada", 1], ["Filtered out", 2], ["Grace", 3], [None, 4]):
        orders.append(cells)
    orders.row_dimensions[5].hidden = True
    orders.merge_cells("A6:A7")
    records = read(saved(book))
    assert {number: each["full_name"] for number, each in records.values.items()} == {4: "Ada", 6: "Grace", 7: "Grace"}
    assert records.notes == ("Left out, as hidden in the sheet: row 5.",)

    book.copy_worksheet(orders)["B4"] = "=1+1"
    with pytest.raises(UserError, match="Several sheets"):
        read(saved(book))
    with pytest.raises(UserError, match="B4 has a formula that was never worked out"):
        read(saved(book), sheet="orders copy")
