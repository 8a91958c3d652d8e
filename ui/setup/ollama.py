"""The step for Ollama. Installing, starting and pulling are a click each, and each says first what it will do."""

from autoclawd.app.actions.settings import settings_set
from autoclawd.app.actions.setup import ollama_install, ollama_pull, ollama_start, ollama_status
from autoclawd.app.domain.setup import OllamaState, OllamaStatus, SetupJob
from autoclawd.app.settings.models import AnalysisProvider
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.form import FormRow
from autoclawd.ui.dashboard.settings.field import setting_field
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Chip
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.setup.step import Download, SetupStep, card, relabel
from autoclawd.ui.state import AppState

# How it stands, what the button does, and what that means.
_WORDING = {
    OllamaState.OFF: ("Switched off", "Use Ollama", "The language model is switched off in Settings."),
    OllamaState.ABSENT: (
        "Not installed",
        "Install Ollama",
        "Downloads Ollama's own build, of up to 2 GB, into your user's folder. Or get it yourself from ollama.com.",
    ),
    OllamaState.STOPPED: ("Not running", "Start Ollama", "From then on it starts with AutoClawd, and ends with it."),
    OllamaState.UNREACHABLE: ("No answer", "Look again", "Start it on the machine at {url}, or empty its address."),
    OllamaState.NO_MODEL: ("No model", "Pull the model", "Ollama downloads {model}. A small model takes about 2 GB."),
    OllamaState.READY: ("Ready", "", "It answers at {url}, and has {model}."),
}


class OllamaStep(SetupStep):
    """Installs and starts Ollama and pulls its model, each on a click."""

    name = "Ollama"

    def __init__(self, state: AppState, bridge: Bridge) -> None:
        super().__init__(state, bridge)
        self._found: OllamaState | None = None
        self._is_starting = False
        self._chip = Chip("Looking")
        self._act = button("", self._advance, "primary")
        self._standing = FormRow("Ollama", self._chip, self._act)
        self._download = Download(bridge, self._ended)
        self._lay_out(
            "A language model of your own",
            "This is optional. Without it, tasks are still found and run. With Ollama, they get better titles, "
            "misheard names are repaired, and your questions are answered on this machine.",
            card(self._standing),
            self._download,
            self._problem,
            card(setting_field("analysis.model", state, bridge), setting_field("analysis.url", state, bridge)),
        )
        self._act.hide()
        state.settings_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        self._bridge.call(ollama_status).then(self._show).catch(self._problem.say)

    def _show(self, status: OllamaStatus) -> None:
        self._found, is_ready = status.state, status.state is OllamaState.READY
        standing, verb, note = _WORDING[status.state]
        self._chip.say("Starting" if self._is_starting else standing, Tone.GOOD if is_ready else Tone.SECONDARY)
        self._standing.note.say(note.format(url=status.url, model=status.model))
        relabel(self._act, "" if self._download.job or self._is_starting else verb)
        self._mark(is_ready)

    def _advance(self) -> None:
        self._problem.say("")
        match self._found:
            case OllamaState.OFF:
                self._bridge.call(settings_set, key="analysis.provider", value=AnalysisProvider.AUTO).catch(
                    self._problem.say
                )
                return
            case OllamaState.ABSENT:
                self._download.begin(SetupJob.INSTALL, ollama_install)
            case OllamaState.STOPPED:
                self._is_starting = True
                self._bridge.call(ollama_start).then(lambda _: self._ended("")).catch(self._ended)
            case OllamaState.NO_MODEL:
                self._download.begin(SetupJob.PULL, ollama_pull)
        self._act.hide()
        self.refresh()

    def _ended(self, problem: str) -> None:
        self._is_starting = False
        self._problem.say(problem)
        self.refresh()
