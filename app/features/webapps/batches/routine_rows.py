"""A routine as the job of a batch: each row is one replay."""

from collections.abc import Callable
from functools import partial

from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.batches.work import RowJob, RowResult
from autoclawd.app.features.webapps.events import ReplayChanged, WebAppChanged
from autoclawd.app.features.webapps.inputs import checked_inputs
from autoclawd.app.features.webapps.patterns import address_pattern
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.sign_in_steps import first_that_may_submit
from autoclawd.app.features.webapps.values.batches import BatchRow, RowStatus
from autoclawd.app.features.webapps.values.routines import (
    Replay,
    ReplayOutcome,
    Routine,
    file_inputs_of,
)
from autoclawd.app.features.webapps.values.webapps import PageUse


def may_have_submitted(routine: Routine, replay: Replay) -> bool:
    """A step is noted before it is begun, so this holds after a kill too. One whose target was lost was not done.

    If no step is known to send anything, as with a form that is sent by GET, any step may have.
    """
    begun = replay.step - replay.can_be_mended
    is_unchanged = len(routine.steps) == replay.steps
    first = first_that_may_submit(routine.steps, address_pattern(routine.url, ())) if is_unchanged else None
    return begun >= (first or 1)


class RoutineRows:
    """Replays a routine for a row, and says how that went."""

    kind = Schedulable.ROUTINE
    news: tuple[type[Event], ...] = (ReplayChanged, WebAppChanged)

    def __init__(self, webapps: WebAppService) -> None:
        self._webapps = webapps
        self._library = webapps.library

    def job(self, target: str) -> RowJob:
        """No input is optional: the value from teaching would be typed into every row."""
        routine = self._library.routines.get(target)
        return RowJob(
            kind=self.kind,
            target=routine.id,
            name=routine.name,
            inputs=tuple(dict.fromkeys(step.input for step in routine.steps if step.input)),
            files=frozenset(file_inputs_of(routine.steps)),
            check=partial(checked_inputs, routine),
        )

    def require_allowed(self, target: str, origin: Origin) -> None:
        routine = self._library.routines.get(target)
        if origin is not Origin.OWNER and not (routine.is_granted and origin.may(Right.READ)):
            raise Forbidden(f"Only the owner can start {routine.name}.")

    def is_busy(self, target: str) -> bool:
        app = self._library.apps.get(self._library.routines.get(target).webapp_id)
        return self._webapps.view(app).use in (PageUse.TEACHING, PageUse.REPLAYING)

    def begin(self, target: str, origin: Origin, row: BatchRow, note: Callable[[str], object]) -> None:
        # A grant may have been revoked since the row before.
        self.require_allowed(target, origin)
        routine = self._library.routines.get(target)
        if added := routine.inputs.keys() - row.inputs.keys():
            raise UserError(f"{routine.name} has gained the input {min(added)} since. Make a new batch.")
        note(self._webapps.replay(routine, origin, checked_inputs(routine, row.inputs)).id)

    def result(self, started: str) -> RowResult:
        replay = self._library.replays.brief(started)
        outputs = {name: str(output) for name, output in replay.outputs.items()}
        if replay.status is ReplayOutcome.RUNNING:
            return RowResult(RowStatus.RUNNING)
        if replay.status is ReplayOutcome.SUCCEEDED:
            return RowResult(RowStatus.DONE, outputs=outputs)
        routine = self._library.routines.get(replay.routine_id)
        was_stopped = replay.status is ReplayOutcome.STOPPED
        if may_have_submitted(routine, replay):
            return RowResult(RowStatus.UNCERTAIN, replay.reason, outputs, was_stopped)
        # As when the owner has mended the step, and gone on from it.
        if any(may_have_submitted(routine, each) for each in self._library.replays.later_alike(replay)):
            return RowResult(RowStatus.UNCERTAIN, "It was replayed with these inputs afterwards.")
        return RowResult(RowStatus.FAILED, replay.reason, was_stopped=was_stopped)

    def may_quote(self, started: str) -> bool:
        try:
            return self._webapps.may_quote(self._library.replays.brief(started))
        except NotFound:
            return False
