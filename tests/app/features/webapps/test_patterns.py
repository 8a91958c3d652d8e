"""What may differ between teaching and a replay, and what may not."""

import json

import pytest

from autoclawd.app.features.webapps.patterns import AddressMatch, address_pattern, fits, likeness, message_pattern
from autoclawd.app.features.webapps.submissions import Submission, values_in, verdict_in


@pytest.mark.parametrize(
    ("taught", "now", "is_alike"),
    [
        ("The note “tea” was added.", "The note “green jam” was added.", True),
        ("Added tea to the list", "Added green jam to the list", True),
        ("Order #A-1042 placed on Monday, 5 January 2026", "Order #B-7 placed on Friday, 13 March 2026", True),
        ("Saved at 9:05 a.m. today", "Saved at 11:45 p.m. yesterday", True),
        ("Enregistré le 5 janvier 2026", "Enregistré le 17 août 2027", True),
        ("1 entry was changed", "12 entries were changed", True),
        ("Your code is XKQJ, and it went to Ada", "Your code is PLMN, and it went to Grace Hopper", True),
        ("已保存3条记录", "已保存12条记录", True),
        ("The note “tea” was added.", "The note “green jam” was not added.", False),
        ("tea saved", "green jam not saved", False),
        ("3 notes imported", "No notes imported", False),
        ("Order Placed", "Order Failed", False),
        ("The status of your order is: Paid", "The status of your order is: Declined", False),
        ("Saved", "Saving", False),
        ("保存成功", "保存失败", False),
    ],
)
def test_a_message_may_differ_only_in_values_numbers_dates_and_names(taught, now, is_alike):
    assert fits(message_pattern(taught, ["tea"]), now, ["green jam"]) is is_alike


def test_a_typed_value_is_not_kept_and_may_be_a_word_of_the_message():
    pattern = message_pattern("Added note note for ada@example.com, card 4111 1111", ["note"])
    assert pattern == "Added … … for #, card #"
    assert fits(pattern, "Added note jam for bob@example.org, card 5500", ["jam"])


@pytest.mark.parametrize(
    ("taught", "now", "alike"),
    [
        ("/notes/7/edit?saved=1", "/notes/1024/edit?saved=2", AddressMatch.SAME),
        ("/notes/tea/edit", "/notes/green-jam/edit", AddressMatch.SAME),
        ("/#/notes/7", "/#/notes/8", AddressMatch.SAME),
        ("/new?added", "/new?error", AddressMatch.NEAR),
        ("/order/thanks", "/order/sorry", AddressMatch.NEAR),
        ("/notes/7/edit", "/notes/new", AddressMatch.OTHER),
        ("/#/notes/7", "/#/login", AddressMatch.OTHER),
    ],
)
def test_an_address_may_differ_in_its_ids_and_inputs(taught, now, alike):
    site = "https://shop.example"
    assert likeness(address_pattern(site + taught, ["tea"]), site + now, ["green jam"]) is alike


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b"a=1&text=%3Cp%3ECaf%26eacute%3B+%3Cb%3Enoir%3C%2Fb%3E%3C%2Fp%3E", "application/x-www-form-urlencoded"),
        (json.dumps({"note": [{"text": "Café noir"}]}).encode(), "application/json"),
        ("--x\r\nContent-Disposition: form-data\r\n\r\nCafé noir\r\n--x--".encode(), "multipart/form-data; boundary=x"),
    ],
)
def test_a_value_is_found_in_a_request_however_it_is_encoded(body, kind):
    sent = Submission(url="", values=values_in(body, kind))
    assert sent.has_value("Café noir") and not sent.may_carry("Café crème")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ({"ok": False, "message": "It is taken"}, (True, "It is taken")),
        ({"data": {"add": {"userErrors": [{"field": "name", "message": "Too long"}]}}}, (True, "Too long")),
        ({"errors": [], "error": None, "data": {"job": {"status": "failed"}}}, (False, "")),
    ],
)
def test_a_refusal_under_a_status_of_200_is_read(answer, verdict):
    assert verdict_in(answer) == verdict
