"""The result of a run that made no diff: Claude's closing words, and the files that it wrote."""

from PySide6.QtWidgets import QScrollArea

from autoclawd.app.domain.comments import fenced
from autoclawd.app.domain.results import Result, ResultFile
from autoclawd.app.domain.text import escaped, inert
from autoclawd.ui.glass.layout import column, frame
from autoclawd.ui.glass.markdown import MarkdownView

FILES_SHOWN = 20


class ResultView(QScrollArea):
    """Shows the closing words and the files of a run that made no diff.

    Markdown is rendered, and any other file is shown as code.
    """

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Result")
        self._parts = [MarkdownView("Claude's result")]
        self._column = column(self._parts[0], None, spacing=16)
        inner = frame(self._column)
        self.setWidget(inner)
        inner.setAutoFillBackground(False)

    def present(self, result: Result | None) -> None:
        """Each file has a view of its own, so that an unclosed block in one cannot swallow the next."""
        texts = [result.text, *map(_as_markdown, result.files[:FILES_SHOWN])] if result else []
        if result and (rest := result.files[FILES_SHOWN:]):
            texts.append("---\n\nSaving also writes these:\n\n" + fenced("\n".join(file.path for file in rest)))
        while len(self._parts) < len(texts):
            self._parts.append(MarkdownView("A file of the result"))
            self._column.insertWidget(len(self._parts) - 1, self._parts[-1])
        for place, part in enumerate(self._parts):
            part.present(inert(texts[place]) if place < len(texts) else "")


def _as_markdown(file: ResultFile) -> str:
    if not file.text:
        body = f"{file.bytes:,} bytes"
    else:
        body = file.text if file.path.lower().endswith((".md", ".markdown")) else fenced(file.text.rstrip("\n"))
    return f"---\n\n## {escaped(file.path)}\n\n{body}"
