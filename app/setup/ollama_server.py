"""Finds Ollama, and once the owner has agreed, runs it for as long as the app runs."""

import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import Stopped, UserError
from autoclawd.app.domain.setup import OllamaState, OllamaStatus
from autoclawd.app.events import Bus, HealthChanged, Publish, SettingsChanged
from autoclawd.app.loops import turns
from autoclawd.app.providers import ollama
from autoclawd.app.settings.models import AnalysisProvider
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.children import child
from autoclawd.app.system.clouds import Cloud
from autoclawd.app.system.keys import KeyProvider
from autoclawd.app.system.ollama_builds import find_program

STARTING_SECONDS = 60
ENDING_SECONDS = 15
_KEEPER = "autoclawd.app.setup.ollama_keeper"
# How the names of the variables begin that hold our credentials, which are none of Ollama's business.
_KEYS = (
    *(provider.variable for provider in KeyProvider),
    "ANTHROPIC_",
    "CLAUDE_",
    *Cloud.BEDROCK.prefixes,
    *Cloud.VERTEX.prefixes,
)


class OllamaServer:
    """One that was running already is used, and never ended."""

    def __init__(self, settings: SettingsFile, environment: Mapping[str, str], bus: Bus, stop: threading.Event) -> None:
        self._settings = settings
        self._environment = environment
        self._bus = bus
        self._stop = stop
        self._lock = threading.Lock()
        self._running = ExitStack()

    @property
    def folder(self) -> Path:
        """Where set-up installs it. Its models go where Ollama always keeps them."""
        import platformdirs

        return platformdirs.user_data_path("autoclawd") / "ollama"

    def status(self) -> OllamaStatus:
        analysis = self._settings.current.analysis
        state = OllamaState.OFF if analysis.provider is AnalysisProvider.NONE else self._state()
        return OllamaStatus(state, ollama.address(analysis), analysis.model)

    def start(self) -> None:
        """Returns once it answers."""
        with self._lock:
            match self._state():
                case OllamaState.ABSENT:
                    raise UserError("Ollama is not installed. Install it in set-up, or from ollama.com.")
                case OllamaState.UNREACHABLE:
                    raise UserError("analysis.url names another machine. Start Ollama there, or empty that setting.")
                case OllamaState.STOPPED:
                    self._running.close()
                    self._serve()

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        was_wanted = False
        with self._bus.alarm(SettingsChanged) as changed:
            try:
                for _ in turns(changed, stop):
                    if was_wanted != (is_wanted := self._settings.current.startup.ollama):
                        was_wanted = is_wanted
                        publish(HealthChanged("Ollama", self._follow(is_wanted)))
            finally:
                self.end()

    def end(self) -> None:
        with self._lock:
            self._running.close()

    def _follow(self, is_wanted: bool) -> str | None:
        try:
            self.start() if is_wanted else self.end()
        except UserError as error:
            return str(error)
        return None

    def _state(self) -> OllamaState:
        analysis = self._settings.current.analysis
        try:
            ollama.require_model(analysis)
        except ollama.OllamaAbsent:
            if not ollama.is_local(urlsplit(ollama.address(analysis)).hostname or ""):
                return OllamaState.UNREACHABLE
            return OllamaState.STOPPED if find_program(self.folder, self._environment) else OllamaState.ABSENT
        except ollama.ModelUnavailable:
            return OllamaState.NO_MODEL
        return OllamaState.READY

    def _serve(self) -> None:
        if self._stop.is_set():
            # The loop, which ends Ollama, may be over already.
            raise Stopped
        variables = {name: "" if name.startswith(_KEYS) else value for name, value in self._environment.items()}
        variables["OLLAMA_HOST"] = ollama.address(self._settings.current.analysis)
        log = self.folder.with_suffix(".log")
        log.parent.mkdir(parents=True, exist_ok=True)
        program = find_program(self.folder, self._environment) or "ollama"
        keeper = self._running.enter_context(child(_KEEPER, str(log), program, "serve", variables=variables))
        self._running.callback(_let_go, keeper)
        deadline = time.monotonic() + STARTING_SECONDS
        while self._state() is OllamaState.STOPPED:
            if keeper.poll() is not None or time.monotonic() > deadline or self._stop.wait(0.2):
                self._running.close()
                raise Stopped() if self._stop.is_set() else UserError(f"Ollama did not start. {log} says why.")


def _let_go(keeper: "subprocess.Popen[bytes]") -> None:
    """Closes its input, and waits until it has ended Ollama."""
    with suppress(subprocess.TimeoutExpired):
        keeper.communicate(timeout=ENDING_SECONDS)
