"""The heavy parts. Each is imported and built on first use, which most commands never come to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from autoclawd.app.assembly.ground import Ground
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.loops import once
from autoclawd.app.memory.answering import Answerer
from autoclawd.app.storage.answers import AnswerStore

if TYPE_CHECKING:
    from autoclawd.app.archive.parts import Archive
    from autoclawd.app.capabilities.parts import Capabilities
    from autoclawd.app.features.assistant.parts import Assistant
    from autoclawd.app.features.learning.parts import Learning
    from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers
    from autoclawd.app.features.webapps.service import WebAppService
    from autoclawd.app.features.whatsapp.service import WhatsAppService
    from autoclawd.app.features.workflows.parts import Workflows
    from autoclawd.app.memory.parts import Memory
    from autoclawd.app.memory.search.index import SearchIndex
    from autoclawd.app.pipeline.judgement import Judgement
    from autoclawd.app.projects.indexer import ProjectIndexer
    from autoclawd.app.scheduler.schedules import Schedules
    from autoclawd.app.screen.parts import Screen
    from autoclawd.app.setup.parts import Setup


T = TypeVar("T")


def built_once(build: Callable[["Parts", Ground], T]) -> Callable[["Parts"], T]:
    return lambda parts: parts.built.setdefault(build, once(partial(build, parts, parts.ground)))()


class Parts:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.built: dict[object, Callable[[], Any]] = {}

    @built_once
    def judgement(self, ground: Ground) -> "Judgement":
        from autoclawd.app.pipeline.judgement import Judgement

        return Judgement(
            database=ground.database,
            settings=ground.settings,
            ledger=ground.ledger,
            chat=ground.chat,
            answerer=self.answerer(),
            memory=self.memory,
            board=ground.workshop.board,
            platform=ground.platform,
            backlog=ground.backlog,
            names=ground.names,
            index_of=self.project_indexer().get,
            on_added=lambda task: self.screen().go_with(task) if ground.is_app else None,
            call=ground.registry.call,
            bus=ground.bus,
            stop=ground.stop,
        )

    @built_once
    def answerer(self, ground: Ground) -> Answerer:
        return Answerer(AnswerStore(ground.database), ground.observations, ground.chat, ground.bus)

    @built_once
    def project_indexer(self, ground: Ground) -> "ProjectIndexer":
        from autoclawd.app.projects.indexer import ProjectIndexer

        return ProjectIndexer(
            home=ground.home,
            projects=ground.projects.all,
            bus=ground.bus,
            stop=ground.stop,
            is_behind=lambda: ground.backlog.is_behind,
            is_app=ground.is_app,
        )

    @built_once
    def index(self, ground: Ground) -> "SearchIndex":
        from autoclawd.app.memory.search.index import SearchIndex

        return SearchIndex(
            database=ground.database,
            settings=ground.settings,
            bus=ground.bus,
            stop=ground.stop,
            is_behind=lambda: ground.backlog.is_behind,
            is_app=ground.is_app,
        )

    @built_once
    def memory(self, ground: Ground) -> "Memory":
        from autoclawd.app.memory.parts import Memory
        from autoclawd.app.pipeline.mentions import named_in

        return Memory(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            chat=ground.chat,
            named_in=named_in,
            is_quiet=lambda: not any(map(ground.backlog.untranscribed, Source)),
            bus=ground.bus,
        )

    @built_once
    def workflows(self, ground: Ground) -> "Workflows":
        from autoclawd.app.features.workflows.parts import Workflows

        return Workflows(
            home=ground.home,
            database=ground.database,
            launcher=self.capabilities().launcher,
            board=ground.workshop.board,
            registry=ground.registry,
            bus=ground.bus,
            stop=ground.stop,
            is_app=ground.is_app,
        )

    @built_once
    def schedules(self, ground: Ground) -> "Schedules":
        from autoclawd.app.scheduler.schedules import Schedules

        return Schedules(ground.database, ground.bus, ground.registry.call)

    @built_once
    def webapps(self, ground: Ground) -> "WebAppService":
        from autoclawd.app.features.webapps.service import WebAppService

        return WebAppService(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            ledger=ground.ledger,
            environment=ground.environment,
            host=ground.host,
            bus=ground.bus,
        )

    @built_once
    def archive(self, ground: Ground) -> "Archive":
        from autoclawd.app.archive.parts import Archive

        return Archive(
            ground.home,
            ground.database,
            ground.settings,
            self.memory(),
            ground.forgotten_speech,
            ground.workshop,
            self.webapps(),
            ground.bus.publish,
        )

    @built_once
    def capabilities(self, ground: Ground) -> "Capabilities":
        from autoclawd.app.capabilities.parts import Capabilities

        return Capabilities(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            keys=ground.keys,
            environment=ground.environment,
            bus=ground.bus,
        )

    @contextmanager
    def watching(self) -> Iterator[ScreenView | None]:
        ground = self.ground
        ground.switch.amend(is_learning=True)
        self.screen().watcher.hold("learning", True)
        try:
            yield self.screen().watcher.view
        finally:
            self.screen().watcher.hold("learning", False)
            ground.switch.amend(is_learning=False)

    @built_once
    def learning(self, ground: Ground) -> "Learning":
        from autoclawd.app.features.learning.parts import Learning

        return Learning(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            chat=ground.chat,
            board=ground.workshop.board,
            capabilities=self.capabilities(),
            watching=self.watching,
            bus=ground.bus,
        )

    @built_once
    def screen(self, ground: Ground) -> "Screen":
        from autoclawd.app.screen.parts import Screen

        return Screen(
            home=ground.home,
            database=ground.database,
            on_stored=lambda stored: self.judgement().screen_tasks.consider(stored),
            settings=ground.settings,
            environment=ground.environment,
            pause=ground.switch.pause_in_force,
            is_behind=lambda: ground.backlog.is_behind,
            bus=ground.bus,
        )

    @built_once
    def surroundings(self, ground: Ground) -> "SurroundingsWatchers":
        from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers

        return SurroundingsWatchers(
            senses=ground.platform.senses(),
            snippets=ground.snippets,
            database=ground.database,
            settings=ground.settings,
            ledger=ground.ledger,
            is_paused=lambda at: bool(ground.switch.pause_in_force(at)),
            bus=ground.bus,
        )

    @built_once
    def assistant(self, ground: Ground) -> "Assistant":
        from autoclawd.app.features.assistant.parts import Assistant

        built = Assistant(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            chat=ground.chat,
            platform=ground.platform,
            registry=ground.registry,
            bus=ground.bus,
        )
        ground.at_close(built.dot.wait)
        return built

    @built_once
    def whatsapp(self, ground: Ground) -> "WhatsAppService":
        from autoclawd.app.features.whatsapp.service import WhatsAppService

        return WhatsAppService(
            home=ground.home,
            database=ground.database,
            settings=ground.settings,
            ledger=ground.ledger,
            chat=ground.chat,
            importer=ground.importer,
            judgement=self.judgement,
            call=ground.registry.call,
            bus=ground.bus,
            stop=ground.stop,
            is_app=ground.is_app,
        )

    @built_once
    def setup(self, ground: Ground) -> "Setup":
        from autoclawd.app.setup.parts import Setup

        return Setup(
            home=ground.home,
            settings=ground.settings,
            ledger=ground.ledger,
            environment=ground.environment,
            sound=ground.sound,
            switch=ground.switch,
            transcriber=ground.transcriber,
            bus=ground.bus,
            stop=ground.stop,
        )
