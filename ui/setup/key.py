"""The step for the Anthropic key."""

from pydantic import SecretStr
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit

from autoclawd.app.actions.settings import keys_list
from autoclawd.app.actions.setup import keys_test, setup_key
from autoclawd.app.system.clouds import Cloud
from autoclawd.app.system.keys import KeyProvider, KeySource, KeyStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.settings.field import setting_field
from autoclawd.ui.glass.controls import TextField, button
from autoclawd.ui.glass.labels import Notice
from autoclawd.ui.glass.layout import row
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.setup.step import SetupStep, card
from autoclawd.ui.state import AppState

CONSOLE = "https://console.anthropic.com/settings/keys"
_WHERE = {
    KeySource.KEYRING: "The key is kept in the system keyring.",
    KeySource.ENVIRONMENT: "{variable} gives the key. An app that starts at login may not see that variable.",
    KeySource.MEMORY: "The key is held only until AutoClawd quits. To keep it, unlock or install a keyring.",
}


def _standing(status: KeyStatus) -> str:
    if status.cloud:
        unseen = f"An app that starts at login may not see {status.cloud.switch}."
        return f"Runs go through {status.cloud}, and need no key. {unseen}"
    return _WHERE[status.source].format(variable=status.variable) if status.source else ""


class KeyStep(SetupStep):
    """Takes and tests the Anthropic key, and sets the spending caps."""

    name = "Anthropic key"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._key = TextField("Paste the key", "key-outline")
        self._standing = Notice()
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._key.returnPressed.connect(self._test)
        self._has_tested = False
        self._cloud: Cloud | None = None
        self._main = button("Test the key", self._test, "primary")
        self._lay_out(
            "Your Anthropic key",
            "Claude Code carries out the tasks, and your Anthropic account pays for them. The key is tested, which "
            "is free, and then kept in the system keyring.",
            row(self._key, self._main),
            self._standing,
            row(
                button("Make a key in the Anthropic Console", lambda: QDesktopServices.openUrl(QUrl(CONSOLE)), "link"),
                None,
            ),
            card(setting_field("budget.run_usd", state, bridge), setting_field("budget.day_usd", state, bridge)),
        )

    def refresh(self) -> None:
        def show(found: list[KeyStatus]) -> None:
            status = next(each for each in found if each.provider is KeyProvider.ANTHROPIC)
            self._cloud = status.cloud
            if not self._has_tested:
                self._standing.say(_standing(status), Tone.SECONDARY)
                self._mark(bool(status.source or status.cloud))

        self._bridge.call(keys_list).then(show).catch(self._problem.say)

    def _test(self) -> None:
        typed = self._key.text().strip()
        if self._cloud and not typed:
            return self._standing.say(f"{self._cloud} has no free test. Your first task tries it.", Tone.SECONDARY)
        if not (typed or self.is_done or self._has_tested):
            return self._standing.say("Paste a key first.", Tone.WAITING)
        self._has_tested = True
        self._standing.say("Asking Anthropic…", Tone.SECONDARY)
        testing = self._bridge.call(setup_key, key=SecretStr(typed)) if typed else self._bridge.call(keys_test)
        testing.then(lambda status: self._accepted(status, is_new=bool(typed))).catch(self._refused)

    def _accepted(self, status: KeyStatus, *, is_new: bool) -> None:
        is_overruled = is_new and status.source is KeySource.ENVIRONMENT
        where = f"It is in the keyring, but {status.variable} comes first." if is_overruled else _standing(status)
        self._key.clear()
        self._standing.say(f"Accepted. {where}", Tone.WAITING if status.source is KeySource.MEMORY else Tone.GOOD)
        self._mark(True)

    def _refused(self, why: str) -> None:
        self._standing.say(why, Tone.FAILED)
        self._key.selectAll()
        self._mark(False)
