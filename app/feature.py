"""What a feature declares. The core knows a feature only through these hooks, and each exists for a present use."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol

from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.recipes import Recipe
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable, ScheduledJob, StartArguments
from autoclawd.app.domain.tasks import Task
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from aiohttp.web import AbstractRouteDef
    from numpy import float32
    from numpy.typing import NDArray
    from sqlalchemy import MetaData

    from autoclawd.app.domain.answers import DirectAnswer
    from autoclawd.app.domain.forgetting import ForgetRequest
    from autoclawd.app.domain.runs import RunTool
    from autoclawd.app.domain.starting import Arrival, Automation, Outcome
    from autoclawd.app.events import Event
    from autoclawd.app.loops import Loop
    from autoclawd.app.settings.schema import SettingsSchema
    from autoclawd.app.settings.section import FeatureSettings
    from autoclawd.app.storage.database import Database
    from autoclawd.app.storage.home_folders import HomeFolder, HomeFolders
    from autoclawd.app.storage.stricter import RestoreRules
    from autoclawd.app.storage.traces.rules import ForgettingRules

AsyncCall = Callable[[Origin, str, Mapping[str, Any]], Awaitable[Any]]


class SpokenStarter(Protocol):
    """Things that the owner starts by saying their name."""

    def named_in(self, text: str) -> str | None:
        """The id of what these words order to be run."""

    def start(self, origin: Origin, name: str, said_at: datetime) -> str | None:
        """What to reply, or None if these same words have already started it."""


class Starter(Protocol):
    """One kind of automation, for searches, triggers and orders by name. Each method's `id` names one of them."""

    @property
    def kind(self) -> Schedulable: ...

    @property
    def progress(self) -> type[Event]:
        """It is published when the outcome of one may have changed."""

    def automations(self) -> list[Automation]: ...

    def find(self, id: str) -> Automation: ...

    def version(self, id: str) -> str:
        """It changes with what the automation does, and so ends a standing grant."""

    def check(self, id: str, given: StartArguments) -> None:
        """Refuses what could not be started, whatever arrives."""

    def start_granted(self, id: str, given: StartArguments, arrival: Arrival) -> str:
        """Starts it as `observed`, for a caller that has checked the grant. Gives the id of what was started."""

    def outcome(self, started: str) -> Outcome: ...


class SpokenReport(Protocol):
    """A report that the owner asks for by its name, and that needs no model."""

    def is_asked_for(self, text: str) -> bool: ...

    def answer(self) -> DirectAnswer: ...


class Feature:
    """The base of the class in each `features/NAME/feature.py`.

    Every command loads that file, so it imports little at the top, and a hook imports what it needs when it is called.
    """

    # The features whose code this one imports.
    needs: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """That of its folders."""
        return type(self).__module__.split(".")[-2]

    def settings(self) -> FeatureSettings | None:
        """Its section, which it reads with `settings.of(ItsSettings)`, and its limits on how long things are kept."""
        return None

    def events(self) -> ModuleType | None:
        """The module that declares them, for the reference."""
        return None

    def tables(self) -> ModuleType | None:
        """The module that declares them. A migration makes them, and an export holds each as JSON."""
        return None

    def folders(self) -> Iterable[HomeFolder]:
        """Its folders in the home."""
        return ()

    def forgetting(self) -> ForgettingRules | None:
        """Where its tables hold words, for forgetting, its preview and retention."""
        return None

    def while_erasing(self, services: Services, request: ForgetRequest) -> AbstractContextManager[None]:
        """It surrounds the erasing of rows, for whatever the feature holds outside the database and its folders."""
        return nullcontext()

    def export(self, database: Database) -> Mapping[str, Iterable[str]]:
        """More files for an export: the lines of each, by its name."""
        return {}

    def restoring(self) -> RestoreRules | None:
        """What a restore stops, and what it keeps of the present database because that is stricter."""
        return None

    def loops(self, services: Services) -> dict[str, Loop]:
        """What runs for as long as the app does, by the name under which a failure is shown."""
        return {}

    def routes(self, services: Services, call: AsyncCall) -> Iterable[AbstractRouteDef]:
        """Routes of the local server. Its actions, in `actions/`, need none."""
        return ()

    def probes(self) -> dict[str, Callable[..., str]]:
        """For `doctor`. Each is a function of services that returns what it found, or raises with the cure."""
        return {}

    def problems(self, services: Services) -> list[str]:
        """What is damaged in its files, for the status."""
        return []

    def run_tools(self, services: Services, task: Task) -> Iterable[RunTool]:
        """More tools for the run of a task."""
        return ()

    def spoken_starter(self, services: Services) -> SpokenStarter | None:
        """What "run NAME" can start."""
        return None

    def spoken_report(self, services: Services) -> SpokenReport | None:
        """What can be asked for in words, besides the core's reports."""
        return None

    def sound_listener(self, services: Services) -> Callable[[Source, NDArray[float32]], None] | None:
        """It is handed each block of sound that hearing captures, and must not wait."""
        return None

    def scheduled_job(
        self, services: Services, kind: Schedulable, target: str, given: StartArguments
    ) -> ScheduledJob | None:
        """How to start one of its own things on a schedule. What could not be started now is refused now."""
        return None

    def starter(self, services: Services) -> Starter | None:
        """Its kind of automation, which searches find, and which triggers and orders by name start."""
        return None

    def lacks(self, services: Services, recipe: Recipe) -> Iterable[str]:
        """Why the steps of a capability that use this feature cannot run, each with its cure."""
        return ()

    def shown_to_agent(self, services: Services, result: Any) -> Any:
        """An action's result, without whatever of its own a model may not see."""
        return result

    def ask_owner(self, services: Services, origin: Origin, action: str, arguments: Mapping[str, Any]) -> Card | None:
        """Put before the owner a call that an agent or a voice was refused."""
        return None


class Features:
    """The features of this app, in the order of their list. Each property joins their declarations to the core's."""

    def __init__(self, features: tuple[Feature, ...]) -> None:
        self._features = features

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    @cached_property
    def settings_schema(self) -> SettingsSchema:
        from autoclawd.app.settings.schema import SettingsSchema

        return SettingsSchema(filter(None, (feature.settings() for feature in self)))

    @cached_property
    def database_schema(self) -> MetaData:
        from autoclawd.app.storage.tables import core_schema

        for feature in self:
            feature.tables()
        return core_schema()

    @cached_property
    def folders(self) -> HomeFolders:
        from autoclawd.app.storage.home_folders import HomeFolders

        return HomeFolders(folder for feature in self for folder in feature.folders())

    @cached_property
    def forgetting(self) -> ForgettingRules:
        from autoclawd.app.storage.traces.holdings import CORE_RULES

        return CORE_RULES.joined(filter(None, (feature.forgetting() for feature in self)))
