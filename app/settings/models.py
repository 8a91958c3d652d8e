"""Settings for the models that find tasks, answer and search."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    HIGHER_WINS,
    first_of,
)
from autoclawd.app.settings.section import Section


class AnalysisProvider(StrEnum):
    """Whose language model reads the passages that may hold a task."""

    AUTO = "auto"
    OLLAMA = "ollama"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"
    GROQ = "groq"
    OPENROUTER = "openrouter"
    GEMINI = "gemini"
    NONE = "none"


class StartsTasks(StrEnum):
    """Which language models are trusted to start a task unasked."""

    CLOUD = "cloud"
    ALWAYS = "always"
    NEVER = "never"


class AnalysisSettings(Section):
    """How readily talk is taken for a task, and which model helps to decide."""

    sensitivity: float = Field(
        0.5, ge=0, le=1, title="Sensitivity", description="From 0, only the clearest tasks, to 1, many doubtful ones."
    )
    wait_seconds: float = Field(
        4, ge=0, le=60, title="Wait for corrections", description="Seconds of quiet before a spoken task runs."
    )
    provider: AnalysisProvider = Field(
        AnalysisProvider.AUTO,
        title="Language model",
        description=(
            "With auto, Ollama is used when it answers. With none, only the built-in detector is. "
            "A cloud is sent every passage that may hold a task."
        ),
    )
    model: str = Field("llama3.2:3b", min_length=1, title="Ollama model", description="It rereads likely tasks.")
    url: str = Field(
        "",
        pattern=r"^(https?://\S+)?$",
        title="Ollama address",
        description="An http:// or https:// address. Empty means Ollama's own default.",
    )
    cloud_model: str = Field(
        "auto", min_length=1, title="Cloud model", description="For a cloud. With auto, it is a cheap one."
    )
    starts_tasks: Annotated[StartsTasks, first_of("never", "cloud", "always")] = Field(
        StartsTasks.CLOUD,
        title="The model may start tasks",
        description="Whether a task that it is sure of runs unasked. With cloud, no local model is trusted.",
    )
    timeout_seconds: float = Field(
        60, gt=0, le=3600, title="Patience", description="Seconds to wait for the model before going on without it."
    )
    cleans_everything: bool = Field(
        False,
        title="Clean every session",
        description="The model repairs all misheard words. For strong machines. A cloud gets only likely tasks.",
    )


class ChatProvider(StrEnum):
    """Whose model answers questions."""

    AUTO = "auto"
    OLLAMA = "ollama"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"
    GROQ = "groq"
    OPENROUTER = "openrouter"
    GEMINI = "gemini"
    NONE = "none"


class PictureSupport(StrEnum):
    """Whether the chat model may be sent pictures."""

    AUTO = "auto"
    YES = "yes"
    NO = "no"


class AssistantSettings(Section):
    """The model that answers questions, and what it costs if its price is unknown."""

    provider: ChatProvider = Field(
        ChatProvider.AUTO,
        title="Answered by",
        description="With auto, Ollama is used when it answers. A cloud is sent each question and its passages.",
    )
    model: str = Field(
        "auto", min_length=1, title="Chat model", description="With auto, it is one of that provider's small models."
    )
    sight: PictureSupport = Field(
        PictureSupport.AUTO,
        title="Sees pictures",
        description="With auto, Ollama is asked, and a cloud's model is known by its name.",
    )
    url: str = Field(
        "",
        pattern=r"^(https?://\S+)?$",
        title="Chat address",
        description="An http:// or https:// address to use in place of OpenAI's, Groq's, OpenRouter's or Gemini's.",
    )
    timeout_seconds: float = Field(
        120, gt=0, le=3600, title="Patience", description="Seconds of silence before the model is given up on."
    )
    unlisted_input_usd: Annotated[float, HIGHER_WINS] = Field(
        15, ge=0, title="Unknown price, in", description="US dollars a million tokens read by a model with no price."
    )
    unlisted_output_usd: Annotated[float, HIGHER_WINS] = Field(
        75, ge=0, title="Unknown price, out", description="The same for tokens written. Both are high on purpose."
    )


class SearchSettings(Section):
    """The model that finds passages by their meaning."""

    model: str = Field(
        "Xenova/all-MiniLM-L6-v2",
        min_length=1,
        title="Search model",
        description="A sentence model in ONNX form: a hub name or a folder. With none, search goes by words alone.",
    )
