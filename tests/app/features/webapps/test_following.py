"""Targets that follow an input, decided without a browser."""

from dataclasses import replace

import pytest

from autoclawd.app.features.webapps.dependence import as_taught
from autoclawd.app.features.webapps.following import FollowedRecords, has_namesakes
from autoclawd.app.features.webapps.inputs import filled
from autoclawd.app.features.webapps.matching import TargetLost, target_for, the_one
from autoclawd.app.features.webapps.values.elements import Element
from autoclawd.app.features.webapps.values.expectations import Expectation, ExpectedRequest
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction, StepTarget

SEARCH = StepTarget(role="searchbox", name="Search")
AMOUNT = StepTarget(role="spinbutton", name="Amount")
ENTER = RoutineStep(type=StepAction.KEY, key="Enter")


def element(role, name, *row, **more):
    return Element(site="s", role=role, name=name, row=row, row_key=hash(row), **more)


def options(*names):
    return [element("option", name) for name in names]


def buttons(*rows):
    return [element("button", name, *row) for row in rows for name in ("Edit", "Delete")]


def lesson(typed, clicked, field=SEARCH, between=(), others=(), **click):
    page = [clicked, *others]
    target = replace(target_for(clicked, page), has_namesakes=has_namesakes(clicked, page, [typed]))
    typing = RoutineStep(type=StepAction.TYPE, text=typed, input="it", target=field)
    return typing, *between, RoutineStep(type=StepAction.CLICK, target=target, **click)


def chosen(steps, value, page):
    try:
        found = the_one(filled(steps, {"it": value})[-1].target, page)
    except TargetLost:
        return None
    return " | ".join((found.name, *found.row))


@pytest.mark.parametrize(
    ("typed", "value", "offered", "meant"),
    [
        ("Grace", "Ada", ("Adam Smith", "Ada Lovelace"), "Ada Lovelace"),
        ("Grace", "Ada", ("Ada Hopper", "Ada Lovelace"), None),
        ("Grace", "ada lovelace", ("Ada Lovelace-King", "Ada Lovelace"), "Ada Lovelace"),
        ("Grace", "Ada", ("Adam Smith",), None),
        ("Grace", "Ada", ("Grace Hopper",), None),
        ("Grace", "Ada", ("Create “Ada”", "No results for Ada"), None),
        ("Grace", "", ("Ada Lovelace",), None),
        ("Grace", "Grace", ("Grace Kelly",), None),
        ("Gra", "Love", ("Ada Lovelace", "Dan Glover"), "Ada Lovelace"),
        ("Hopper", "Lovelace", ("Ada Lovelace", "Grace Lovelace"), None),
        ("Grace", r"A(\1", (r"A(\1 Ltd",), r"A(\1 Ltd"),
    ],
)
def test_a_suggestion_is_the_one_that_mentions_the_new_value_as_closely(typed, value, offered, meant):
    assert chosen(lesson(typed, element("option", "Grace Hopper")), value, options(*offered)) == meant


def test_a_row_that_was_searched_for_may_have_any_other_cells():
    steps = lesson("INV-1", element("button", "Delete", "INV-1", "Grace", "Paid"), between=[ENTER])
    assert chosen(steps, "INV-2", buttons(("INV-20", "Bo"), ("INV-2", "Ada", "Due"))) == "Delete | INV-2 | Ada | Due"
    assert chosen(steps, "INV-2", buttons(("INV-1", "Grace", "Paid"), ("INV-2-B", "Bo"), ("INV-20", "Bo"))) is None
    assert chosen(steps, "INV-1", buttons(("INV-1", "Grace", "Due"))) == "Delete | INV-1 | Grace | Due"
    assert str(filled(steps, {"it": "INV-2"})[-1]) == "Click the button “Delete” for “INV-2”"


def test_a_name_that_repeats_a_cell_keeps_only_its_own_words():
    steps = lesson("Grace", element("button", "Edit INV-1", "INV-1", "Grace Hopper"), between=[ENTER])
    delete, edit = (element("button", f"{verb} AB-7", "AB-7", "Ada Lovelace") for verb in ("Delete", "Edit"))
    assert chosen(steps, "Ada", [delete, edit]) == "Edit AB-7 | AB-7 | Ada Lovelace"
    assert chosen(steps, "Ada", [delete]) is None
    assert chosen(lesson("Grace", element("button", "Edit Grace")), "Ada", [element("button", "Delete Ada")]) is None


def test_a_link_is_known_by_its_column_unless_it_changes_something():
    link = element("link", "Kettle", "Grace", column="Item")
    page = [element("link", "Urn", "Ada", column="Item"), element("link", "Leeds", "Ada", column="City")]
    assert chosen(lesson("Grace", link), "Ada", page) == "Urn | Ada"
    posting = Expectation(number=2, requests=(ExpectedRequest(method="POST", address="s/approve"),))
    assert chosen(lesson("Grace", link, expects=posting), "Ada", page) is None


def test_the_links_of_one_row_are_not_taken_for_rows_of_their_own():
    def links(*row):
        return [element("link", name, *row) for name in ("View", "Edit")]

    view, edit = links("1", "Printer jams")
    assert chosen(lesson("printer", edit, others=[view]), "lamp", links("2", "Lamp hums")) == "Edit | 2 | Lamp hums"


def test_neither_another_column_nor_another_verb_stands_for_the_taught_one():
    steps = lesson("Elm", element("button", "Edit", "Elm Tools", "Hull"))
    assert chosen(steps, "York", buttons(("Birch Books", "York"), ("York Tea", "Ely"))) == "Edit | York Tea | Ely"
    steps = lesson("Grace", element("link", "Edit Grace"))
    assert chosen(steps, "Ada", [element("link", "Delete Ada"), element("link", "Edit Ada")]) == "Edit Ada"
    assert chosen(steps, "Ada", [element("link", "Delete Ada")]) is None


def test_the_other_cells_count_where_they_made_the_choice_in_teaching():
    steps = lesson("Grace", element("button", "Delete", "Grace", "Draft"), others=buttons(("Grace", "Sent")))
    assert chosen(steps, "Ada", buttons(("Ada", "Sent"), ("Ada", "Draft"))) == "Delete | Ada | Draft"
    assert chosen(steps, "Ada", buttons(("Ada", "Sent"))) is None


@pytest.mark.parametrize("between", [(), (ENTER,)])
@pytest.mark.parametrize(
    "day",
    [
        lambda number: element("link", number, *({"14", "15", "16"} - {number})),
        lambda number: element("button", number),
        lambda number: element("option", f"Choose Tuesday, December {number}, 2026"),
        lambda number: element("button", f"2026-12-{number}"),
    ],
)
def test_an_amount_does_not_move_the_day_of_a_calendar(day, between):
    days = [day("14"), day("15"), day("16")]
    for taught in days:
        [*_, click] = filled(lesson("15", taught, AMOUNT, between), {"it": "16"})
        assert the_one(click.target, days) is taught


def test_a_stored_number_is_one_more_cell_and_does_not_lead_to_another_row():
    steps = lesson("15", element("button", "Edit", "Teapot", "15"), AMOUNT, [ENTER])
    assert chosen(steps, "20", buttons(("Urn", "20"), ("Teapot", "20"))) == "Edit | Teapot | 20"
    assert chosen(steps, "20", buttons(("Urn", "20"))) is None


def test_a_forms_own_button_is_not_renamed_by_a_word_that_was_typed_in_it():
    title, tab = StepTarget(role="textbox", name="Title"), RoutineStep(type=StepAction.KEY, key="Tab")
    steps = lesson("Invoice", element("button", "Save invoice"), title, [tab])
    assert (
        chosen(steps, "Draft", [element("button", "Save draft"), element("button", "Save invoice")]) == "Save invoice"
    )


def test_a_question_speaks_of_the_chosen_record_but_a_check_keeps_its_status():
    steps = lesson("Grace", element("button", "Delete", "Grace Hopper", "Paid"))
    question = RoutineStep(type=StepAction.ACCEPT, text="Delete Grace Hopper (Paid)?")
    *_, click, question = filled((*steps, question), {"it": "Ada"})
    records = FollowedRecords()
    records.note(click.target, element("button", "Delete", "Ada Lovelace", "Due"))
    assert records.reworded(question.text) == "Delete Ada Lovelace (Due)?"
    assert records.renamed(question.text) == "Delete Ada Lovelace (Paid)?"


def test_a_target_that_is_pointed_at_is_stored_with_the_taught_value():
    row = StepTarget(role="button", name="Delete", within=("Invoice for Bob", "Bobby"))
    steps = lesson("Ada", element("button", "Remove"))
    assert as_taught(row, steps, {"it": "Bob"}).within == ("Invoice for Ada", "Bobby")
    day = StepTarget(role="link", name="20", within=("19", "21"))
    assert as_taught(day, lesson("15", element("link", "3"), AMOUNT), {"it": "20"}) == day
