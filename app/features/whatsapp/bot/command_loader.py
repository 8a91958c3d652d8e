"""Loads the built-in commands and the user's own. A file that has been saved since is loaded again when next needed."""

import importlib
import importlib.metadata
import pkgutil
import re
import shlex
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from pathlib import Path
from types import ModuleType

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.text import plain
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.features.whatsapp.bot.declaring import BotCommand, BotJob, DeclaredFunction
from autoclawd.app.features.whatsapp.folders import COMMANDS
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.features.whatsapp.values import CommandInfo
from autoclawd.app.services import Services
from autoclawd.app.storage.home import Home
from autoclawd.app.system.bundle import IS_BUNDLED

LARGEST_BYTES = 1_000_000
_BUILT_IN = "autoclawd.app.features.whatsapp.builtin"


@dataclass(frozen=True)
class LoadedCommands:
    """`problems` is by the name of the command or, if its file did not load, of the file without its suffix."""

    commands: dict[str, BotCommand] = field(default_factory=dict)
    jobs: dict[str, BotJob] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)

    def listing(self) -> list[CommandInfo]:
        return [
            *(
                CommandInfo(name=name, description=each.description, usage=each.usage, role=each.role)
                for name, each in sorted(self.commands.items())
            ),
            *(CommandInfo(name=name, description=each.description, when=each.when) for name, each in self.jobs.items()),
            *(CommandInfo(name=name, problem=problem) for name, problem in self.problems.items()),
        ]


class CommandLoader:
    """Gives the commands and jobs that there are now, built in or in the home's commands folder."""

    def __init__(self, home: Home, services: Services, publish: Publish) -> None:
        self._folder = COMMANDS.within(home)
        self._services = services
        self._publish = publish
        self._lock = threading.Lock()
        self._loaded: dict[tuple[Path, int, int], list[DeclaredFunction] | str] = {}
        self._current: LoadedCommands | None = None

    def current(self, *, afresh: bool = False) -> LoadedCommands:
        """`afresh` also tries the broken files again, since a package may have been installed."""
        with self._lock:
            files = sorted(filter(None, map(_version, self._folder.glob("[!._]*.py"))))
            if afresh:
                importlib.invalidate_caches()
            elif self._current and files == list(self._loaded):
                return self._current
            kept = {key: found for key, found in self._loaded.items() if not (afresh and isinstance(found, str))}
            self._loaded = {key: kept.get(key) or _load(key[0]) for key in files}
            self._current = current = LoadedCommands()
            _add_to(current, map(self._with_services, _built_in()))
            for (file, _, _), found in self._loaded.items():
                if isinstance(found, str):
                    current.problems[folded(file.stem)] = found
                else:
                    _add_to(current, found)
            self._publish(HealthChanged("WhatsApp commands", " ".join(current.problems.values()) or None))
            return current

    def _with_services(self, declared: DeclaredFunction) -> DeclaredFunction:
        """A built-in function asks for services by the types of its further parameters, as an action does."""

        @wraps(declared.run)
        def run(given: object) -> object:
            return self._services.call(partial(declared.run, given))

        return replace(declared, run=run)


def _built_in() -> Iterator[DeclaredFunction]:
    for module in pkgutil.iter_modules(importlib.import_module(_BUILT_IN).__path__, f"{_BUILT_IN}."):
        yield from _declared_in(importlib.import_module(module.name))


def _version(file: Path) -> tuple[Path, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        # An editor may be replacing it at this very moment.
        return None
    return file, status.st_mtime_ns, status.st_size


def _declared_in(module: ModuleType) -> list[DeclaredFunction]:
    return [each for each in vars(module).values() if isinstance(each, DeclaredFunction)]


def _load(file: Path) -> list[DeclaredFunction] | str:
    """Compiled here, since Python's own cache misses a second save within the same second."""
    module = ModuleType(f"autoclawd_commands_{file.stem}")
    sys.modules[module.__name__] = module
    module.__file__ = str(file)
    try:
        if file.stat().st_size > LARGEST_BYTES:
            return f"{file.name} is over the limit of 1 MB. Keep its data in a file of its own."
        if b"\0" in (source := file.read_bytes()):
            return f"{file.name} is not UTF-8 text. Save it again as UTF-8."
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except ModuleNotFoundError as error:
        return _needs(file.name, [(error.name or "").partition(".")[0]])
    except SyntaxError as error:
        return f"{file.name}, line {error.lineno}: {error.msg}. Mend it, and save it."
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return fault_in(file, error)
    return _declared_in(module) or f"{file.name} declares nothing. Put @command() or @job(when=...) on a function."


def fault_in(file: Path, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    cause = explain(error) if isinstance(error, UserError) else f"{type(error).__name__}: {plain(str(error))[:200]}."
    return f"{file.name}{f', line {lines[-1]}' if lines else ''}: {cause} Mend it, and save it."


def _add_to(current: LoadedCommands, declared: Iterable[DeclaredFunction]) -> None:
    for each in declared:
        name = folded(str(each.name))
        if not re.fullmatch(r"[\w-]+", name):
            current.problems[name] = f"{name!r} cannot be a command's name. Use one word."
        elif name in current.commands or name in current.jobs:
            current.problems[name] = f"Two commands are called {name}, and the first is used. Rename yours."
        elif missing := [package for package in map(str, each.packages) if not is_installed(package)]:
            current.problems[name] = _needs(name, missing)
        elif isinstance(each, BotCommand):
            current.commands[name] = each
        elif isinstance(each, BotJob):
            current.jobs[name] = each


def is_installed(requirement: str) -> bool:
    name = re.split(r"[^\w.-]", requirement)[0]
    return bool(name) and any(importlib.metadata.distributions(name=name))


def _needs(name: str, packages: list[str]) -> str:
    if IS_BUNDLED:
        return f"{name} needs {', '.join(packages)}, which the packaged app cannot add. Use AutoClawd from its source."
    cure = shlex.join(["uv", "pip", "install", "--python", sys.executable, *packages])
    return f"{name} needs {', '.join(packages)}. Run `{cure}` and then `autoclawd whatsapp commands`."
