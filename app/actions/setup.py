"""The steps of the first run."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.setup import MicrophoneTest, OllamaState, OllamaStatus, Permission, ReaderOffer, SetupJob
from autoclawd.app.events import SetupRequested
from autoclawd.app.registry import action
from autoclawd.app.settings.models import AnalysisProvider
from autoclawd.app.system.keys import NO_KEY, KeyProvider, KeyStatus, checked_key


@action(needs=Right.CONFIGURE)
def setup_open(context: Context) -> None:
    """Bring up the set-up window of the running app."""
    context.require_app()
    context.publish(SetupRequested())


@action(needs=Right.CONFIGURE)
def setup_speech(context: Context) -> Path | None:
    """Download the speech model, and show its folder. The microphone stays as it is."""
    return context.setup().get_speech_model()


@action(needs=Right.CONFIGURE)
def setup_microphone(
    context: Context, seconds: Annotated[float, Field(gt=0, le=60, description="How long to wait for it.")] = 20
) -> MicrophoneTest | None:
    """Listen for one sentence, and show its words. It is neither stored nor sent."""
    return context.setup().test_microphone(seconds)


@action(needs=Right.CONFIGURE)
def setup_key(context: Context, key: SecretStr) -> KeyStatus:
    """Test an Anthropic key, and keep it in the system keyring. With no keyring, the app holds it until it quits."""
    from autoclawd.app.providers.anthropic_credentials import Credentials

    secret = checked_key(key.get_secret_value())
    context.setup().test_key(Credentials(key=secret))
    try:
        context.keys.set(KeyProvider.ANTHROPIC, secret)
    except UserError:
        if not context.is_app:
            raise
        context.keys.hold(KeyProvider.ANTHROPIC, secret)
    return context.keys.status(KeyProvider.ANTHROPIC)


@action(needs=Right.CONFIGURE)
def setup_readers(context: Context) -> list[ReaderOffer]:
    """Show the clouds that could read likely tasks with your keys, and what a typical day costs. Nothing is sent."""
    from autoclawd.app.pipeline.reader_offers import reader_offers

    return list(reader_offers(context.settings.current, context.chat))


@action(needs=Right.CONFIGURE)
def setup_reader(context: Context, provider: AnalysisProvider) -> list[ReaderOffer]:
    """Choose who reads likely tasks. A cloud is sent those passages from now on; auto keeps them off any cloud."""
    from autoclawd.app.pipeline.reader_offers import reader_offers
    from autoclawd.app.providers.chat.reader_service import CLOUD_MODELS

    analysis = context.settings.current.analysis
    if provider in CLOUD_MODELS and provider is not analysis.provider:
        # Refuses if there is no key.
        context.chat.reader(analysis.model_copy(update={"provider": provider}))
        if analysis.cloud_model != "auto":
            context.settings.set("analysis.cloud_model", "auto")
    context.settings.set("analysis.provider", provider)
    return list(reader_offers(context.settings.current, context.chat))


@action(needs=Right.CONFIGURE)
def setup_cancel(context: Context, job: SetupJob) -> None:
    """Stop a download, or the test of the microphone."""
    context.setup().jobs.cancel(job)


@action(needs=Right.CONFIGURE)
def keys_test(context: Context) -> KeyStatus:
    """Ask Anthropic whether it accepts the key in use. This costs nothing."""
    status, credentials = context.keys.status(KeyProvider.ANTHROPIC), context.setup().credentials(context.keys)
    if credentials is None and status.cloud:
        raise UserError(f"Runs go through {status.cloud}, which has no free test. Run a task to try it.")
    if credentials is None:
        raise UserError(NO_KEY)
    for secret in filter(None, (credentials.key, credentials.token)):
        checked_key(secret)
    context.setup().test_key(credentials)
    return status


@action(needs=Right.CONFIGURE)
def permissions_list(context: Context) -> list[Permission]:
    """Show what the system has to allow, and whether it does."""
    from autoclawd.app.system.permissions import permissions

    return permissions()


@action(needs=Right.CONFIGURE)
def permissions_open(context: Context, name: str) -> None:
    """Open the system's settings at one permission."""
    from autoclawd.app.system.permissions import open_settings, permissions

    found = [each for each in permissions() if each.opener and each.name.casefold() == name.casefold()]
    if not found:
        raise NotFound(f"This system has no settings for {name[:40]!r}. Run: autoclawd permissions list")
    open_settings(found[0])


@action(needs=Right.CONFIGURE)
def ollama_status(context: Context) -> OllamaStatus:
    """Show whether Ollama is installed, answers, and has the model."""
    return context.setup().ollama.status()


@action(needs=Right.CONFIGURE)
def ollama_install(context: Context) -> OllamaStatus:
    """Download Ollama's own build into your user's data folder, unless there is an Ollama already."""
    setup = context.setup()
    if _in_use(context).state is OllamaState.ABSENT:
        setup.install_ollama()
    return setup.ollama.status()


@action(needs=Right.CONFIGURE)
def ollama_start(context: Context) -> OllamaStatus:
    """Start Ollama now, and from now on with the app. It ends when the app does."""
    context.require_app()
    server = context.setup().ollama
    if _in_use(context).state not in (OllamaState.NO_MODEL, OllamaState.READY):
        server.start()
        if not context.settings.variable("startup.ollama"):
            context.settings.set("startup.ollama", True)
    return server.status()


@action(needs=Right.CONFIGURE)
def ollama_pull(context: Context) -> OllamaStatus:
    """Have Ollama download analysis.model. A pull that was stopped goes on where it was."""
    if _in_use(context).state not in (OllamaState.NO_MODEL, OllamaState.READY):
        raise UserError("Ollama does not answer. Start it in set-up, or run: autoclawd ollama start")
    context.setup().pull_model()
    return context.setup().ollama.status()


def _in_use(context: Context) -> OllamaStatus:
    if (status := context.setup().ollama.status()).state is OllamaState.OFF:
        raise UserError("The language model is switched off. Run: autoclawd settings set analysis.provider auto")
    return status
