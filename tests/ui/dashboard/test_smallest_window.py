"""What a user meets at 900 by 600, and in the first minutes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from autoclawd.app.assembly.features import FEATURES
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.inbox import Inbox
from autoclawd.ui.dashboard.task_card import TaskCard
from autoclawd.ui.glass.controls import Segments
from autoclawd.ui.glass.labels import elided
from autoclawd.ui.glass.tokens import font
from autoclawd.ui.state import AppState
from tests.fixtures.offscreen import until
from tests.fixtures.user import DASHBOARD


def test_a_fact_that_does_not_fit_leaves_no_stump(screen):
    metrics = QFontMetrics(font())
    width = metrics.horizontalAdvance("itsdangerous · 2 fil…")

    assert elided("itsdangerous · 2 files · just now", metrics, width) == "itsdangerous"
    assert elided("shop · 2 files", metrics, width) == "shop · 2 files"
    assert elided("Rename the whole billing module", metrics, width).endswith("…")


def test_a_conversation_s_title_has_the_width_of_its_pane(screen, core):
    core.call("say", text="The pricing page of the storefront confused everyone in the last test.")
    dashboard = screen.windows.open_page("Timeline")
    dashboard.resize(900, 600)
    forms = screen.find(DASHBOARD, "Raw").parent()
    [title] = until(
        lambda: [each for each in dashboard.findChildren(QLabel) if each.font().pixelSize() == 18 and each.isVisible()]
    )

    until(lambda: 280 < title.width() < 400)
    assert isinstance(forms, Segments) and forms.height() == forms.sizeHint().height()


def test_a_task_that_asks_when_has_a_field_for_the_answer(screen, core):
    [task] = core.call("say", text="Remind me to call the plumber when I get home.").tasks
    screen.windows.open_task(task.id)
    field = screen.find(DASHBOARD, "Correction", QLineEdit)

    QTest.keyClicks(field, "tomorrow at 3")
    QTest.keyClick(field, Qt.Key.Key_Return)
    until(lambda: core.call("tasks_show", id=task.id).due)


def test_words_to_forget_can_be_typed_at_once(screen):
    dialog = ForgetDialog(screen.windows.open_page("Timeline"), screen.bridge)
    dialog.open()

    assert dialog.focusWidget().accessibleName() == "A word or a phrase"


def test_a_card_s_head_gives_way_to_a_long_error(screen, core):
    task = core.call("todos_add", content="Water the ficus. " * 11)
    dashboard = screen.windows.open_page(f"Inbox/{task.id}")
    dashboard.resize(900, 600)
    card = dashboard.findChild(TaskCard)
    until(lambda: card._head.height() > 150)

    card._error.say("That went wrong.\n" * 24)
    until(lambda: card._head.height() < 150)
    assert card._head.geometry().bottom() < card._error.y()


def test_the_inbox_asks_for_a_project_only_once_it_knows_that_there_is_none(screen):
    inbox = Inbox(AppState(screen.bridge, FEATURES.settings_schema.model()), screen.bridge, print)
    inbox.show()
    inbox.refresh()
    heading = inbox._empty_state._heading

    assert heading.text() == "Starting…"
    until(lambda: heading.text() == "Start with a project")
