"""Settings for runs and what they may cost."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    LOWER_WINS,
)
from autoclawd.app.settings.section import Section


class RunProvider(StrEnum):
    """Whose model Claude Code works with."""

    ANTHROPIC = "anthropic"
    OLLAMA = "ollama"


class RunSettings(Section):
    """The model that carries tasks out, and the limits on its time."""

    provider: RunProvider = Field(
        RunProvider.ANTHROPIC, title="Carried out by", description="With Ollama, runs go only to the Ollama address."
    )
    model: str = Field("claude-sonnet-5-6", min_length=1, title="Claude model", description="The model that runs use.")
    ollama_model: str = Field(
        "qwen3-coder", min_length=1, title="Ollama model for runs", description="It needs tools and a 64k context."
    )
    minutes: float = Field(20, gt=0, le=1440, title="Time limit", description="Minutes of work before a run stops.")
    check_minutes: float = Field(
        10, gt=0, le=240, title="Time limit of a check", description="Minutes that a project's check may take."
    )
    max_turns: int = Field(60, ge=1, le=1000, title="Turns", description="Model turns before a run stops.")
    at_once: int = Field(
        2, ge=1, le=8, title="Runs at once", description="Across projects. A project has one at a time."
    )


class BudgetSettings(Section):
    """The caps against which money is reserved before it is spent."""

    run_usd: Annotated[float, LOWER_WINS] = Field(
        1, ge=0, title="For one run", description="US dollars that one run may spend."
    )
    day_usd: Annotated[float, LOWER_WINS] = Field(
        5, ge=0, title="For one day", description="US dollars a day for runs, answers and speech."
    )
    guest_usd: Annotated[float, LOWER_WINS] = Field(
        0.25, ge=0, title="For guests", description="US dollars a day that WhatsApp guests may spend together."
    )
