"""Dresses the whole application in the tokens, and follows the setting and the system."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from autoclawd.app.settings.desktop import Theme
from autoclawd.ui.glass.tokens import BUTTON_RADIUS, CARD_RADIUS, ThemeTokens, Tone, colour, font, is_composited, tokens
from autoclawd.ui.state import AppState

_PALETTE = {
    QPalette.ColorRole.Window: "ground",
    QPalette.ColorRole.Base: "ground",
    QPalette.ColorRole.AlternateBase: "card",
    QPalette.ColorRole.Button: "raised",
    QPalette.ColorRole.WindowText: "primary",
    QPalette.ColorRole.Text: "primary",
    QPalette.ColorRole.ButtonText: "primary",
    QPalette.ColorRole.PlaceholderText: "faint",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.HighlightedText: "on_accent",
}


def follow_theme(application: QApplication, state: AppState, *, has_compositor: bool) -> None:
    state.settings_changed.connect(wear_theme(application, lambda: state.setting("appearance.theme"), has_compositor))


def wear_theme(application: QApplication, chosen: Callable[[], Theme], has_compositor: bool) -> Callable[[], None]:
    """Gives what to call when the choice has changed."""

    def dress() -> None:
        theme = chosen()
        system_is_dark = application.styleHints().colorScheme() is not Qt.ColorScheme.Light
        is_dark = system_is_dark if theme is Theme.SYSTEM else theme is Theme.DARK
        if application.property("is_dark") == is_dark:
            return
        application.setProperty("is_dark", is_dark)
        palette = QPalette(colour("raised"), colour("ground"))
        for role, token in _PALETTE.items():
            palette.setColor(role, colour(token))
        application.setPalette(palette)
        application.setStyleSheet(_style_sheet(tokens()))

    application.setProperty("is_composited", has_compositor)
    application.setStyle("Fusion")
    application.setFont(font())
    dress()
    application.styleHints().colorSchemeChanged.connect(dress)
    return dress


def _rgba(token: str, opacity: float) -> str:
    return colour(token, opacity).name(colour(token).NameFormat.HexArgb)


def _style_sheet(t: ThemeTokens) -> str:
    tones = "".join(f'QLabel[tone="{tone}"] {{ color: {getattr(t, tone)}; }}' for tone in Tone)
    return f"""
    {tones}
    QFrame[look="sidebar"] {{ background: {t.sidebar}; }}
    QFrame[look="card"] {{ background: {t.card}; border: 1px solid {t.line}; border-radius: {CARD_RADIUS}px; }}
    QFrame[look="inset"] {{ background: {_rgba("primary", 0.06)}; border-radius: {CARD_RADIUS}px; }}
    QFrame[look="rule"] {{ background: {t.line}; }}
    QFrame[look="accent"] {{ background: {t.accent}; }}
    QLabel[look="notice"] {{ border-radius: 8px; padding: 8px 10px; background: {_rgba("primary", 0.05)}; }}
    QLabel[look="notice"][tone="waiting"] {{ background: {_rgba("waiting", 0.1)}; }}
    QLabel[look="notice"][tone="failed"] {{ background: {_rgba("failed", 0.1)}; }}

    QPushButton {{
        background: {_rgba("primary", 0.09)}; color: {t.primary}; border: 1px solid transparent;
        border-radius: {BUTTON_RADIUS}px; padding: 7px 13px; font-weight: 600; outline: none;
    }}
    QPushButton:hover {{ background: {_rgba("primary", 0.15)}; }}
    QPushButton:focus {{ border-color: {t.faint}; }}
    QPushButton[compact="true"] {{ padding: 5px 11px; }}
    QPushButton[look="primary"] {{ background: {t.accent}; color: {t.on_accent}; }}
    QPushButton[look="primary"]:hover {{ background: {colour("accent").lighter(108).name()}; }}
    QPushButton[look="primary"]:focus {{ border-color: {t.primary}; }}
    QPushButton[look="recording"] {{ background: {t.failed}; color: {t.on_accent}; }}
    QPushButton[look="link"] {{ background: transparent; color: {t.accent}; padding: 4px 6px; }}
    QPushButton[look="quiet"] {{
        background: transparent; color: {t.secondary}; padding: 4px 6px; font-weight: 400; font-size: 12px;
    }}
    QPushButton[look="quiet"]:hover {{ color: {t.primary}; }}
    QPushButton[look="quiet"]:checked {{ background: {t.raised}; color: {t.primary}; }}
    QPushButton[look="segment"] {{ background: none; color: {t.secondary}; font-weight: 400; padding: 5px 11px; }}
    QPushButton[look="segment"]:checked {{ background: {t.raised}; color: {t.primary}; }}
    QFrame[look="segments"] {{ background: {t.ground}; border: 1px solid {t.line}; border-radius: 10px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QFileDialog QListView, QFileDialog QTreeView {{ background: {t.well}; border: none; border-radius: 8px; }}
    QPushButton:disabled {{ color: {t.faint}; }}
    QPushButton[look="primary"]:disabled {{ background: {t.raised}; }}

    QLineEdit, QComboBox, QTextEdit[look="field"] {{
        background: {t.ground}; color: {t.primary}; border: 1px solid {t.raised};
        border-radius: {BUTTON_RADIUS}px; padding: 7px 9px; placeholder-text-color: {t.faint};
    }}
    QLineEdit:focus, QComboBox:focus, QTextEdit[look="field"]:focus {{ border-color: {t.accent}; }}
    QLineEdit:disabled, QComboBox:disabled {{ color: {t.faint}; }}
    QLineEdit[look="bare"] {{ background: transparent; border-color: transparent; padding: 3px 4px; }}
    QLineEdit[look="bare"]:hover {{ border-color: {t.raised}; }}
    QComboBox {{ padding-right: 24px; combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; }}
    QComboBox QAbstractItemView {{ background: {t.card}; border: 1px solid {t.raised}; outline: none; }}
    QComboBox QAbstractItemView::item {{ padding: 6px; color: {t.primary}; }}
    QComboBox QAbstractItemView::item:selected {{ background: {t.raised}; }}

    QProgressBar {{ background: {t.raised}; border: none; border-radius: 2px; max-height: 4px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 2px; }}
    QSlider::groove {{ height: 4px; border-radius: 2px; background: {_rgba("primary", 0.16)}; }}
    QSlider::sub-page {{ border-radius: 2px; background: {t.accent}; }}
    QSlider::handle {{ width: 16px; margin: -6px 0; border-radius: 8px; background: {t.accent}; }}
    QSlider::handle:focus {{ background: {t.primary}; }}

    QScrollArea, QListView[look="bare"], QTableView {{ background: transparent; border: none; outline: none; }}
    QPlainTextEdit, QTextEdit {{ background: {t.well}; border: none; border-radius: 10px; padding: 8px; }}
    QTextEdit[look="bare"] {{ background: transparent; padding: 0; }}
    QTextEdit[look="field"] {{ padding: 3px 6px; }}
    QTableView[look="bare"] {{ selection-background-color: transparent; }}
    QTableView[look="ruled"]::item {{ border-bottom: 1px solid {t.line}; padding: 0 8px; }}
    QTableView[look="ruled"]::item:selected {{ background: {t.raised}; color: {t.primary}; }}
    QHeaderView, QHeaderView::section {{ background: transparent; border: none; color: {t.faint}; }}
    QHeaderView::section {{ padding: 8px 11px; border-bottom: 1px solid {t.line}; font-size: 11px; font-weight: 600; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {t.line}; top: -1px; padding-top: 16px; }}
    QTabBar {{ outline: none; }}
    QTabBar::tab {{
        background: transparent; color: {t.faint}; padding: 8px 0; margin-right: 20px;
        border-bottom: 2px solid transparent; font-weight: 600;
    }}
    QTabBar::tab:selected {{ color: {t.primary}; border-color: {t.accent}; }}
    QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
    QScrollBar::handle {{ background: {_rgba("primary", 0.16)}; border-radius: 3px; margin: 2px; min-height: 32px; }}
    QScrollBar::handle:disabled {{ background: transparent; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}

    QMenu {{ background: {t.card}; color: {t.primary}; border: 1px solid {t.raised}; padding: 5px; }}
    QMenu {{ border-radius: {10 if is_composited() else 0}px; }}
    QMenu::item {{ padding: 6px 28px 6px 10px; border-radius: 6px; }}
    QMenu::item:selected {{ background: {t.raised}; }}
    QMenu::item:disabled {{ color: {t.faint}; }}
    QMenu::indicator {{ width: 8px; height: 8px; border-radius: 4px; margin-left: 8px; }}
    QMenu::indicator:checked {{ background: {t.accent}; }}
    QMenu::separator {{ height: 1px; background: {t.line}; margin: 5px 6px; }}
    QToolTip {{ background: {t.card}; color: {t.primary}; border: 1px solid {t.raised}; padding: 4px; }}
    """
