"""The first step: what is heard, what is stored, and what leaves the machine."""

from collections.abc import Sequence

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import PrivacyFacts
from autoclawd.ui.glass.labels import Label, Notice
from autoclawd.ui.glass.layout import column, frame
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.glass.wording import listed
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState

_CONSENT = (
    "Other people are heard too, and what they write may be on your screen or in your chats. Tell them, and ask first: "
    "in many places, recording someone without their consent is against the law. Pause is one click on the pill."
)


def _facts(features: Sequence[PrivacyFacts]) -> dict[str, str]:
    sources = ["System audio", "the text of the window in front", "the clipboard"]
    sources += [each.source for each in features if each.source]
    sent = ["likely tasks or questions to a cloud model", *(each.sent for each in features if each.sent), "MCP clients"]
    stored = (
        "That text, and the tasks and facts found in it, in a folder that only your user can read. It is not "
        "encrypted. By default, talk stays until you have it forgotten, screen text stays for 30 days, and sound and "
        "screenshots are not kept."
    )
    return {
        "What is heard and seen": (
            f"The microphone hears everyone near it, and speech becomes text on this machine. {listed(sources)} have "
            "a switch each. The pill shows when the microphone or the screen is being read."
        ),
        "What is stored": " ".join([stored, *(each.stored for each in features if each.stored)]),
        "What leaves this machine": (
            "When a task runs, Anthropic gets the task, the talk around it, the text then on the screen if that is "
            "read, its project's memory, and the files that the run reads. A clear task runs without a click. Models "
            f"are downloaded once. The rest goes only if you choose it: {', '.join(sent)}. There is no account and no "
            "telemetry."
        ),
    }


def _fact(title: str, text: str) -> QWidget:
    lines = Label(title, bold=True), Label(text, Tone.SECONDARY)
    return frame(column(*lines, spacing=3, margins=(16, 10, 16, 10)))


class PrivacyStep(SetupStep):
    """Tells a new user what is heard, what is stored and what leaves the machine."""

    name = "Your privacy"

    def __init__(self, state: AppState, bridge: Bridge, features: Sequence[PrivacyFacts]) -> None:
        super().__init__(state, bridge)
        consent = Notice(Tone.WAITING)
        consent.say(_CONSENT)
        self._lay_out(
            "Welcome to AutoClawd",
            "Say what needs doing, and a finished diff is waiting. It listens only once you switch it on.",
            card(*(_fact(title, text) for title, text in _facts(features).items())),
            consent,
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._mark(True)
