"""Menus, whose entries are plain text."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from autoclawd.ui.glass.labels import as_caption
from autoclawd.ui.glass.tokens import is_composited


class Popup(QMenu):
    """A menu whose entries are always plain text, whatever they hold."""

    def __init__(self, title: str = "", parent: QWidget | None = None) -> None:
        super().__init__(as_caption(title), parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, is_composited())
        self.setWindowFlag(Qt.WindowType.FramelessWindowHint)

    def entry(self, text: str, on_click: Callable[[], object], checked: bool | None = None) -> QAction:
        entry = self.addAction(as_caption(text))
        entry.setCheckable(checked is not None)
        entry.setChecked(bool(checked))
        entry.triggered.connect(lambda: on_click())
        return entry

    def note(self, text: str) -> None:
        self.entry(text, lambda: None).setEnabled(False)

    def submenu(self, title: str) -> "Popup":
        made = Popup(title, self)
        self.addMenu(made)
        return made

    @classmethod
    def drop(cls, parent: QWidget, under: QWidget | QPoint, fill: Callable[["Popup"], object]) -> None:
        """A menu for one use."""
        menu = cls(parent=parent)
        fill(menu)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(under if isinstance(under, QPoint) else under.mapToGlobal(QPoint(0, under.height() + 4)))
