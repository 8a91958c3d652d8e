"""Routines, for whatever starts an automation of any kind."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.starting import Arrival, Automation, Outcome
from autoclawd.app.events import Event
from autoclawd.app.features.webapps.action_log import log_of
from autoclawd.app.features.webapps.events import ReplayChanged
from autoclawd.app.features.webapps.inputs import checked_inputs, chooses_files
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.outputs import ReplayOutput
from autoclawd.app.features.webapps.values.routines import Routine, file_inputs_of

ROWS_TOLD = 10


@dataclass(frozen=True)
class RoutineStarter:
    """The `Starter` of routines."""

    webapps: WebAppService
    kind: Schedulable = Schedulable.ROUTINE
    progress: type[Event] = ReplayChanged

    def automations(self) -> list[Automation]:
        return list(map(_as_automation, self.webapps.library.routines.all()))

    def find(self, id: str) -> Automation:
        return _as_automation(self.webapps.library.routines.get(id))

    def version(self, id: str) -> str:
        log = log_of(self.webapps.library.routines.get(id))
        return hashlib.sha256(json.dumps(log, sort_keys=True).encode()).hexdigest()

    def check(self, id: str, given: StartArguments) -> None:
        if given.context or given.project or given.files:
            raise UserError("A routine takes only its inputs. Leave out the context, the project and the files.")
        checked_inputs(self.webapps.library.routines.get(id), given.inputs or {})

    def start_granted(self, id: str, given: StartArguments, arrival: Arrival) -> str:
        """A file that has arrived goes to the first upload whose file the owner has not fixed."""
        routine = self.webapps.library.routines.get(id)
        uploads = file_inputs_of(routine.steps)
        inputs = arrival.inputs((name for name in routine.inputs if name not in uploads), given.inputs)
        if arrival.file and (free := [name for name in routine.inputs if name in uploads and name not in inputs]):
            inputs[free[0]] = str(arrival.file)
        return self.replay_granted(routine, inputs, [str(arrival.file), *(given.inputs or {}).values()])

    def replay_granted(self, routine: Routine, inputs: Mapping[str, str], allowed_files: Collection[str]) -> str:
        """A standing grant covers any text, but no file besides the `allowed_files`."""
        if chooses_files(routine, {name: value for name, value in inputs.items() if value not in allowed_files}):
            raise Forbidden("Only the owner can choose the files that a routine uploads.")
        return self.webapps.replay(routine, Origin.OBSERVED, checked_inputs(routine, inputs)).id

    def outcome(self, started: str) -> Outcome:
        replay = self.webapps.library.replays.get(started)
        result = "\n".join(f"{name}: {_as_text(output)}" for name, output in replay.outputs.items())
        return Outcome(status=replay.status, reason=replay.reason, result=result)


def _as_text(output: ReplayOutput) -> str:
    return "\n".join([str(output), *(" | ".join(row) for row in output.rows[:ROWS_TOLD])])


def _as_automation(routine: Routine) -> Automation:
    return Automation(kind=Schedulable.ROUTINE, id=routine.id, name=routine.name, inputs=tuple(routine.inputs))
