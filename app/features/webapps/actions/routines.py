"""Routines, which are taught in web apps, and their replays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.declaring import Follow, action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.features.webapps.actions.webapps import WebAppId
from autoclawd.app.features.webapps.card_details import describe_draft, describe_routine
from autoclawd.app.features.webapps.values.routines import RepairSuggestion, Replay, ReplayOutcome, Routine
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.webapps.starter import RoutineStarter
    from autoclawd.app.providers.chat.client import ChatClient
    from autoclawd.app.scheduler.schedules import Schedules

REPLAYS = CommandGroup("replays", HelpSection.AUTOMATION, "Each attempt at a routine, and how it went.")
_REPLAY_FIELDS = "id routine status step steps reason outputs"

RoutineId = Annotated[str, Field(description="The routine's id or name.")]
Log = Annotated[Any, Field(description='An action log: {"version": 1, "events": [...]}.')]


def _is_granted(webapps: WebAppService, id: str) -> bool:
    return webapps.library.routines.get(id).is_granted


ROUTINES = CommandGroup(
    "routines",
    HelpSection.AUTOMATION,
    "What has been taught in web apps.",
    about={"id": describe_routine, "webapp": describe_draft},
)


@action(
    ROUTINES,
    needs=Right.READ,
    for_agents=True,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Listing routines", "id webapp_id name inputs"),
)
def routines_list(
    webapps: WebAppService, *, webapp: Annotated[str | None, Field(description="Only this web app's.")] = None
) -> list[Routine]:
    """List the routines that have been taught in web apps, with their inputs."""
    library = webapps.library
    return library.routines.all(library.apps.get(webapp).id if webapp else None)


@action(ROUTINES, needs=Right.READ)
def routines_show(webapps: WebAppService, *, id: RoutineId) -> Routine:
    """Show a routine's steps, and how its last replay went."""
    return webapps.library.routines.get(id)


@action(
    ROUTINES,
    needs=Right.CONFIGURE,
    chat=ChatOffer(ToolGroup.WEB_APPS, "Saving a routine", "id name", without="log"),
)
def routines_save(webapps: WebAppService, *, webapp: WebAppId, name: str, log: Log = None) -> Routine:
    """Save what was just done in a web app as a routine. With a log, its events are saved in place of those."""
    from autoclawd.app.features.webapps.action_log import checked_steps, start_of, steps_in

    url, steps = (None, None) if log is None else (start_of(log), steps_in(log))
    live = webapps.live(webapp)
    driver = webapps.driver()
    draft = driver.run(driver.teaching.draft(live, stop=True))
    typed = live.recorder.passwords if live.recorder else {}
    routine = webapps.library.save(live.app, name, url or draft.url, steps or checked_steps(draft.steps), typed)
    driver.run(driver.teaching.discard(live))
    return routine


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_add(webapps: WebAppService, *, webapp: WebAppId, name: str, log: Log) -> Routine:
    """Make a routine from an action log."""
    from autoclawd.app.features.webapps.action_log import start_of, steps_in

    library = webapps.library
    steps = steps_in(log)
    app = library.apps.get(webapp)
    return library.save(app, name, start_of(log) or app.url, steps, {})


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_edit(webapps: WebAppService, *, id: RoutineId, name: str | None = None, log: Log = None) -> Routine:
    """Give a routine another name, or the steps and the `startUrl` of an action log."""
    from autoclawd.app.features.webapps.action_log import start_of, steps_in

    url, steps = (None, None) if log is None else (start_of(log), steps_in(log))
    return webapps.edit(webapps.library.routines.get(id), name, url, steps)


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_use_for_sign_in(
    webapps: WebAppService, *, id: RoutineId, off: Annotated[bool, Field(description="Stop using it so.")] = False
) -> Routine:
    """Have a routine run by itself whenever a replay in its web app meets the page for signing in."""
    routine = webapps.library.routines.get(id)
    if not (off or any(step.secret for step in routine.steps)):
        raise UserError(f"{routine.name} types no password. Sign out, press Teach, sign in, and save that.")
    return webapps.library.routines.mark_sign_in(routine.id, not off)


@action(ROUTINES, needs=Right.READ)
def routines_log(webapps: WebAppService, *, id: RoutineId) -> dict[str, Any]:
    """Give a routine's action log."""
    from autoclawd.app.features.webapps.action_log import log_of

    return log_of(webapps.library.routines.get(id))


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_remove(webapps: WebAppService, schedules: Schedules, *, id: RoutineId) -> None:
    """Remove a routine, with its results and its passwords."""
    routine = webapps.library.routines.get(id)
    webapps.remove_routine(routine)
    schedules.remove_all(Schedulable.ROUTINE, routine.id)


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_grant(webapps: WebAppService, *, id: RoutineId) -> Routine:
    """Always let Dot, MCP clients and any voice that says the wake phrase replay a routine, with any inputs."""
    return webapps.library.routines.change(id, is_granted=True)


@action(ROUTINES, needs=Right.CONFIGURE)
def routines_revoke(webapps: WebAppService, *, id: RoutineId) -> Routine:
    """Have you confirm each replay of a routine again, unless you start it yourself."""
    return webapps.library.routines.change(id, is_granted=False)


@action(
    REPLAYS,
    needs=Right.READ,
    tool="get_replay",
    chat=ChatOffer(ToolGroup.WEB_APPS, "Following a replay", _REPLAY_FIELDS, without="wait"),
)
def replays_show(
    webapps: WebAppService, *, id: str, wait: Annotated[bool, Field(description="Until it has ended.")] = False
) -> Replay:
    """Show how far a replay has come, or how it went, with its outputs."""
    replay = webapps.library.replays.get(id)
    return webapps.ended(replay) if wait else replay


@action(REPLAYS, needs=Right.PROPOSE, for_agents=True)
def replays_stop(webapps: WebAppService, *, id: str) -> None:
    """Stop a replay. What it has done stays done."""
    webapps.ended(webapps.library.replays.get(id), stop=True)


def _failure(replay: dict[str, Any]) -> str | None:
    return None if replay["status"] == ReplayOutcome.SUCCEEDED else replay["reason"]


_REPLAY = Follow(replays_show, _failure, replays_stop)


@action(
    ROUTINES,
    needs=Right.RUN,
    granted=_is_granted,
    tool="replay_skill",
    tool_names={"id": "skillId"},
    chat=ChatOffer(ToolGroup.WEB_APPS, "Replaying a routine", _REPLAY_FIELDS, without="wait", starts=True),
    follow=_REPLAY,
)
def routines_replay(
    webapps: WebAppService,
    origin: Origin,
    process: Process,
    *,
    id: RoutineId,
    inputs: Annotated[
        dict[str, str] | None,
        Field(description="One left out is as it was taught. One may be empty, and a file is its path."),
    ] = None,
    wait: Annotated[bool, Field(description="Answer with the result, and not at once.")] = False,
) -> Replay:
    """Replay a routine in its web app. It has worked only once its status is `succeeded`, and not if `unconfirmed`."""
    from autoclawd.app.features.webapps.inputs import checked_inputs, chooses_files

    routine = webapps.library.routines.get(id)
    # The right to run is for contained work, and a replay acts on the real world.
    if origin is not Origin.OWNER and not routine.is_granted:
        raise Forbidden(
            f"Only the owner can start {routine.name}, until they run: autoclawd routines grant {routine.id}"
        )
    if origin is not Origin.OWNER and chooses_files(routine, inputs or {}):
        raise Forbidden("Only the owner can choose the files that a routine uploads.")
    replay = webapps.replay(routine, origin, checked_inputs(routine, inputs or {}))
    return webapps.ended(replay) if wait or not process.is_app else replay


@action(REPLAYS, needs=Right.READ)
def replays_list(
    webapps: WebAppService, *, routine: str | None = None, limit: Annotated[int, Field(ge=1, le=1000)] = 20
) -> list[Replay]:
    """List the newest replays and how they went."""
    library = webapps.library
    return library.replays.newest(library.routines.get(routine).id if routine else None, limit)


@action(REPLAYS, needs=Right.READ, internal=True)
def replays_picture(webapps: WebAppService, *, id: str) -> Picture:
    """Give the picture of the page where a replay failed, or could not be confirmed."""
    return Picture.of(webapps.library.replays.picture(id), "image/jpeg")


@action(REPLAYS, needs=Right.CONFIGURE)
def replays_suggest(webapps: WebAppService, chat: ChatClient, *, id: str) -> RepairSuggestion:
    """Ask the chat model which element a failed replay's step means now. Nothing is changed or clicked."""
    return webapps.repairer(id).suggest(chat)


@action(REPLAYS, needs=Right.CONFIGURE)
def replays_mend(webapps: WebAppService, *, id: str, x: float | None = None, y: float | None = None) -> Routine:
    """Mend the step where a replay failed, with the element at x and y, or else with the one that was suggested."""
    steps = webapps.repairer(id).steps_with(None if x is None or y is None else (x, y))
    return webapps.library.routines.change(webapps.library.replays.get(id).routine_id, steps=steps)


@action(REPLAYS, needs=Right.APPROVE, follow=_REPLAY)
def replays_resume(webapps: WebAppService, origin: Origin, *, id: str) -> Replay:
    """Go on from the step where a replay lost its target, without doing the earlier steps again."""
    failed = webapps.library.replays.get(id)
    webapps.live(failed.webapp_id).require_halted_by(id)
    return webapps.replay(webapps.library.routines.get(failed.routine_id), origin, failed.inputs, failed)


def replay_job(starter: RoutineStarter, target: str, given: StartArguments) -> ScheduledJob:
    starter.check(target, given)
    routine = starter.find(target)
    arguments = {"id": routine.id, "inputs": given.inputs or {}}
    return ScheduledJob(
        kind=Schedulable.ROUTINE, target=routine.id, name=routine.name, action=routines_replay.name, arguments=arguments
    )
