"""The home folder: where things are, and which process serves it."""

import hmac
import itertools
import json
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from autoclawd.app.domain.errors import UserError

# Windows refuses to delete a read-only file, as all of git's objects are. Elsewhere only the folder's mode counts.
READ_ONLY_FILES_STAY = sys.platform == "win32"


def sync_to_disk(descriptor: int) -> None:
    """On macOS, fsync leaves the bytes in the drive's own cache, which a power cut empties. See fsync(2)."""
    if sys.platform == "darwin":
        import fcntl

        # Some network drives do not have it.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Readers, and a crash, see the old file or the new one, never a part."""
    draft = path.with_name(f".autoclawd-{secrets.token_hex(4)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            sync_to_disk(file.fileno())
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """By their paths within it. A script can be run."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content, 0o700 if content.startswith(b"#!") else 0o600)


def remove(path: Path) -> None:
    """A file or a whole folder. Of a link, only the link."""
    if path.is_dir() and not path.is_symlink():
        remove_locked(path)
    else:
        remove_file(path)


def remove_file(path: Path) -> None:
    _unlock_file(path)
    path.unlink(missing_ok=True)


def _unlock_file(path: Path) -> None:
    if READ_ONLY_FILES_STAY and path.is_file() and not path.is_symlink():
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


def remove_locked(folder: Path) -> None:
    """A run may have left folders that cannot be written to. Any other failure must not pass for success."""
    # This first pass does not mind that a run's folder may be being tidied at the same moment.
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        for inner in [folder, *folder.rglob("*")]:
            if inner.is_dir() and not inner.is_symlink():
                inner.chmod(0o700)
            else:
                _unlock_file(inner)
        shutil.rmtree(folder)


def unused(parent: Path, name: str, suffix: str = "") -> Path:
    numbered = (f"{name} {number}" for number in itertools.count(2))
    paths = (parent / f"{each}{suffix}" for each in itertools.chain([name], numbered))
    return next(path for path in paths if not os.path.lexists(path))


@dataclass(frozen=True, kw_only=True)
class Instance:
    """The process that serves a home: the app, or a command that is taking a while."""

    pid: int
    host: str
    port: int
    is_app: bool

    @property
    def url(self) -> str:
        return f"http://[{self.host}]:{self.port}" if ":" in self.host else f"http://{self.host}:{self.port}"


@dataclass(frozen=True)
class Home:
    """Where the core keeps each thing, in the home folder or in a backup, which has the same shape."""

    path: Path

    @classmethod
    def open(cls, path: Path | None = None) -> "Home":
        path = Path(path or os.environ.get("AUTOCLAWD_HOME") or "~/.autoclawd").expanduser().resolve()
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if path.stat().st_mode & 0o077:
                path.chmod(0o700)
        except OSError as error:
            raise UserError(
                f"The home folder {path} cannot be used: {error.strerror}. Set AUTOCLAWD_HOME to another."
            ) from None
        return cls(path)

    @property
    def database(self) -> Path:
        return self.path / "autoclawd.db"

    @property
    def settings(self) -> Path:
        return self.path / "settings.toml"

    @property
    def windows(self) -> Path:
        return self.path / "windows.ini"

    @property
    def runs(self) -> Path:
        return self.path / "runs"

    @property
    def attachments(self) -> Path:
        return self.path / "attachments"

    @property
    def audio(self) -> Path:
        return self.path / "audio"

    @property
    def screenshots(self) -> Path:
        return self.path / "screenshots"

    @property
    def world_model(self) -> Path:
        return self.path / "world-model"

    @property
    def skills(self) -> Path:
        return self.path / "openclaw-skills"

    @property
    def skill_environments(self) -> Path:
        return self.path / "skill-environments"

    @property
    def capabilities(self) -> Path:
        return self.path / "capabilities"

    @property
    def project_indexes(self) -> Path:
        return self.path / "project-index"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def unfinished(self) -> Path:
        """The journals of a forgetting, a restore, a backup or an export. It is empty unless one is under way."""
        return self.path / "unfinished"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def screenshot_of(self, observation_id: str) -> Path:
        return self.screenshots / f"{int(observation_id)}.jpg"

    def index_of(self, project_id: str) -> Path:
        return self.project_indexes / f"{project_id}.npz"

    def sound_of(self, utterance: str) -> Path:
        return self.audio / f"utterance-{utterance}.flac"

    def token(self) -> str:
        """The owner's bearer token. The holder of the lock makes it before it serves."""
        file = self.path / "token"
        if not file.exists() or not file.read_bytes().strip():
            write_atomically(file, secrets.token_urlsafe(32).encode())
        return file.read_text("utf-8").strip()

    def agent_token(self) -> str:
        """A lesser token for MCP clients. It changes with the owner's, and does not reveal it."""
        return hmac.new(self.token().encode(), b"agent", "sha256").hexdigest()

    def app_url(self) -> str | None:
        instance = self.instance()
        return instance.url if instance and instance.is_app else None

    def instance(self) -> Instance | None:
        try:
            return Instance(**json.loads((self.path / "instance.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def announce(self, instance: Instance | None) -> None:
        file = self.path / "instance.json"
        if instance is None:
            file.unlink(missing_ok=True)
        else:
            write_atomically(file, json.dumps(asdict(instance)).encode())
