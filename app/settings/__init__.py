"""The core's settings, declared once. The form, the reference and the environment variables follow from these."""

from typing import TypeVar

from pydantic import Field

from autoclawd.app.settings.desktop import AppearanceSettings, HotkeySettings, ServerSettings
from autoclawd.app.settings.hearing import HearingSettings, SpeechSettings, VoiceSettings
from autoclawd.app.settings.models import AnalysisSettings, AssistantSettings, SearchSettings
from autoclawd.app.settings.offers import OfferSettings
from autoclawd.app.settings.privacy import KeepSettings, PrivacySettings
from autoclawd.app.settings.runs import BudgetSettings, RunSettings
from autoclawd.app.settings.screen import ScreenSettings
from autoclawd.app.settings.section import Section
from autoclawd.app.settings.startup import StartupSettings

S = TypeVar("S", bound=Section)


class Settings(Section):
    """The values in force: the core's sections by name, and each feature's through `of`."""

    hearing: HearingSettings = Field(default_factory=HearingSettings, title="Hearing")
    speech: SpeechSettings = Field(default_factory=SpeechSettings, title="Remote speech")
    voice: VoiceSettings = Field(default_factory=VoiceSettings, title="Voice")
    screen: ScreenSettings = Field(default_factory=ScreenSettings, title="Screen")
    privacy: PrivacySettings = Field(default_factory=PrivacySettings, title="Privacy")
    keep: KeepSettings = Field(default_factory=KeepSettings, title="How long to keep")
    hotkeys: HotkeySettings = Field(default_factory=HotkeySettings, title="Hotkeys")
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings, title="Finding tasks")
    assistant: AssistantSettings = Field(default_factory=AssistantSettings, title="Answers and chat")
    search: SearchSettings = Field(default_factory=SearchSettings, title="Search")
    offers: OfferSettings = Field(default_factory=OfferSettings, title="Offers")
    runs: RunSettings = Field(default_factory=RunSettings, title="Runs")
    budget: BudgetSettings = Field(default_factory=BudgetSettings, title="Budget")
    startup: StartupSettings = Field(default_factory=StartupSettings, title="Starting")
    appearance: AppearanceSettings = Field(default_factory=AppearanceSettings, title="Appearance")
    server: ServerSettings = Field(default_factory=ServerSettings, title="Local server")

    def of(self, kind: type[S]) -> S:
        """A feature's section, by its class."""
        return next(section for section in vars(self).values() if isinstance(section, kind))
