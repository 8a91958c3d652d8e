"""Everything that can be a step or be scheduled, in one shape."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.capabilities import capabilities_list
from autoclawd.app.actions.skills import skills_list
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.skills import Skill, SkillSlot
from autoclawd.app.features.webapps.actions.routines import routines_list
from autoclawd.app.features.webapps.values.routines import Routine
from autoclawd.app.features.workflows.actions.workflows import workflows_list
from autoclawd.app.features.workflows.values.workflows import Workflow
from autoclawd.app.registry import Action
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.wording import facts, shorten

_LISTS: tuple[Action[..., Any], ...] = (workflows_list, capabilities_list, routines_list, skills_list)


@dataclass(frozen=True)
class Startable:
    kind: Schedulable
    id: str
    name: str
    inputs: tuple[SkillSlot, ...] = ()
    context: str = ""
    project: str | None = None

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def label(self) -> str:
        return facts(shorten(self.name, 50), self.kind)


def _target(one: Skill | Capability | Workflow | Routine) -> Startable:
    match one:
        case Routine():
            inputs = tuple(SkillSlot(name, default=taught) for name, taught in one.inputs.items())
            return Startable(Schedulable.ROUTINE, one.id, one.name, inputs)
        case Workflow():
            return Startable(Schedulable.WORKFLOW, one.slug, one.name, one.inputs, one.context, one.project)
    return Startable(
        Schedulable.SKILL if isinstance(one, Skill) else Schedulable.CAPABILITY, one.slug, one.name, one.inputs
    )


def load_targets(bridge: Bridge, owner: QWidget, then: Callable[[dict[str, Startable]], object]) -> None:
    """`then` is given them by their keys."""
    found: dict[str, Startable] = {}

    def take(place: int, listed: list[Any]) -> None:
        found.update({each.key: each for each in map(_target, listed)})
        if place == len(_LISTS):
            then(found)
        else:
            bridge.call(_LISTS[place]).unless_deleted(owner).then(lambda more: take(place + 1, more))

    take(0, [])
