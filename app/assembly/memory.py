"""Builders of the services that remember and search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Source
from autoclawd.app.services import Process, Services

if TYPE_CHECKING:
    from autoclawd.app.hearing.backlog import SpeechBacklog
    from autoclawd.app.memory.fact_extractor import FactExtractor
    from autoclawd.app.memory.pages import WorldModelFiles
    from autoclawd.app.memory.search.index import SearchIndex
    from autoclawd.app.projects.indexer import ProjectIndexer
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.projects import ProjectStore


def build_world_model_files(services: Services, home: Home) -> WorldModelFiles:
    from autoclawd.app.memory.pages import WorldModelFiles

    return services.call(WorldModelFiles, folder=home.world_model)


def build_fact_extractor(services: Services, backlog: SpeechBacklog) -> FactExtractor:
    from autoclawd.app.memory.fact_extractor import FactExtractor
    from autoclawd.app.pipeline.mentions import named_in

    return services.call(FactExtractor, named_in=named_in, is_quiet=lambda: not any(map(backlog.untranscribed, Source)))


def build_search_index(services: Services, backlog: SpeechBacklog, process: Process) -> SearchIndex:
    from autoclawd.app.memory.search.index import SearchIndex

    return services.call(SearchIndex, is_behind=lambda: backlog.is_behind, is_app=process.is_app)


def build_project_indexer(
    services: Services, projects: ProjectStore, backlog: SpeechBacklog, process: Process
) -> ProjectIndexer:
    from autoclawd.app.projects.indexer import ProjectIndexer

    return services.call(
        ProjectIndexer, projects=projects.all, is_behind=lambda: backlog.is_behind, is_app=process.is_app
    )
