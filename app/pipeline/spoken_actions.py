"""The actions that words can call. They are declared above the pipeline, so it is handed them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autoclawd.app.declaring import Action
from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.search import Hit
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import Registry


@dataclass(frozen=True, kw_only=True)
class SpokenActions:
    """Each is called through the registry, with the rights of whoever was heard."""

    registry: Registry
    pause: Action[..., Any]
    clear: Action[..., Any]
    offer_forgetting: Action[..., Any]
    cancel: Action[..., Task]
    search: Action[..., list[Hit]]
    orders: Mapping[Intent, Action[..., Task]]
