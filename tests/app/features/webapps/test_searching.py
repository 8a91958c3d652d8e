"""Routines that look a record up by an input, in one real Chromium."""

from dataclasses import replace

SUGGESTING = """<input role="combobox" aria-label="Who" aria-activedescendant="first">
<div id="list" role="listbox"></div>
<script>const field = document.querySelector("input"), names = ["Adam Smith", "Ada Lovelace", "Grace Hopper"];
const choose = (option) => { tell(option.textContent); list.innerHTML = "" };
field.oninput = () => { list.innerHTML = names.filter((name) => name.startsWith(field.value))
  .map((name, place) => `<p role=option id=${place || "first"} onclick=choose(this)>${name}</p>`).join("") };
field.onkeydown = ({ key }) => { if (key === "Enter") choose(first) };</script>"""
# Its form hides the elements' own `matches`, as a custom element may.
ORDERS = """<form><input name="matches" hidden></form><input type="search" aria-label="Search">
<table><tr><th>Item<th>Customer<th>Actions
<tr><td><a href="/order?id=1">Kettle</a><td>Grace Hopper<td><a href="#">Cancel</a>
<tr><td><a href="/order?id=2">Urn</a><td>Ada Lovelace<td><a href="#">Cancel</a></table>"""
LIST = """<input aria-label="New" onchange="add(value)"><div id="list"></div><script>const add = (name) => {
  list.innerHTML += `<div><span>${name}</span> <button onclick="parentNode.remove()">Done</button></div>` }</script>"""


def saved_with_input(visitor):
    steps = [replace(step, input="who") if step.text else step for step in visitor.call("draft", stop=True).steps]
    return visitor.saves(log={"version": 1, "events": steps})


def test_a_suggestion_that_was_taken_with_enter_is_chosen_by_its_words(visitor, site, teach):
    teach(SUGGESTING)
    visitor.clicks("input")
    visitor.types("Grace")
    visitor.presses("Enter")
    visitor.succeeds_at(saved_with_input(visitor), inputs={"who": "Ada"})
    assert site.heard == ["Grace Hopper", "Ada Lovelace"]


def test_the_link_in_the_same_column_of_the_row_that_was_searched_for_is_followed(visitor, site, teach):
    site.pages["/order"] = "An order"
    teach(ORDERS)
    visitor.clicks("[type=search]")
    visitor.types("Grace")
    visitor.clicks("text=Kettle")
    visitor.succeeds_at(saved_with_input(visitor), inputs={"who": "Ada"})
    assert visitor.app.address == f"{site.url}/order?id=2"


def test_an_entry_that_was_alone_in_its_list_is_told_from_the_others_later(visitor, site, teach):
    teach(LIST)
    visitor.clicks("input")
    visitor.types("Tea")
    visitor.presses("Enter")
    visitor.clicks("button")
    routine = saved_with_input(visitor)
    site.pages["/"] = LIST + "<script>add('Tea'); add('Jam jars')</script>"
    visitor.succeeds_at(routine, inputs={"who": "Jam"})
    assert visitor.on_page(lambda tab: tab.page.locator("span").all_inner_texts()) == ["Tea", "Jam jars"]


def test_a_field_is_not_named_by_the_row_before_it_but_a_stored_routine_that_does_so_replays(visitor, site, teach):
    row = '<li>{}<input hidden></li><li><input id="new" onchange="tell(value)"></li>'
    teach(row.format("Kettle"))
    visitor.clicks("#new")
    visitor.types("U")
    visitor.presses("Enter")
    routine = visitor.saves()
    old = [replace(step, target=replace(step.target, name="Kettle", mark="", within=())) for step in routine.steps]
    log = {"version": 1, "events": old}
    visitor.succeeds_at(visitor.core.call("routines_add", webapp=visitor.id, name="Old", log=log))
    site.pages["/"] = row.format("Teapot")
    visitor.succeeds_at(routine)
    assert site.heard == ["U"] * 3


def test_the_browser_does_not_call_itself_headless(visitor):
    said = visitor.on_page(
        lambda tab: tab.page.evaluate("JSON.stringify([navigator.userAgent, navigator.userAgentData])")
    )
    assert "Chrome/" in said and "brand" in said and "headless" not in said.lower()
