from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QTextEdit

from autoclawd.app.features.meetings.events import CallNoticed
from autoclawd.app.features.meetings.values import ItemKind
from autoclawd.ui.features.meetings.item_row import ItemRow
from autoclawd.ui.glass import wording
from tests.app.features.meetings.calls import DECISION, imported, shown
from tests.fixtures.offscreen import application, until
from tests.fixtures.user import DASHBOARD, PILL, TOAST


def test_the_offer_starts_a_meeting_that_the_pill_shows_and_takes_my_notes(screen):
    screen.publish(CallNoticed("<b>Zoom</b>"))
    screen.clicks(TOAST, "Call in <b>Zoom</b>. Take notes?")
    screen.waits_for(PILL, "Taking notes: click to stop")
    screen.waits_for(TOAST, "consent")

    screen.menu_entries()["Type a note…"].trigger()
    screen.waits_for(DASHBOARD, "The notes come when it ends")
    field = screen.find(DASHBOARD, "Type a note of your own", QLineEdit)
    field.setText("Ask about the <i>budget</i>")
    field.returnPressed.emit()
    screen.waits_for(DASHBOARD, "My notes")
    assert screen.sees(DASHBOARD, "Ask about the <i>budget</i>")

    screen.clicks(DASHBOARD, "End meeting")
    screen.waits_until_gone(PILL, "Taking notes")


def test_a_conversation_leads_to_notes_that_are_edited_copied_and_forgotten(core, screen):
    imported(core)
    screen.windows.open_page(f"Timeline/{core.call('logs').utterances[0].id}")
    screen.clicks(DASHBOARD, "Notes")
    screen.waits_for(DASHBOARD, "Open questions")
    decision = shown(core, DECISION)

    rows = [each for each in application().allWidgets() if isinstance(each, ItemRow) and each.isVisible()]
    next(each for each in rows if each._item.id == decision.id).mouseDoubleClickEvent(None)
    screen.find(DASHBOARD, "The line", QTextEdit).setPlainText("Yearly stays.")
    screen.clicks(DASHBOARD, "Save")
    until(lambda: any(isinstance(each, ItemRow) and each._item.is_edited for each in application().allWidgets()))
    screen.clicks(DASHBOARD, "Copy")
    assert "## Decisions\n\n- Yearly stays." in QGuiApplication.clipboard().text()

    screen.clicks(DASHBOARD, "Write my stand-up")
    until(lambda: "Blocked:" in screen.find(DASHBOARD, "The draft", QTextEdit).toPlainText())
    core.call("forget", all=True, yes=True)
    screen.waits_for(DASHBOARD, "No meetings yet")


def test_details_are_copied_only_while_they_are_shown(core, screen):
    core.call("meetings_add", id=imported(core), text="An aside.", kind="detail")
    screen.windows.open_page("Meetings")
    screen.waits_for(DASHBOARD, "Also said")
    screen.clicks(DASHBOARD, "Copy")
    assert not screen.sees(DASHBOARD, "An aside.") and "An aside." not in QGuiApplication.clipboard().text()

    screen.clicks(
        DASHBOARD, f"Show {wording.counted(len(core.call('meetings_show', id='last').of(ItemKind.DETAIL)), 'line')}"
    )
    screen.waits_for(DASHBOARD, "An aside.")
    screen.clicks(DASHBOARD, "Copy")
    assert "An aside." in QGuiApplication.clipboard().text()
