"""A bare JSON array of records with slugs, which people edit and share. What is not understood is kept as it is."""

import json
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.limits import INDEX_BYTES
from autoclawd.app.storage.home import write_atomically

T = TypeVar("T")


class IndexFile(Generic[T]):
    """`parse` gives the value of one record, or raises a `UserError`. A changed file is read again."""

    def __init__(self, path: Path, parse: Callable[[object], T]) -> None:
        self.path = path
        self._parse = parse
        self._lock = threading.RLock()
        self._content: bytes | None = None
        self._loaded: tuple[dict[str, T], list[str]] = {}, []

    def load(self) -> tuple[dict[str, T], list[str]]:
        """The sound records by slug, and what is wrong with the others."""
        with self._lock:
            try:
                if (content := self._read()) != self._content:
                    self._loaded = self._parsed(self._records(content))
                    self._content = content
            except (UserError, OSError) as error:
                return {}, [explain(error)]
            return self._loaded

    def record(self, slug: str) -> dict[str, Any] | None:
        """As it stands in the file."""
        records = self._records(self._read())
        place = self._place(records, slug)
        return None if place is None else dict(records[place])

    def put(self, record: Mapping[str, Any]) -> T:
        """Adds a record, or changes these fields of the one with its slug."""
        with self._lock:
            records = self._records(self._read())
            if (place := self._place(records, _slug(record))) is None:
                place = len(records)
                records.append({})
            records[place] |= record
            value = self._parse(records[place])
            self._write(records)
            return value

    def remove(self, slug: str) -> None:
        with self._lock:
            records = self._records(self._read())
            if (place := self._place(records, slug)) is not None:
                self._write(records[:place] + records[place + 1 :])

    def _place(self, records: list[Any], slug: str) -> int | None:
        for place, record in enumerate(records):
            if _slug(record) == slug:
                try:
                    self._parse(record)
                except UserError:
                    continue
                return place
        return None

    def _parsed(self, records: list[Any]) -> tuple[dict[str, T], list[str]]:
        values: dict[str, T] = {}
        problems = []
        for number, record in enumerate(records, 1):
            try:
                value = self._parse(record)
                if _slug(record) in values:
                    raise UserError("An earlier record has the same `slug`. Give it another.")
                values[_slug(record)] = value
            except UserError as error:
                named = f" ({_slug(record)[:60]!r})" if _slug(record) else ""
                problems.append(f"Record {number}{named} of {self.path} is skipped. {error}")
        return values, problems

    def _read(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                content = file.read(INDEX_BYTES + 1)
        except FileNotFoundError:
            return b""
        if len(content) > INDEX_BYTES:
            raise UserError(f"{self.path} is over the limit of {INDEX_BYTES // 10**6} MB. Take some records out.")
        return content

    def _records(self, content: bytes) -> list[Any]:
        try:
            records = json.loads(content) if content.strip() else []
        except json.JSONDecodeError as error:
            raise UserError(f"{self.path} is not valid JSON at line {error.lineno}: {error.msg}. Mend it.") from None
        except (ValueError, RecursionError):
            raise UserError(f"{self.path} is not JSON in UTF-8. Save it again as that.") from None
        if not isinstance(records, list):
            raise UserError(f"{self.path} must hold a bare array. Put its records between [ and ].")
        return records

    def _write(self, records: list[Any]) -> None:
        content = (json.dumps(records, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
        if len(content) > INDEX_BYTES:
            raise UserError(f"{self.path} would be over the limit of {INDEX_BYTES // 10**6} MB. Take some records out.")
        self.path.parent.mkdir(exist_ok=True)
        write_atomically(self.path.resolve(), content)


def _slug(record: object) -> str:
    return str(record.get("slug") or "").strip() if isinstance(record, Mapping) else ""
