"""The rows of Settings that install WhatsApp, pair accounts, and say where the bot is and who may do what."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.declaring import Action
from autoclawd.app.domain.recipients import number_in
from autoclawd.app.events import Event, Forgotten
from autoclawd.app.features.whatsapp.accounts.installing import NOT_INSTALLED
from autoclawd.app.features.whatsapp.actions import whatsapp as actions
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.values import (
    BAN_WARNING,
    Account,
    AccountState,
    Font,
    GroupChat,
    Person,
    Role,
    WhatsAppChat,
    WhatsAppOverview,
)
from autoclawd.app.system.bundle import IS_BUNDLED
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.dashboard.form import FormRow, line_edit, ruled
from autoclawd.ui.features.whatsapp.pairing import PairingCode
from autoclawd.ui.glass.controls import ConfirmButton, Switch, button
from autoclawd.ui.glass.labels import Chip
from autoclawd.ui.glass.layout import column, frame, refill, row, rule
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import Tone

_TONES = {AccountState.CONNECTED: Tone.GOOD, AccountState.LOGGED_OUT: Tone.FAILED, AccountState.STOPPED: Tone.FAINT}
_OPTIONS = {"reactions": "Reactions", "downloads": "Video downloads", "phishing": "Phishing warnings"}
_NUMBER_WIDTH = 160


class _Rows(QWidget):
    """What belongs to the row above, indented."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = column(spacing=0, margins=(16, 0, 0, 0))
        self.setLayout(self._rows)

    def present(self, fields: list[QWidget]) -> None:
        refill(self._rows, [each for field in fields for each in (rule(), field)])


class WhatsAppSetup(QWidget):
    """Installs the client, pairs accounts, and sets where the bot answers and who may do what."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._shown: WhatsAppOverview | None = None
        self._loads = 0

        self._install = button("Install", self._do_install, "primary")
        note = NOT_INSTALLED if IS_BUNDLED else "neonize and yt-dlp are not part of AutoClawd."
        self._installing = FormRow("WhatsApp's client", self._install, note=note)
        self._install.setHidden(IS_BUNDLED)
        self._risk = Switch("I accept the risk")
        self._risk.toggled.connect(self._show_readiness)
        self._own_number = self._number_edit("Number to pair", lambda: self._pair(self._own_number.text()))
        self._by_code = button("Get a code", lambda: self._pair(self._own_number.text()))
        self._by_qr = button("Show QR code", lambda: self._pair(None))
        pairing = frame(row(self._own_number, self._by_code, self._by_qr, None))
        self._pairing = FormRow("Pair an account", wide=pairing)

        self._chat = self._number_edit("Number of a chat to enable", self._enable_typed)
        self._groups = button("Groups…", self._list_groups)
        enabling = frame(row(self._chat, button("Enable", self._enable_typed), self._groups, None))
        self._enabling = FormRow("Enabled chats", note="Only these are read, besides your own.", wide=enabling)
        self._person = self._number_edit("Number of a person", lambda: self._choose_role.click())
        self._choose_role = button("Give a role…", self._offer_roles_for_typed)
        giving = frame(row(self._person, self._choose_role, None))
        self._roles = FormRow("Roles", note="No role reaches anything private.", wide=giving)

        self._accounts = _Rows()
        self._chats = _Rows()
        self._people = _Rows()
        self._before, self._after = QWidget(), QWidget()
        self._before.setLayout(column(self._installing, rule(), spacing=0))
        self._after.setLayout(column(rule(), self._enabling, self._chats, rule(), self._roles, self._people, spacing=0))
        warning = FormRow("I accept the risk", self._risk, note=BAN_WARNING)
        self.setLayout(column(self._before, *ruled([warning, self._pairing]), self._accounts, self._after, spacing=0))
        self._before.hide()
        self._after.hide()
        self._show_readiness()
        bridge.happened.connect(self._notice)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _notice(self, event: Event) -> None:
        if isinstance(event, WhatsAppChanged | Forgotten) and self.isVisible():
            self._load()

    def _load(self) -> None:
        """Answers may come back in another order than they were asked for."""
        self._loads = number = self._loads + 1
        pending = self._bridge.call(actions.whatsapp_status).catch(self._pairing.error.say)
        pending.then(lambda found: self._show(found) if number == self._loads else None)

    def _show(self, found: WhatsAppOverview) -> None:
        if found != self._shown:
            self._shown = found
            self._before.setVisible(not found.is_installed or self._installing.error.isVisible())
            self._after.setVisible(bool(found.chats or found.people or any(each.address for each in found.accounts)))
            self._accounts.present(list(map(self._account_field, found.accounts)))
            self._chats.present(list(map(self._chat_field, found.chats)))
            self._people.present(list(map(self._person_field, found.people)))
            self._show_readiness()

    def _show_readiness(self) -> None:
        is_installed = bool(self._shown and self._shown.is_installed)
        is_accepted = self._risk.isChecked()
        for control in (self._own_number, self._by_code, self._by_qr):
            control.setEnabled(is_installed and is_accepted)
        is_first = not (self._shown and any(each.address for each in self._shown.accounts))
        ready = "Your own first: its chat with itself speaks for you." if is_first else "Another number, for the bot."
        self._pairing.note.say(
            "Install the client first." if not is_installed else ready if is_accepted else "Accept the risk first."
        )

    def _number_edit(self, name: str, on_return: Callable[[], object]) -> QLineEdit:
        edit = line_edit(name)
        edit.setFixedWidth(_NUMBER_WIDTH)
        edit.setPlaceholderText("+1 202 555 0123")
        edit.returnPressed.connect(on_return)
        return edit

    def _watch(self, pending: Pending[Any], field: FormRow, then: Callable[[], object] = lambda: None) -> None:
        field.error.say("")
        pending.then(lambda _: then()).catch(field.error.say)

    def _do_install(self) -> None:
        def ended(problem: str) -> None:
            self._install.setEnabled(True)
            self._install.setText("Install")
            self._installing.error.say(problem)
            self._before.setVisible(bool(problem))

        self._install.setEnabled(False)
        self._install.setText("Installing…")
        self._bridge.call(actions.whatsapp_install).then(lambda _: ended("")).catch(ended)

    def _pair(self, number: str | None, account: str | None = None) -> None:
        pending = self._bridge.call(actions.whatsapp_pair, number=number, account=account, accept_risk=True)
        self._watch(pending, self._pairing, self._own_number.clear)

    def _account_field(self, account: Account) -> QWidget:
        def act(action: Action[..., Any]) -> None:
            self._watch(self._bridge.call(action, account=account.id), self._pairing)

        controls: list[QWidget] = [Chip(account.state.capitalize(), _TONES.get(account.state, Tone.WAITING))]
        if account.address and account.state in (AccountState.LOGGED_OUT, AccountState.UNPAIRED):
            controls.append(button("Pair again", partial(self._pair, None, account.id), "link"))
        elif account.address and not account.is_root:
            controls.append(ConfirmButton("Make root", "Let it speak for you?", partial(act, actions.whatsapp_root)))
        controls.append(ConfirmButton("Remove", "Really unlink?", partial(act, actions.whatsapp_remove)))
        role = "The root: its chat with itself speaks for you." if account.is_root else "For the bot only."
        code = PairingCode(account) if account.qr or account.code else None
        title = number_in(account.address) if account.address else "New account"
        return FormRow(title, *controls, note=account.problem or role, wide=code)

    def _with_account(self, anchor: QWidget, then: Callable[[str | None], object]) -> None:
        paired = [each for each in (self._shown.accounts if self._shown else ()) if each.address]

        def fill(menu: Popup) -> None:
            menu.note("Of which account?")
            for each in paired:
                menu.entry(number_in(each.address or ""), partial(then, each.id))

        if len(paired) > 1:
            Popup.drop(self, anchor, fill)
        else:
            then(None)

    def _enable(self, chat: str, account: str | None, **options: Any) -> None:
        self._watch(
            self._bridge.call(actions.whatsapp_enable, chat=chat, account=account, **options),
            self._enabling,
            self._chat.clear,
        )

    def _enable_typed(self) -> None:
        self._with_account(self._chat, partial(self._enable, self._chat.text()))

    def _list_groups(self) -> None:
        def offer(account: str | None, groups: list[GroupChat]) -> None:
            def fill(menu: Popup) -> None:
                menu.note("Let the bot read" if groups else "It is in no group")
                for group in groups:
                    menu.entry(group.name or group.id, partial(self._enable, group.id, account, name=group.name))

            Popup.drop(self, self._groups, fill)

        def ask(account: str | None) -> None:
            self._bridge.call(actions.whatsapp_groups, account=account).then(partial(offer, account)).catch(
                self._enabling.error.say
            )

        self._with_account(self._groups, ask)

    def _chat_field(self, chat: WhatsAppChat) -> QWidget:
        change = partial(self._enable, chat.id, chat.account)

        def fill(menu: Popup) -> None:
            for name, title in _OPTIONS.items():
                menu.entry(title, partial(change, **{name: not getattr(chat, name)}), getattr(chat, name))
            menu.entry("Paused", partial(change, paused=not chat.is_paused), chat.is_paused)
            menu.note("Reply font")
            for font in Font:
                menu.entry(font.capitalize(), partial(change, font=font), font is chat.font)

        def disable() -> None:
            self._watch(self._bridge.call(actions.whatsapp_disable, chat=chat.id, account=chat.account), self._enabling)

        notes = ["Paused"] if chat.is_paused else []
        notes += [title for name, title in _OPTIONS.items() if getattr(chat, name)]
        notes += [f"{chat.font.capitalize()} font"] if chat.font is not Font.PLAIN else []
        notes += [
            f"On {number_in(each.address or '')}"
            for each in (self._shown.accounts if self._shown else ())
            if each.id == chat.account and not each.is_root
        ]
        options: QWidget = button("Options…", lambda: Popup.drop(self, options, fill), "link")
        note = " · ".join(notes) or "Commands and the assistant"
        return FormRow(chat.name or number_in(chat.id), options, button("Disable", disable, "link"), note=note)

    def _offer_roles_for_typed(self) -> None:
        self._offer_roles(self._choose_role, Person(id=self._person.text()))

    def _offer_roles(self, anchor: QWidget, person: Person) -> None:
        def act(action: Action[..., Person], **arguments: object) -> None:
            self._watch(self._bridge.call(action, number=person.id, **arguments), self._roles, self._person.clear)

        def fill(menu: Popup) -> None:
            for role in Role:
                menu.entry(role.capitalize(), partial(act, actions.whatsapp_role, role=role), role is person.role)
            block = actions.whatsapp_unblock if person.is_blocked else actions.whatsapp_block
            menu.entry("Blocked", partial(act, block), person.is_blocked)

        Popup.drop(self, anchor, fill)

    def _person_field(self, person: Person) -> QWidget:
        change: QWidget = button("Change…", lambda: self._offer_roles(change, person), "link")
        note = "Blocked" if person.is_blocked else person.role.capitalize()
        return FormRow(f"{person.name} {number_in(person.id)}".strip(), change, note=note)
