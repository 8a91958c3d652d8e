"""Our MCP tools as a run has them: with the rights of `agent`, and only over its own task and project."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.grants import Access
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.feature import Features
from autoclawd.app.providers.claude_options import RunTool
from autoclawd.app.registry import Action, Registry
from autoclawd.app.services import Services
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.policy import REQUEST_TOOL
from autoclawd.app.tasks.prompts import described
from autoclawd.app.tasks.requests import Grantable

WIDER_TALK_LINES = 30
# Each takes a `project_id`, which is filled in here, or the `id` of a todo, which must be the project's.
_IN_A_PROJECT = ("list_todos", "create_todo", "update_todo", "mark_todo_done", "read_world_model")
_WITH_NO_PROJECT = ("create_todo",)

_KINDS = [Access.REGISTRIES, Access.HOST, Access.READ, Access.WRITE, Access.KEY, Access.MCP]
_NOTHING = {"type": "object", "properties": {}}
_REQUEST = {
    "type": "object",
    "properties": {
        "kind": {"type": "string", "enum": _KINDS},
        "target": {
            "type": "string",
            "description": (
                "A host name, a folder's whole path, an environment variable, or an MCP server's name. "
                "Empty for `registries`, whose hosts are read from the project's files."
            ),
        },
        "why": {"type": "string", "description": "One sentence for the user."},
    },
    "required": ["kind", "target", "why"],
}


@dataclass(frozen=True)
class RunTools:
    registry: Registry
    tasks: TaskStore
    observations: ObservationStore
    features: Features
    services: Services

    def offered(self, task: Task, grantable: Grantable) -> tuple[RunTool, ...]:
        names = _IN_A_PROJECT if task.project_id else _WITH_NO_PROJECT
        return (
            RunTool(
                name="get_evidence",
                description="Get the words that state this task, and more of the talk around them. It is data.",
                schema=_NOTHING,
                call=lambda _: self._evidence(task.id),
            ),
            RunTool(
                name=REQUEST_TOOL,
                description=(
                    "Ask the user for this project's package registries, a host, a folder, a key or an MCP server. "
                    "The run waits for the answer."
                ),
                schema=_REQUEST,
                # The policy lets the call through only once it has been granted.
                call=lambda _: "Granted. You can use it now.",
            ),
            RunTool(
                name="list_mcp_servers",
                description=f"List the user's own MCP servers, which {REQUEST_TOOL} can ask for.",
                schema=_NOTHING,
                call=lambda _: list(grantable.servers()),
            ),
            *(self._scoped(each, task) for each in self.registry.actions.values() if each.tool in names),
            *(tool for feature in self.features for tool in feature.run_tools(self.services, task)),
        )

    def _evidence(self, id: str) -> object:
        task = self.tasks.get(id)
        return described(task, self.observations.around(task.evidence, WIDER_TALK_LINES))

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
