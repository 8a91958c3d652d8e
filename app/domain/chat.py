"""What is said to a chat model and by it, in no provider's own form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.pictures import Picture

if TYPE_CHECKING:
    from pydantic import BaseModel

# No provider counts more for one, at the sizes that are sent.
PICTURE_TOKENS = 5000


class ChatFailed(UserError):
    """`is_free` when the request was turned away before any model read it."""

    def __init__(self, message: str, *, is_free: bool = False) -> None:
        super().__init__(message)
        self.is_free = is_free


@dataclass(frozen=True)
class ChatTool:
    """`run` gets the arguments unchecked. The model is told its result as JSON, or the text of its `UserError`.

    A turn that has used it may last `rounds` rounds, if that is more than it had.
    """

    name: str
    description: str
    schema: Mapping[str, Any]
    run: Callable[[dict[str, Any]], object] = field(repr=False)
    rounds: int = 0


@dataclass(frozen=True)
class IllustratedResult:
    """A tool's result, with pictures for a model that can see."""

    value: object
    pictures: tuple[Picture, ...]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is None if the model wrote something other than a JSON object."""

    id: str
    name: str
    arguments: dict[str, Any] | None


@dataclass(frozen=True)
class UserMessage:
    """The user's side."""

    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class ModelReply:
    """The model's side. `wire` is the reply as `model` sent it, with signatures that it wants back unchanged."""

    text: str
    calls: tuple[ToolCall, ...] = ()
    is_cut_short: bool = False
    model: str = ""
    wire: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class ToolResult:
    """What one tool call gave, as it goes back to the model."""

    call: ToolCall
    text: str
    is_error: bool = False
    pictures: tuple[Picture, ...] = ()


Message = UserMessage | ModelReply | ToolResult


@dataclass(frozen=True)
class ChatRequest:
    """With a `shape`, the reply is to be JSON of that form."""

    instructions: str
    messages: tuple[Message, ...]
    tools: tuple[ChatTool, ...] = ()
    shape: "type[BaseModel] | None" = None

    @property
    def size(self) -> int:
        """In bytes, of which a token takes at least one."""
        schema = self.shape.model_json_schema() if self.shape else ""
        return len(f"{self!r}{schema}".encode()) + PICTURE_TOKENS * self.pictures

    @property
    def pictures(self) -> int:
        return sum(len(each.pictures) for each in self.messages if not isinstance(each, ModelReply))


@dataclass(frozen=True, kw_only=True)
class Steering:
    """How a caller bounds and follows a turn. After `rounds` rounds of tools, the model has to answer.

    A tool that is not `is_listed` can be called, but is not described. `on_step` gets each call before it is made,
    its result, and each whole reply.
    """

    rounds: int = 7
    is_stopped: Callable[[], bool] = lambda: False
    is_listed: Callable[[ChatTool], bool] = lambda tool: True
    on_step: Callable[[ModelReply | ToolCall | ToolResult], None] = lambda step: None


@dataclass(frozen=True)
class TokenUsage:
    """`cost_usd` is given only by a provider that names its own price."""

    input_tokens: int
    output_tokens: int
    cost_usd: float | None = None


@dataclass(frozen=True)
class ChatTurn:
    """`messages` are all that followed the user's, tool calls included. The last of them is `reply`."""

    reply: ModelReply
    messages: tuple[Message, ...]
