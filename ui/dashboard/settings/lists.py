"""The parts of Settings that are not settings: keys, grants, MCP servers, and what the detector has learned."""

from functools import partial

from pydantic import SecretStr
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.actions.digest import LessonCount, detector_reset, detector_show
from autoclawd.app.actions.grants import grants_add, grants_revoke, mcp_servers
from autoclawd.app.actions.settings import keys_list, keys_remove, keys_set
from autoclawd.app.domain.grants import Access, Grant, McpServer
from autoclawd.app.system.keys import KeyProvider, KeySource, KeyStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FIELD_WIDTH, FormRow, line_edit, ruled
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import ConfirmButton, button
from autoclawd.ui.glass.layout import column, frame, refill, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.state import AppState

_KEY_USES = {
    KeyProvider.ANTHROPIC: "Needed for runs, and if you choose it for answers or for finding tasks.",
    KeyProvider.GROQ: "Only if you choose it for speech, answers or finding tasks.",
    KeyProvider.OPENAI: "Only if you choose it, or a compatible address, for speech, answers or finding tasks.",
    KeyProvider.OPENROUTER: "Only if you choose it for answers or finding tasks.",
    KeyProvider.GEMINI: "Only if you choose it for answers or finding tasks.",
}


class KeyField(FormRow):
    """Takes or removes one provider's key, and says where the present one comes from."""

    def __init__(self, provider: KeyProvider, bridge: Bridge) -> None:
        self._provider, self._bridge = provider, bridge
        name, self._use = provider.label, _KEY_USES[provider]
        self._edit = line_edit(f"{name} key")
        self._edit.setEchoMode(QLineEdit.EchoMode.Password)
        self._edit.editingFinished.connect(self._store)
        self._remove = button("Remove", lambda: bridge.call(keys_remove, provider=provider).then(self.present), "link")
        self._edit.setMinimumWidth(0)
        controls = frame(row(self._edit, self._remove, spacing=4))
        controls.setFixedWidth(FIELD_WIDTH)
        super().__init__(name, controls, note=self._use)
        self._remove.hide()

    def present(self, status: KeyStatus) -> None:
        where = {
            KeySource.ENVIRONMENT: f"{status.variable} gives it.",
            KeySource.MEMORY: "Held in memory until AutoClawd quits.",
            KeySource.KEYRING: "Kept in the system keyring.",
            None: "Not set.",
        }
        use = f"Only for answers: runs on Claude go through {status.cloud}." if status.cloud else self._use
        self.note.say(f"{use} {where[status.source]}")
        self.error.say("")
        self._edit.clear()
        self._edit.setPlaceholderText("••••••••" if status.source else "Paste a key")
        self._edit.setEnabled(status.source is not KeySource.ENVIRONMENT)
        self._remove.setVisible(status.source in (KeySource.KEYRING, KeySource.MEMORY))

    def _store(self) -> None:
        if key := self._edit.text().strip():
            self._bridge.call(keys_set, provider=self._provider, key=SecretStr(key)).then(self.present).catch(
                self.error.say
            )


class KeyList(QWidget):
    """Has a row for each provider's key, and looks for the keys each time that it is shown."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._fields = {provider: KeyField(provider, bridge) for provider in KeyProvider}
        self.setLayout(column(*ruled(list(self._fields.values())), spacing=0))

    def showEvent(self, event: QShowEvent) -> None:
        self._bridge.call(keys_list).then(self._show)

    def _show(self, found: list[KeyStatus]) -> None:
        for status in found:
            self._fields[status.provider].present(status)


class GrantList(QWidget):
    """Lists what runs are always allowed, each with a way to revoke it."""

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._rows = column(spacing=0)
        self.setLayout(self._rows)
        state.projects_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        empty = FormRow(
            "Nothing yet", note="When a run asks for something outside its copy, “Always allow” lists it here."
        )
        refill(self._rows, ruled([self._field(grant) for grant in self._state.grants] or [empty]))

    def _field(self, grant: Grant) -> FormRow:
        def revoke() -> None:
            self._bridge.call(grants_revoke, id=grant.id).catch(field.error.say)

        field = FormRow(grant.target, button("Revoke", revoke, "link"), note=wording.grant(grant))
        return field


class ServerList(QWidget):
    """Lists the user's own MCP servers, and allows them for a project."""

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._rows = column(spacing=0)
        self.setLayout(self._rows)
        state.projects_changed.connect(lambda: self._load() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self._bridge.call(mcp_servers).then(self._show)

    def _show(self, servers: list[McpServer]) -> None:
        empty = FormRow("None found", note="Those that you add to Claude Code or Claude Desktop are listed here.")
        refill(self._rows, ruled([self._field(server) for server in servers] or [empty]))

    def _field(self, server: McpServer) -> FormRow:
        granted = {grant.project: grant for grant in server.grants}

        def toggle(project: str | None) -> None:
            if project in granted:
                self._bridge.call(grants_revoke, id=granted[project].id).catch(field.error.say)
            else:
                self._bridge.call(grants_add, access=Access.MCP, target=server.name, project=project).catch(
                    field.error.say
                )

        def fill(menu: Popup) -> None:
            menu.note("It runs with no sandbox, for")
            everywhere = (*(project.name for project in self._state.projects), None)
            for name in (server.project,) if server.project else everywhere:
                menu.entry(name or "Tasks with no project", partial(toggle, name), name in granted)

        choose: QWidget = button("Allow for…", lambda: Popup.drop(self, choose, fill), "link")
        users = ", ".join(name or "tasks with no project" for name in granted)
        state = f"Allowed for {users}." if users else "Runs have to ask."
        scope = f", for {server.project} only" if server.project else ""
        field = FormRow(server.name, choose, note=f"{server.starts}, from {server.source}{scope}. {state}")
        return field


class LessonsField(FormRow):
    """Says how much the detector has learned from the user, and resets that."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._reset = ConfirmButton("Reset", "Really forget?", partial(self._load, resets=True))
        super().__init__("What it has learned", self._reset)

    def showEvent(self, event: QShowEvent) -> None:
        self._load(resets=False)

    def _load(self, *, resets: bool) -> None:
        self._bridge.call(detector_reset if resets else detector_show).then(self._show).catch(self.error.say)

    def _show(self, learned: LessonCount) -> None:
        has_learned = bool(learned.tasks or learned.not_tasks)
        so_far = f"{learned.tasks:,} accepted, {learned.not_tasks:,} dismissed." if has_learned else "Nothing yet."
        self.note.say(f"{so_far} Accepting, dismissing and “Make this a task” teach it, on this machine.")
        self._reset.setEnabled(has_learned)
