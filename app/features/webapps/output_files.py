"""Outputs as files, in a folder for each replay, which is backed up and forgotten with it."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.features.webapps.csv_text import as_csv_file
from autoclawd.app.features.webapps.folders import OUTPUTS
from autoclawd.app.features.webapps.values.outputs import DOWNLOAD_BYTES, OutputKind, ReplayOutput
from autoclawd.app.features.webapps.values.routines import Replay
from autoclawd.app.storage.home import Home, remove, write_atomically
from autoclawd.app.tasks.attachments import free_name

# Tables and values are written here when they are wanted as files, so that no download has the same name.
_WRITTEN = "written"


def output_named(replay: Replay, name: str | None) -> tuple[str, ReplayOutput]:
    """With no name, its only output."""
    found = [each for each in replay.outputs.items() if name in (None, each[0])]
    if len(found) != 1:
        known = f"Name one of: {', '.join(replay.outputs)}." if replay.outputs else "It has none."
        raise NotFound(f"That names no single output of the replay {replay.id}. {known}")
    return found[0]


class OutputFiles:
    """Keeps a copy of each download, since the owner may move or change the one in Downloads."""

    def __init__(self, home: Home) -> None:
        self._root = OUTPUTS.within(home)

    def keep(self, replay_id: str, download: Path) -> str:
        """Gives the copy's name. Of a file that is too large, none is made."""
        folder = self._root / replay_id
        folder.mkdir(parents=True, exist_ok=True)
        name = free_name(download, {_WRITTEN, *(each.name.casefold() for each in folder.iterdir())})
        if download.stat().st_size <= DOWNLOAD_BYTES:
            shutil.copyfile(download, folder / name)
        return name

    def path_of(self, replay: Replay, name: str) -> Path:
        """A table is CSV, and a value is text."""
        output = replay.outputs[name]
        if output.kind is OutputKind.TABLE:
            return self._write(replay, f"{name}.csv", as_csv_file([output.columns, *output.rows]))
        if output.kind is OutputKind.VALUE:
            return self._write(replay, f"{name}.txt", output.text.encode())
        if not (file := self._root / replay.id / output.file).is_file():
            why = f"It was forgotten, or was over {DOWNLOAD_BYTES // 10**6} MB"
            raise UserError(f"There is no copy of the download {{{name}}}. {why}. Look in your Downloads folder.")
        return file

    def all_of(self, replay: Replay) -> list[Path]:
        """One for each table and download, and one in JSON for all of the values."""
        values = {name: each.text for name, each in replay.outputs.items() if each.kind is OutputKind.VALUE}
        files = [self.path_of(replay, name) for name in replay.outputs if name not in values]
        if values:
            files.append(self._write(replay, "values.json", json.dumps(values, indent=2, ensure_ascii=False).encode()))
        return files

    def copy(self, replay_id: str, to_id: str) -> None:
        if (folder := self._root / replay_id).exists():
            shutil.copytree(folder, self._root / to_id)

    def remove_all_but(self, replay_ids: Callable[[], set[str]]) -> None:
        """The folders are listed first, or one whose replay has just begun could go."""
        for name in {folder.name for folder in self._root.glob("*")} - replay_ids():
            remove(self._root / name)

    def _write(self, replay: Replay, name: str, content: bytes) -> Path:
        file = self._root / replay.id / _WRITTEN / name
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content)
        return file
