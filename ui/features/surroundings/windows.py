"""What this feature adds to the windows."""

from PySide6.QtWidgets import QWidget

from autoclawd.ui.contributions import SettingsSection, SettingsTopic
from autoclawd.ui.feature import FeatureWindows


class SurroundingsWindows(FeatureWindows):
    """The list of named places, in Settings."""

    def settings_sections(self) -> list[SettingsSection]:
        return [SettingsSection(name="surroundings", topic=SettingsTopic.PRIVACY, editors={"places": self._place_list})]

    def _place_list(self) -> QWidget:
        from autoclawd.ui.features.surroundings.place_list import PlaceList

        return PlaceList(self.state, self.bridge)


WINDOWS = SurroundingsWindows
