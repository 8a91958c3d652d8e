"""Lists of paths that a run's folder keeps in files."""

import json
from collections.abc import Collection
from pathlib import Path

from autoclawd.app.storage.home import write_atomically


def read_paths(file: Path) -> list[str]:
    return list(json.loads(file.read_bytes())) if file.exists() else []


def write_paths(file: Path, paths: Collection[str]) -> None:
    write_atomically(file, json.dumps(sorted(paths)).encode())
