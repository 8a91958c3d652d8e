"""The steps of the first run."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, SecretStr

from autoclawd.app.actions.settings import KEYS
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.setup import (
    MicrophoneTest,
    OllamaState,
    OllamaStatus,
    Permission,
    ReaderOffer,
    SetupJob,
    SpeechChoice,
)
from autoclawd.app.events import Publish, SetupRequested
from autoclawd.app.services import Process
from autoclawd.app.settings.models import AnalysisProvider
from autoclawd.app.system.keys import NO_KEY, KeyProvider, KeyStatus, checked_key

if TYPE_CHECKING:
    from autoclawd.app.providers.chat.client import ChatClient
    from autoclawd.app.setup.jobs import SetupJobs
    from autoclawd.app.setup.ollama_server import OllamaServer
    from autoclawd.app.setup.service import Setup
    from autoclawd.app.storage.settings_file import SettingsFile
    from autoclawd.app.system.keys import Keys

SETUP = CommandGroup("setup", HelpSection.SETUP, "The steps of the first run.")
PERMISSIONS = CommandGroup("permissions", HelpSection.SETUP, "What the system has to allow.")
OLLAMA = CommandGroup("ollama", HelpSection.SETUP, "Find, install and start Ollama, and pull its model.")


@action(SETUP, needs=Right.CONFIGURE)
def setup_open(process: Process, publish: Publish) -> None:
    """Bring up the set-up window of the running app."""
    process.require_app()
    publish(SetupRequested())


@action(SETUP, needs=Right.CONFIGURE, shows_progress=True)
def setup_speech(setup: Setup) -> Path | None:
    """Download the speech model, and show its folder. The microphone stays as it is."""
    return setup.get_speech_model()


@action(SETUP, needs=Right.CONFIGURE, shows_progress=True)
def setup_choose_speech(setup: Setup) -> SpeechChoice | None:
    """Time Whisper on this machine, and download and use the best one that it keeps up with.

    If hearing.language is en, that is the English version.
    """
    return setup.choose_speech_model()


@action(SETUP, needs=Right.CONFIGURE)
def setup_microphone(
    setup: Setup, *, seconds: Annotated[float, Field(gt=0, le=60, description="How long to wait for it.")] = 20
) -> MicrophoneTest | None:
    """Listen for one sentence, and show its words. It is neither stored nor sent."""
    return setup.test_microphone(seconds)


@action(SETUP, needs=Right.CONFIGURE)
def setup_key(setup: Setup, keys: Keys, process: Process, *, key: SecretStr) -> KeyStatus:
    """Test an Anthropic key, and keep it in the system keyring. With no keyring, the app holds it until it quits."""
    from autoclawd.app.providers.anthropic_credentials import Credentials

    secret = checked_key(key.get_secret_value())
    setup.test_key(Credentials(key=secret))
    try:
        keys.set(KeyProvider.ANTHROPIC, secret)
    except UserError:
        if not process.is_app:
            raise
        keys.hold(KeyProvider.ANTHROPIC, secret)
    return keys.status(KeyProvider.ANTHROPIC)


@action(SETUP, needs=Right.CONFIGURE, internal=True)
def setup_readers(settings: SettingsFile, chat: ChatClient) -> list[ReaderOffer]:
    """Show the clouds that could read likely tasks with your keys, and what a typical day costs. Nothing is sent."""
    from autoclawd.app.pipeline.reader_offers import reader_offers

    return list(reader_offers(settings.current, chat))


@action(SETUP, needs=Right.CONFIGURE)
def setup_reader(settings: SettingsFile, chat: ChatClient, *, provider: AnalysisProvider) -> list[ReaderOffer]:
    """Choose who reads likely tasks. A cloud is sent those passages from now on; auto keeps them off any cloud."""
    from autoclawd.app.pipeline.reader_offers import reader_offers
    from autoclawd.app.providers.chat.reader_service import CLOUD_MODELS

    analysis = settings.current.analysis
    if provider in CLOUD_MODELS and provider is not analysis.provider:
        # Refuses if there is no key.
        chat.reader(analysis.model_copy(update={"provider": provider}))
        if analysis.cloud_model != "auto":
            settings.set("analysis.cloud_model", "auto")
    settings.set("analysis.provider", provider)
    return list(reader_offers(settings.current, chat))


@action(SETUP, needs=Right.CONFIGURE)
def setup_cancel(jobs: SetupJobs, *, job: SetupJob) -> None:
    """Stop a download, or the test of the microphone."""
    jobs.cancel(job)


@action(KEYS, needs=Right.CONFIGURE)
def keys_test(keys: Keys, setup: Setup) -> KeyStatus:
    """Ask Anthropic whether it accepts the key in use. This costs nothing."""
    status = keys.status(KeyProvider.ANTHROPIC)
    credentials = setup.credentials(keys)
    if credentials is None and status.cloud:
        raise UserError(f"Runs go through {status.cloud}, which has no free test. Run a task to try it.")
    if credentials is None:
        raise UserError(NO_KEY)
    for secret in filter(None, (credentials.key, credentials.token)):
        checked_key(secret)
    setup.test_key(credentials)
    return status


@action(PERMISSIONS, needs=Right.CONFIGURE)
def permissions_list() -> list[Permission]:
    """Show what the system has to allow, and whether it does."""
    from autoclawd.app.system.permissions import permissions

    return permissions()


@action(PERMISSIONS, needs=Right.CONFIGURE)
def permissions_open(*, name: str) -> None:
    """Open the system's settings at one permission."""
    from autoclawd.app.system.permissions import open_settings, permissions

    found = [each for each in permissions() if each.opener and each.name.casefold() == name.casefold()]
    if not found:
        raise NotFound(f"This system has no settings for {name[:40]!r}. Run: autoclawd permissions list")
    open_settings(found[0])


@action(OLLAMA, needs=Right.CONFIGURE)
def ollama_status(ollama_server: OllamaServer) -> OllamaStatus:
    """Show whether Ollama is installed, answers, and has the model."""
    return ollama_server.status()


@action(OLLAMA, needs=Right.CONFIGURE, shows_progress=True)
def ollama_install(setup: Setup, ollama_server: OllamaServer) -> OllamaStatus:
    """Download Ollama's own build into your user's data folder, unless there is an Ollama already."""
    if _in_use(ollama_server).state is OllamaState.ABSENT:
        setup.install_ollama()
    return ollama_server.status()


@action(OLLAMA, needs=Right.CONFIGURE)
def ollama_start(process: Process, ollama_server: OllamaServer, settings: SettingsFile) -> OllamaStatus:
    """Start Ollama now, and from now on with the app. It ends when the app does."""
    process.require_app()
    server = ollama_server
    if _in_use(ollama_server).state not in (OllamaState.NO_MODEL, OllamaState.READY):
        server.start()
        if not settings.variable("startup.ollama"):
            settings.set("startup.ollama", True)
    return server.status()


@action(OLLAMA, needs=Right.CONFIGURE, shows_progress=True)
def ollama_pull(setup: Setup, ollama_server: OllamaServer) -> OllamaStatus:
    """Have Ollama download analysis.model. A pull that was stopped goes on where it was."""
    if _in_use(ollama_server).state not in (OllamaState.NO_MODEL, OllamaState.READY):
        raise UserError("Ollama does not answer. Start it in set-up, or run: autoclawd ollama start")
    setup.pull_model()
    return ollama_server.status()


def _in_use(ollama_server: OllamaServer) -> OllamaStatus:
    if (status := ollama_server.status()).state is OllamaState.OFF:
        raise UserError("The language model is switched off. Run: autoclawd settings set analysis.provider auto")
    return status
