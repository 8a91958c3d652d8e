"""A record of the edits that take a task to a status: written before they are made, and kept for Undo."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.storage.home import write_atomically
from autoclawd.app.system.file_attributes import Attributes
from autoclawd.app.tasks.branches import Checkout
from autoclawd.app.tasks.edits import Edit
from autoclawd.app.tasks.entries import FileContent, PathEntry
from autoclawd.app.tasks.workspace import Workspace

# Format 1 held the files' bytes themselves, and named no run and no branch.
FORMAT = 2


@dataclass(frozen=True, kw_only=True)
class EditJournal:
    """The bytes of its edits are in the snapshots of the run `run_id`."""

    task_id: str
    run_id: str
    status: TaskStatus
    folder: Path
    checkout: Checkout
    edits: Sequence[Edit]

    def save(self, file: Path) -> None:
        stored = {
            "format": FORMAT,
            "task": self.task_id,
            "run": self.run_id,
            "status": self.status,
            "folder": str(self.folder),
            "checkout": [self.checkout.branch, self.checkout.commit, self.checkout.at],
            "edits": [[edit.path, _encoded(edit.before), _encoded(edit.after)] for edit in self.edits],
        }
        write_atomically(file, json.dumps(stored).encode())

    @classmethod
    def load(cls, file: Path, runs_folder: Path) -> "EditJournal":
        try:
            stored = json.loads(file.read_bytes())
            run = Workspace(runs_folder / stored.get("run", ""))
            return cls(
                task_id=stored["task"],
                run_id=stored.get("run", ""),
                status=TaskStatus(stored["status"]),
                folder=Path(stored["folder"]),
                checkout=Checkout(*stored.get("checkout", (None, None, file.stat().st_mtime))),
                edits=[Edit(path, _decoded(old, run), _decoded(new, run)) for path, old, new in stored["edits"]],
            )
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UserError(f"The record of what was written is damaged: {file}.") from None


def _encoded(entry: PathEntry | None) -> dict[str, Any] | None:
    if entry is None:
        return None
    stored: dict[str, Any] = {"mode": entry.mode, "id": entry.content.id, "size": entry.content.size}
    if attributes := entry.attributes:
        extended = {name: base64.b64encode(value).decode() for name, value in attributes.extended.items()}
        stored |= {"owner": attributes.owner, "group": attributes.group, "extended": extended}
    return stored


def _decoded(stored: dict[str, Any] | list[Any] | None, run: Workspace) -> PathEntry | None:
    if stored is None:
        return None
    if isinstance(stored, list):
        return PathEntry(stored[0], FileContent.of(base64.b64decode(stored[1])))
    extended = {name: base64.b64decode(value) for name, value in stored.get("extended", {}).items()}
    attributes = Attributes(stored["owner"], stored["group"], extended) if "owner" in stored else None
    return PathEntry(stored["mode"], run.snapshots.content(stored["id"], stored["size"]), attributes)
