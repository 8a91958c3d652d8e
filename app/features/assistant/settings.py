"""Settings for Dot. Its model is chosen in the section `assistant`."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    LOWER_WINS,
    PRESENT_WINS,
)
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section, keep_days


class ChatSettings(Section):
    """How far Dot may go for one message, and where it searches."""

    tool_rounds: int = Field(5, ge=1, le=50, title="Tool rounds", description="Rounds of tools for one message.")
    page_rounds: int = Field(
        25, ge=1, le=200, title="Rounds on a page", description="The same, when it works a web app."
    )
    history: int = Field(
        20, ge=0, le=200, title="History", description="Your earlier messages that the model is shown."
    )
    card_minutes: Annotated[float, LOWER_WINS] = Field(
        30, gt=0, le=1440, title="Cards last", description="Minutes for which a request waits for your confirmation."
    )
    search_url: Annotated[str, PRESENT_WINS] = Field(
        "https://html.duckduckgo.com/html/",
        pattern=r"^https?://\S+$",
        title="Web search",
        description="Where Dot's search words go. It has to answer as DuckDuckGo's HTML page does.",
    )


SETTINGS = FeatureSettings(
    FeatureSection("chat", "Dot", ChatSettings, before="search"),
    keep={"chat_days": keep_days(0, "Chats", "Days to keep one after its last message, with its files.")},
)
