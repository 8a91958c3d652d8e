"""What a request to forget was found to reach."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Traces:
    """Ids, by table, of what goes. `found["name"]` gives those of any table, the core's or a feature's.

    `conversations` are kept if any of their words are. Of rows that stay, `runs` lose their transcripts, `summaries`
    their closing words, `results` the files that they drafted, and `screens` the screen that a task was given.
    `remarks` are written TABLE.COLUMN/ID, and `files` as paths in the home.
    """

    observations: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    tasks: set[str] = field(default_factory=set)
    answers: set[str] = field(default_factory=set)
    conversations: set[str] = field(default_factory=set)
    runs: set[str] = field(default_factory=set)
    summaries: set[str] = field(default_factory=set)
    results: set[str] = field(default_factory=set)
    screens: set[str] = field(default_factory=set)
    remarks: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    _others: defaultdict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))

    def __getitem__(self, name: str) -> set[Any]:
        ids: set[Any] = vars(self)[name] if name in vars(self) else self._others[name]
        return ids

    def __bool__(self) -> bool:
        return any(self.by_name().values())

    @property
    def tasks_losing_files(self) -> set[str]:
        return {path.split("/")[1] for path in self.files if path.startswith("attachments/")}

    def by_name(self) -> dict[str, set[Any]]:
        return {name: ids for name, ids in vars(self).items() if name != "_others"} | self._others

    def add(self, more: Mapping[str, Iterable[Any]]) -> "Traces":
        for name, ids in more.items():
            self[name].update(ids)
        return self
