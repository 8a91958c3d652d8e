"""The rows of Settings that name the current place, and list the named ones."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.features.surroundings.actions.places import places_list, places_name, places_remove
from autoclawd.app.features.surroundings.values import LONGEST_PLACE_NAME, Place
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow, line_edit
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.layout import column, refill, rule
from autoclawd.ui.glass.wording import counted
from autoclawd.ui.state import AppState


class PlaceList(QWidget):
    """Names the Wi-Fi network that the user is on, and lists the named places."""

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._edit = line_edit("Name this place")
        self._edit.setMaxLength(LONGEST_PLACE_NAME)
        self._edit.setPlaceholderText("Home")
        self._edit.returnPressed.connect(self._name)
        self._naming = FormRow("Name this place", self._edit)
        self._rows = column(spacing=0)
        self.setLayout(column(self._naming, self._rows, spacing=0))
        state.settings_changed.connect(lambda: self._load() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        is_on = self._state.setting("surroundings.place")
        self._edit.setEnabled(is_on)
        self._naming.note.say(
            "Press Enter to name the Wi-Fi network you are on." if is_on else "Switch Places on first."
        )
        self._bridge.call(places_list).then(self._show).catch(self._naming.error.say)

    def _show(self, places: list[Place]) -> None:
        refill(self._rows, [each for place in places for each in (rule(), self._field(place))])

    def _name(self) -> None:
        def named(_: Place) -> None:
            self._naming.error.say("")
            self._edit.clear()

        self._bridge.call(places_name, name=self._edit.text()).then(named).catch(self._naming.error.say)

    def _field(self, place: Place) -> FormRow:
        def remove() -> None:
            self._bridge.call(places_remove, name=place.name).catch(self._naming.error.say)

        networks = counted(place.networks, "Wi-Fi network")
        note = f"You are here. {networks}." if place.is_here else f"{networks}."
        return FormRow(place.name, button("Remove", remove, "link"), note=note)
