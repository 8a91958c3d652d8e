"""What Settings holds, where each row stands, and which rows a search finds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.assembly.features import FEATURES
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import SettingsPanel, SettingsSection, SettingsTopic
from autoclawd.ui.dashboard.settings.field import setting_field
from autoclawd.ui.dashboard.settings.lists import GrantList, KeyList, LessonsField, ServerList
from autoclawd.ui.dashboard.settings.voice import VoicePanel
from autoclawd.ui.dashboard.settings.your_data import your_data
from autoclawd.ui.state import AppState

# What people call a section's settings, beside the words of their own titles and help.
_OTHER_WORDS = {
    "startup": "autostart launch boot",
    "hotkeys": "keyboard shortcuts",
    "keep": "retention delete expire history",
    "budget": "cost money spending cap limit",
    "screen": "OCR",
    "speaking": "text to speech aloud",
}


@dataclass(frozen=True, eq=False)
class SettingsRow:
    """A setting or a panel, not yet built: where it stands, and the `words` by which it is found."""

    topic: str
    heading: str
    words: str
    build: Callable[[], QWidget]


def _core_sections(bridge: Bridge) -> list[SettingsSection]:
    general, hearing, screen = SettingsTopic.GENERAL, SettingsTopic.HEARING, SettingsTopic.SCREEN
    privacy, tasks, models = SettingsTopic.PRIVACY, SettingsTopic.TASKS, SettingsTopic.MODELS
    lessons = SettingsPanel("What it has learned: reset the detector", partial(LessonsField, bridge))
    voices = SettingsPanel("Learn enrol enroll forget my voice, kept speakers", partial(VoicePanel, bridge))
    return [
        SettingsSection(name="appearance", topic=general),
        SettingsSection(name="startup", topic=general, advanced=("setup", "ollama_releases")),
        SettingsSection(name="hotkeys", topic=general),
        SettingsSection(name="hearing", topic=hearing, advanced=("silence_seconds",)),
        SettingsSection(name="voice", topic=hearing, advanced=("model", "segmentation_model"), panel=voices),
        SettingsSection(name="screen", topic=screen),
        SettingsSection(name="offers", topic=screen, advanced=("cool_down_minutes", "gap_seconds")),
        SettingsSection(name="privacy", topic=privacy),
        SettingsSection(name="keep", topic=privacy),
        SettingsSection(name="budget", topic=tasks),
        SettingsSection(
            name="analysis", topic=tasks, advanced=("url", "timeout_seconds", "cleans_everything"), panel=lessons
        ),
        SettingsSection(name="runs", topic=tasks, advanced=("check_minutes", "max_turns")),
        SettingsSection(
            name="assistant",
            topic=models,
            advanced=("sight", "url", "timeout_seconds", "unlisted_input_usd", "unlisted_output_usd"),
        ),
        SettingsSection(name="speech", topic=models),
    ]


def _rows_of(section: SettingsSection, state: AppState, bridge: Bridge) -> list[SettingsRow]:
    heading = FEATURES.settings_schema.titles[section.name]
    rows = [SettingsRow(section.topic, heading, section.panel.words, section.panel.build)] if section.panel else []
    for declared in FEATURES.settings_schema.declarations.values():
        if declared.section == section.name:
            topic = SettingsTopic.ADVANCED if declared.name in section.advanced else section.topic
            words = f"{declared.key} {declared.field.title} {declared.field.description}"
            words += f" {_OTHER_WORDS.get(section.name, '')}"
            build = section.editors.get(declared.name, partial(setting_field, declared.key, state, bridge))
            rows.append(SettingsRow(topic, heading, words, build))
    return rows


def settings_rows(state: AppState, bridge: Bridge, added: Sequence[SettingsSection]) -> list[SettingsRow]:
    """With the sections that features have `added`. A section that nobody has placed stands under Advanced."""
    sections = {section.name: section for section in (*_core_sections(bridge), *added)}
    for name in FEATURES.settings_schema.titles:
        sections.setdefault(name, SettingsSection(name=name))
    keys = "API key Anthropic OpenAI Groq OpenRouter Gemini"
    return [
        SettingsRow(SettingsTopic.MODELS, "Keys", keys, partial(KeyList, bridge)),
        *(row for section in sections.values() for row in _rows_of(section, state, bridge)),
        SettingsRow(
            SettingsTopic.PRIVACY, "Your data", "Forget delete export backup restore", partial(your_data, bridge)
        ),
        SettingsRow(
            SettingsTopic.TASKS, "Always allowed", "Grants permissions revoke", partial(GrantList, state, bridge)
        ),
        SettingsRow(SettingsTopic.TASKS, "Your MCP servers", "Tools", partial(ServerList, state, bridge)),
    ]


def topics_of(rows: Sequence[SettingsRow]) -> list[str]:
    """The usual ones, then the features' own, then Advanced."""
    topics = dict.fromkeys([*SettingsTopic, *(row.topic for row in rows)])
    return sorted(topics, key=lambda topic: topic == SettingsTopic.ADVANCED)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def found(rows: Sequence[SettingsRow], query: str) -> list[SettingsRow]:
    """Those in which each word of the query begins some word."""

    def matches(row: SettingsRow) -> bool:
        words = _words(f"{row.heading} {row.words}")
        return all(any(word.startswith(start) for word in words) for start in _words(query))

    return list(filter(matches, rows))
