"""What a forgetting has yet to do, kept on disk so that the next start can finish one that was killed."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from autoclawd.app.domain.forgetting import ForgetRequest
from autoclawd.app.registry import as_json
from autoclawd.app.storage.home import Home, remove_locked, write_atomically
from autoclawd.app.storage.traces.found import Traces


def forgetting_folder(home: Home) -> Path:
    return home.unfinished / "forgetting"


@dataclass
class ForgettingJournal:
    """The request, the keyring's names for passwords in use, and what was found in each home so far.

    Erasing a file may take away the only sign that a row or another file belongs with it, so `found` is written first.
    """

    request: ForgetRequest
    passwords: set[str]
    found: dict[str, Traces] = field(default_factory=dict)

    @classmethod
    def load(cls, home: Home) -> "ForgettingJournal | None":
        file = forgetting_folder(home) / "journal.json"
        if not file.exists():
            return None
        stored: dict[str, Any] = json.loads(file.read_bytes())
        [kind] = (each for each in get_args(ForgetRequest) if each.__name__ == stored["kind"])
        found = {place: Traces().add(ids) for place, ids in stored["found"].items()}
        return cls(TypeAdapter(kind).validate_python(stored["wish"]), set(stored["passwords"]), found)

    def save(self, home: Home) -> None:
        stored = {
            "kind": type(self.request).__name__,
            # The name that the journal has had since the first release.
            "wish": as_json(asdict(self.request)),
            "passwords": sorted(self.passwords),
            "found": {place: traces.by_name() for place, traces in self.found.items()},
        }
        forgetting_folder(home).mkdir(parents=True, exist_ok=True)
        write_atomically(forgetting_folder(home) / "journal.json", json.dumps(stored, default=list).encode())

    def note(self, home: Home, place: str, found: Traces) -> Traces:
        found.add(self.found.get(place, Traces()).by_name())
        if found:
            self.found[place] = found
            self.save(home)
        return found

    @staticmethod
    def remove(home: Home) -> None:
        remove_locked(forgetting_folder(home))
