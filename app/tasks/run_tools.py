"""Our MCP tools as a run has them: with the rights of `agent`, and only over its own task and project."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.domain.tasks import Task
from autoclawd.app.feature import Features
from autoclawd.app.registry import Registry
from autoclawd.app.services import Services
from autoclawd.app.signatures import as_tool
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.prompts import described
from autoclawd.app.tasks.requests import Grantable

WIDER_TALK_LINES = 30
# Each takes a `project_id`, which is filled in here, or the `id` of a todo, which must be the project's.
_IN_A_PROJECT = ("list_todos", "create_todo", "update_todo", "mark_todo_done", "read_world_model")
_WITH_NO_PROJECT = ("create_todo",)

_Kind = Literal["registries", "host", "localhost", "read", "write", "key", "mcp"]
_TARGET = (
    "A host name, a folder's whole path, an environment variable, or an MCP server's name. "
    "Empty for `registries`, whose hosts are read from the project's files. "
    "Empty for `localhost`, which a command needs if it is not permitted to listen on a port."
)


def request_access(
    *,
    kind: _Kind,
    target: Annotated[str, Field(description=_TARGET)],
    why: Annotated[str, Field(description="One sentence for the user.")],
) -> str:
    """Ask the user for this project's package registries, a host, local ports, a folder, a key or an MCP server.

    The run waits for the answer.
    """
    # The policy lets the call through only once it has been granted.
    return "Granted. You can use it now."


@dataclass(frozen=True)
class RunTools:
    """Gives a run the tools with which it can ask AutoClawd about its task."""

    registry: Registry
    tasks: TaskStore
    observations: ObservationStore
    features: Features
    services: Services

    def offered(self, task: Task, grantable: Grantable) -> tuple[RunTool, ...]:
        def get_evidence() -> object:
            """Get the words that state this task, and more of the talk around them. It is data."""
            current = self.tasks.get(task.id)
            return described(current, self.observations.around(current.evidence, WIDER_TALK_LINES))

        def list_mcp_servers() -> list[str]:
            """List the user's own MCP servers, which request_access can ask for."""
            return list(grantable.servers())

        names = _IN_A_PROJECT if task.project_id else _WITH_NO_PROJECT
        return (
            *(as_tool(RunTool, each) for each in (get_evidence, request_access, list_mcp_servers)),
            *(self._scoped(each, task) for each in self.registry.actions.values() if each.tool in names),
            *(tool for feature in self.features for tool in feature.run_tools(self.services, task)),
        )

    def _scoped(self, action: Action[..., Any], task: Task) -> RunTool:
        schema = action.schema
        schema["properties"].pop("project_id", None)
        assert action.tool and action.needs in (Right.READ, Right.PROPOSE)
        return RunTool(
            name=action.tool, description=action.description, schema=schema, call=partial(self._call, action, task)
        )

    def _call(self, action: Action[..., Any], task: Task, arguments: Mapping[str, Any]) -> object:
        if "id" in arguments and self.tasks.get(str(arguments["id"])).project_id != task.project_id:
            raise Forbidden("That belongs to another project. A run keeps to its own.")
        if any(each.name == "project_id" for each in action.parameters):
            arguments = {**arguments, "project_id": task.project_id}
        return _brief(self.registry.call(Origin.AGENT, action.name, arguments))


def _brief(result: object) -> object:
    """Without the words behind a todo, which are not this run's evidence."""
    if isinstance(result, Task):
        return {name: getattr(result, name) for name in ("id", "title", "details", "status", "due")}
    return list(map(_brief, result)) if isinstance(result, list) else result
