"""A model's Markdown. It loads nothing and runs nothing: HTML stays text, and a picture is only a link."""

import functools
import math
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QResizeEvent
from PySide6.QtWidgets import QTextBrowser

from autoclawd.ui.glass.labels import set_tip
from autoclawd.ui.glass.tokens import HEADING, SMALL, monospace, tokens


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


@functools.cache
def _parser() -> MarkdownIt:
    parser = _Parser("js-default", {"breaks": True})
    parser.add_render_rule("image", _as_link)
    # Qt takes no size for a heading from a style sheet.
    parser.add_render_rule("heading_open", lambda *_: '<p class="heading">')
    parser.add_render_rule("heading_close", lambda *_: "</p>")
    return parser


def _as_link(_: object, parts: Sequence[Token], place: int, *__: object) -> str:
    image = parts[place]
    return f'<a href="{escape(str(image.attrs["src"]))}">{escape(image.content or "picture")}</a>'


def as_html(markdown: str) -> str:
    # Qt gives a block no padding, but a table's cell can have some.
    opening = '<table class="code" width="100%" cellpadding="10"><tr><td class="code"><pre>'
    html: str = _parser().render(markdown)
    return (
        html.replace("<pre>", opening).replace("\n</code></pre>", "</code></pre>").replace("</pre>", "</pre></table>")
    )


def _style_sheet() -> str:
    t = tokens()
    return f"""
    p, ul, ol, table {{ margin-top: 0; margin-bottom: 8px; }}
    p, li {{ line-height: 120%; }}
    p.heading {{ font-size: {HEADING}px; font-weight: 600; margin-top: 8px; margin-bottom: 6px; }}
    a {{ color: {t.accent}; }}
    blockquote {{ color: {t.secondary}; margin-left: 12px; }}
    hr {{ background-color: {t.raised}; }}
    pre {{ white-space: pre-wrap; margin: 0; }}
    code {{ font-family: "{monospace().family()}"; font-size: {SMALL}px; }}
    table {{ border-collapse: collapse; }}
    th, td {{ border-bottom: 1px solid {t.raised}; padding: 5px 14px 5px 0; text-align: left; }}
    td.code {{ background: {t.well}; border: 1px solid {t.line}; padding: 10px; }}
    """


class MarkdownView(QTextBrowser):
    """Shows a model's Markdown without loading or running anything.

    As tall as its text. A link shows its address when pointed at, and opens only on a click.
    """

    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._markdown = ""
        self.setAccessibleName(name)
        self.setStyleSheet("QTextBrowser { background: transparent; padding: 0; border-radius: 0; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(20)
        self.anchorClicked.connect(QDesktopServices.openUrl)
        self.highlighted.connect(lambda url: set_tip(self, url.toString()))
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        self.hide()

    def present(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown = markdown
            self._render()
            self.setVisible(bool(markdown.strip()))

    def loadResource(self, kind: int, name: QUrl | str) -> str:
        return ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._markdown:
            self._render()

    def _render(self) -> None:
        self.document().setDefaultStyleSheet(_style_sheet())
        self.setHtml(as_html(self._markdown))
        self._fit()

    def _fit(self) -> None:
        bar = self.horizontalScrollBar()
        height = math.ceil(self.document().size().height()) + (bar.height() if bar.maximum() else 0)
        if height != self.maximumHeight():
            self.setFixedHeight(height)
            self.resized.emit()
