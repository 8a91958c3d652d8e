"""The tools with which the run of a capability replays the routines among its steps."""

from collections.abc import Mapping
from typing import Any

from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.actions.routines import routines_replay, routines_show
from autoclawd.app.providers.claude_options import RunTool
from autoclawd.app.registry import Action, Registry


def replaying_tools(registry: Registry, routines: tuple[str, ...]) -> tuple[RunTool, ...]:
    """Only those that its capability names, and only while the owner's grant of each stands."""

    def call(action: Action[..., Any], arguments: Mapping[str, Any], **more: object) -> Any:
        if arguments.get("routine") not in routines:
            raise Forbidden("That routine is not a step of this capability.")
        given = {"id": arguments["routine"], **more}
        return registry.call_within_rights(Origin.AGENT, action.name, given, is_offered=True)

    routine = {"routine": {"type": "string", "enum": list(routines)}}
    inputs = {"inputs": {"type": "object", "additionalProperties": {"type": "string"}}}
    return (
        RunTool(
            name="get_routine_inputs",
            description="Get the names of a step's routine's inputs. One that you leave out is as it was taught.",
            schema={"type": "object", "properties": routine, "required": ["routine"]},
            call=lambda arguments: list(call(routines_show, arguments).inputs),
        ),
        RunTool(
            name="replay_routine",
            description="Carry out a step's routine in its web app. It worked only if its status is `succeeded`.",
            schema={"type": "object", "properties": routine | inputs, "required": ["routine"]},
            call=lambda arguments: call(routines_replay, arguments, inputs=arguments.get("inputs"), wait=True),
        ),
    )
