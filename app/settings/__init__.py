"""Every setting, declared once. The form, the reference and the environment variables follow from these."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field
from pydantic.fields import FieldInfo

from autoclawd.app.features.assistant.settings import ChatSettings
from autoclawd.app.features.learning.settings import LearningSettings
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.settings.desktop import AppearanceSettings, HotkeySettings, ServerSettings
from autoclawd.app.settings.hearing import HearingSettings, SpeechSettings, VoiceSettings
from autoclawd.app.settings.models import AnalysisSettings, AssistantSettings, SearchSettings
from autoclawd.app.settings.offers import OfferSettings
from autoclawd.app.settings.privacy import KeepSettings, PrivacySettings, SurroundingsSettings
from autoclawd.app.settings.runs import BudgetSettings, RunSettings
from autoclawd.app.settings.screen import ScreenSettings
from autoclawd.app.settings.section import Section
from autoclawd.app.settings.startup import StartupSettings

ENVIRONMENT_PREFIX = "AUTOCLAWD_"


class Settings(Section):
    hearing: HearingSettings = Field(default_factory=HearingSettings, title="Hearing")
    speech: SpeechSettings = Field(default_factory=SpeechSettings, title="Remote speech")
    voice: VoiceSettings = Field(default_factory=VoiceSettings, title="Speaking to it")
    screen: ScreenSettings = Field(default_factory=ScreenSettings, title="Screen")
    privacy: PrivacySettings = Field(default_factory=PrivacySettings, title="Privacy")
    surroundings: SurroundingsSettings = Field(default_factory=SurroundingsSettings, title="Surroundings")
    learning: LearningSettings = Field(default_factory=LearningSettings, title="Learning")
    keep: KeepSettings = Field(default_factory=KeepSettings, title="How long to keep")
    hotkeys: HotkeySettings = Field(default_factory=HotkeySettings, title="Hotkeys")
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings, title="Finding tasks")
    assistant: AssistantSettings = Field(default_factory=AssistantSettings, title="Answers and chat")
    chat: ChatSettings = Field(default_factory=ChatSettings, title="Dot")
    search: SearchSettings = Field(default_factory=SearchSettings, title="Search")
    offers: OfferSettings = Field(default_factory=OfferSettings, title="Offers")
    runs: RunSettings = Field(default_factory=RunSettings, title="Runs")
    webapps: WebAppSettings = Field(default_factory=WebAppSettings, title="Web apps")
    budget: BudgetSettings = Field(default_factory=BudgetSettings, title="Budget")
    whatsapp: WhatsAppSettings = Field(default_factory=WhatsAppSettings, title="WhatsApp")
    startup: StartupSettings = Field(default_factory=StartupSettings, title="Starting")
    appearance: AppearanceSettings = Field(default_factory=AppearanceSettings, title="Appearance")
    server: ServerSettings = Field(default_factory=ServerSettings, title="Local server")


@dataclass(frozen=True)
class SettingDeclaration:
    section: str
    name: str
    field: FieldInfo

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    @property
    def variable(self) -> str:
        return f"{ENVIRONMENT_PREFIX}{self.section}__{self.name}".upper()

    def value_in(self, settings: Settings) -> Any:
        return getattr(getattr(settings, self.section), self.name)


DECLARATIONS = {
    f"{section}.{name}": SettingDeclaration(section, name, field)
    for section, outer in Settings.model_fields.items()
    for name, field in outer.annotation.model_fields.items()  # type: ignore[union-attr]
}
