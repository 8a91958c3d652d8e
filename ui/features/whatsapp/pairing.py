"""A WhatsApp account's QR code or pairing code, with what to do on the phone."""

import io

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from autoclawd.app.features.whatsapp.values import Account
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import row
from autoclawd.ui.glass.tokens import TITLE, Tone

_STEPS = "On the phone, open WhatsApp, then Linked devices, then Link a device."
MODULE_PIXELS = 4


class PairingCode(QWidget):
    """Shows the QR code or the pairing code that links a phone, with what to do there."""

    def __init__(self, account: Account) -> None:
        super().__init__()
        code = self._drawn(account.qr) if account.qr else Label(account.code or "", size=TITLE)
        code.setWordWrap(False)
        code.setFixedSize(code.sizeHint())
        last = "Point it at this code." if account.qr else "Choose Link with phone number, and enter this code."
        steps = Label(f"{_STEPS} {last}", Tone.SECONDARY)
        self.setLayout(row(code, steps, spacing=20, margins=(0, 6, 0, 6), grow=steps))

    def _drawn(self, text: str) -> QLabel:
        """Black on white in either theme, as scanners expect."""
        import segno

        ratio = round(self.devicePixelRatioF())
        file = io.BytesIO()
        segno.make_qr(text, error="l").save(file, kind="png", scale=MODULE_PIXELS * ratio)
        picture, label = QPixmap(), QLabel()
        picture.loadFromData(file.getvalue())
        picture.setDevicePixelRatio(ratio)
        label.setPixmap(picture)
        label.setAccessibleName("QR code for pairing")
        return label
