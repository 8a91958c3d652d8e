"""What this feature adds to the windows."""

from autoclawd.ui.contributions import SettingsSection, SettingsTopic
from autoclawd.ui.feature import FeatureWindows


class SpeakingWindows(FeatureWindows):
    """The place of its switches in Settings."""

    def settings_sections(self) -> list[SettingsSection]:
        return [SettingsSection(name="speaking", topic=SettingsTopic.HEARING)]


WINDOWS = SpeakingWindows
