"""Routines, which are taught in web apps, and their replays."""

from typing import Annotated, Any

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import Forbidden
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.features.webapps.actions.webapps import WebAppId
from autoclawd.app.features.webapps.values.routines import RepairSuggestion, Replay, Routine
from autoclawd.app.registry import action

RoutineId = Annotated[str, Field(description="The routine's id or name.")]
Log = Annotated[Any, Field(description='An action log: {"version": 1, "events": [...]}.')]


def _is_granted(context: Context, id: str) -> bool:
    return context.webapps().library.routines.get(id).is_granted


@action(needs=Right.READ, tool="list_skills", tool_names={"webapp": "webappId"})
def routines_list(
    context: Context, webapp: Annotated[str | None, Field(description="Only this web app's.")] = None
) -> list[Routine]:
    """List the routines that have been taught in web apps, with their inputs."""
    library = context.webapps().library
    return library.routines.all(library.apps.get(webapp).id if webapp else None)


@action(needs=Right.READ)
def routines_show(context: Context, id: RoutineId) -> Routine:
    """Show a routine's steps, and how its last replay went."""
    return context.webapps().library.routines.get(id)


@action(needs=Right.CONFIGURE)
def routines_save(context: Context, webapp: WebAppId, name: str, log: Log = None) -> Routine:
    """Save what was just done in a web app as a routine. With a log, its events are saved in place of those."""
    from autoclawd.app.features.webapps.action_log import checked_steps, steps_in

    parts = context.webapps()
    steps = None if log is None else steps_in(log)
    live, driver = parts.live(webapp), parts.driver()
    draft = driver.run(driver.teaching.draft(live, stop=True))
    typed = live.recorder.passwords if live.recorder else {}
    routine = parts.library.save(live.app, name, draft.url, steps or checked_steps(draft.steps), typed)
    driver.run(driver.teaching.discard(live))
    return routine


@action(needs=Right.CONFIGURE)
def routines_add(context: Context, webapp: WebAppId, name: str, log: Log) -> Routine:
    """Make a routine from an action log."""
    from autoclawd.app.features.webapps.action_log import start_of, steps_in

    library, steps = context.webapps().library, steps_in(log)
    app = library.apps.get(webapp)
    return library.save(app, name, start_of(log) or app.url, steps, {})


@action(needs=Right.CONFIGURE)
def routines_edit(context: Context, id: RoutineId, name: str | None = None, log: Log = None) -> Routine:
    """Give a routine another name, or the steps of an action log."""
    from autoclawd.app.features.webapps.action_log import steps_in

    return context.webapps().edit(routines_show.function(context, id), name, None if log is None else steps_in(log))


@action(needs=Right.READ)
def routines_log(context: Context, id: RoutineId) -> dict[str, Any]:
    """Give a routine's action log."""
    from autoclawd.app.features.webapps.action_log import log_of

    return log_of(routines_show.function(context, id))


@action(needs=Right.CONFIGURE)
def routines_remove(context: Context, id: RoutineId) -> None:
    """Remove a routine, with its results and its passwords."""
    context.webapps().remove_routine(routine := context.webapps().library.routines.get(id))
    context.schedules().remove_all(Schedulable.ROUTINE, routine.id)


@action(needs=Right.CONFIGURE)
def routines_grant(context: Context, id: RoutineId) -> Routine:
    """Always let Dot, MCP clients and any voice that says the wake phrase replay a routine, with any inputs."""
    return context.webapps().library.routines.change(id, is_granted=True)


@action(needs=Right.CONFIGURE)
def routines_revoke(context: Context, id: RoutineId) -> Routine:
    """Have you confirm each replay of a routine again, unless you start it yourself."""
    return context.webapps().library.routines.change(id, is_granted=False)


@action(needs=Right.RUN, granted=_is_granted, tool="replay_skill", tool_names={"id": "skillId"})
def routines_replay(
    context: Context,
    id: RoutineId,
    inputs: Annotated[dict[str, str] | None, Field(description="One left out is as it was taught.")] = None,
    wait: Annotated[bool, Field(description="Answer with the result, and not at once.")] = False,
) -> Replay:
    """Replay a routine in its web app. It has worked only once its status is `succeeded`, and not if `unconfirmed`."""
    from autoclawd.app.features.webapps.inputs import checked_inputs

    parts = context.webapps()
    routine = parts.library.routines.get(id)
    # The right to run is for contained work, and a replay acts on the real world.
    if context.origin is not Origin.OWNER and not routine.is_granted:
        raise Forbidden(
            f"Only the owner can start {routine.name}, until they run: autoclawd routines grant {routine.id}"
        )
    replay = parts.replay(routine, context.origin, checked_inputs(routine, inputs or {}))
    return parts.ended(replay) if wait or not context.is_app else replay


@action(needs=Right.READ)
def replays_list(
    context: Context, routine: str | None = None, limit: Annotated[int, Field(ge=1, le=1000)] = 20
) -> list[Replay]:
    """List the newest replays and how they went."""
    library = context.webapps().library
    return library.replays.newest(library.routines.get(routine).id if routine else None, limit)


@action(needs=Right.READ, tool="get_replay")
def replays_show(
    context: Context, id: str, wait: Annotated[bool, Field(description="Until it has ended.")] = False
) -> Replay:
    """Show how far a replay has come, or how it went."""
    replay = context.webapps().library.replays.get(id)
    return context.webapps().ended(replay) if wait else replay


@action(needs=Right.PROPOSE)
def replays_stop(context: Context, id: str) -> None:
    """Stop a replay. What it has done stays done."""
    context.webapps().ended(context.webapps().library.replays.get(id), stop=True)


@action(needs=Right.READ)
def replays_picture(context: Context, id: str) -> Picture:
    """Give the picture of the page where a replay failed, or could not be confirmed."""
    return Picture.of(context.webapps().library.replays.picture(id), "image/jpeg")


@action(needs=Right.CONFIGURE)
def replays_suggest(context: Context, id: str) -> RepairSuggestion:
    """Ask the chat model which element a failed replay's step means now. Nothing is changed or clicked."""
    return context.webapps().mender(id).suggest(context.chat)


@action(needs=Right.CONFIGURE)
def replays_mend(context: Context, id: str, x: float | None = None, y: float | None = None) -> Routine:
    """Mend the step where a replay failed, with the element at x and y, or else with the one that was suggested."""
    parts = context.webapps()
    steps = parts.mender(id).steps_with(None if x is None or y is None else (x, y))
    return parts.library.routines.change(parts.library.replays.get(id).routine_id, steps=steps)


@action(needs=Right.APPROVE)
def replays_resume(context: Context, id: str) -> Replay:
    """Go on from the step where a replay lost its target, without doing the earlier steps again."""
    parts = context.webapps()
    failed = parts.library.replays.get(id)
    parts.live(failed.webapp_id).require_halted_by(id)
    return parts.replay(parts.library.routines.get(failed.routine_id), context.origin, failed.inputs, failed.step)
