"""The workflows that there are: the owner's, and the prebuilt ones that the owner has not changed."""

import itertools
import threading
from dataclasses import replace

from autoclawd import resources
from autoclawd.app.capabilities.index_file import IndexFile
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.skills import as_slug
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import LibraryChanged, Publish
from autoclawd.app.features.workflows.folders import WORKFLOWS
from autoclawd.app.features.workflows.records import as_record, parse_workflow
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowSource
from autoclawd.app.storage.home import Home


class WorkflowLibrary:
    """Finds, saves and removes workflows in `workflows/index.json`, over the prebuilt ones."""

    def __init__(self, home: Home, publish: Publish) -> None:
        self._own = IndexFile(WORKFLOWS.within(home) / "index.json", parse_workflow)
        self._prebuilt = IndexFile(resources.WORKFLOWS, parse_workflow)
        self._publish = publish
        self._lock = threading.Lock()

    def all(self) -> list[Workflow]:
        own = self._own.load()[0]
        return [*own.values(), *(each for slug, each in self._prebuilt.load()[0].items() if slug not in own)]

    def problems(self) -> list[str]:
        return self._own.load()[1]

    def get(self, slug: str) -> Workflow:
        if found := next((each for each in self.all() if each.slug == slug), None):
            return found
        cure = next(iter(self.problems()), "`autoclawd workflows list` shows them.")
        raise NotFound(f"There is no workflow {slug[:100]!r}. {cure}")

    def save(self, workflow: Workflow) -> Workflow:
        workflow.check()
        source = WorkflowSource.HAND if workflow.source is WorkflowSource.PREBUILT else workflow.source
        with self._lock:
            workflow = replace(workflow, slug=workflow.slug or self._free_slug(workflow.name), source=source)
            new = {"id": new_id(), "createdAt": now().isoformat(timespec="seconds")}
            saved = self._own.put(as_record(workflow, self._own.record(workflow.slug) or new))
        self._publish(LibraryChanged())
        return saved

    def remove(self, slug: str) -> Workflow:
        workflow = self.get(slug)
        if slug not in self._own.load()[0]:
            raise UserError(f"{workflow.name} comes with AutoClawd, and cannot be removed. It runs only when asked.")
        self._own.remove(slug)
        self._publish(LibraryChanged())
        return workflow

    def _free_slug(self, name: str) -> str:
        stem = as_slug(name) or "workflow"
        taken = {each.slug for each in self.all()}
        slugs = (f"{stem}-{number}" if number > 1 else stem for number in itertools.count(1))
        return next(slug for slug in slugs if slug not in taken)
