"""A screenshot, small. A click opens its file."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPainter

from autoclawd.ui.glass.controls import PaintedButton

HEIGHT = 240


class Thumbnail(PaintedButton):
    """Shows a screenshot small, and opens its file on a click."""

    def __init__(self) -> None:
        super().__init__("Open the screenshot")
        self.setFixedHeight(HEIGHT)
        self.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._file))))
        self.present(None)

    def present(self, file: Path | None) -> None:
        self._file, self._image = file, QImage(str(file)) if file else QImage()
        self.setVisible(file is not None)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        ratio, smoothly = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        fitted = self._image.scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smoothly)
        fitted.setDevicePixelRatio(ratio)
        painter.drawImage(area.topLeft(), fitted)
