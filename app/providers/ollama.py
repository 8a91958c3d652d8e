"""Finding an Ollama, and what it has."""

import ipaddress
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.text import plain
from autoclawd.app.settings.models import AnalysisSettings

if TYPE_CHECKING:
    import ollama

CLOUD = "ollama.com"
PROBE_SECONDS = 2
# It says nothing while it checks what it has downloaded.
PULL_SILENCE_SECONDS = 600


class ModelUnavailable(UserError):
    """The local language model cannot be used now."""


class OllamaAbsent(ModelUnavailable):
    """No Ollama answers at the address."""

    def __init__(self) -> None:
        super().__init__("Ollama does not answer. Install it from ollama.com and start it, or check analysis.url.")


def address(settings: AnalysisSettings) -> str:
    """Where Ollama's own client would connect."""
    from ollama._client import _parse_host

    return _parse_host(settings.url or os.environ.get("OLLAMA_HOST"))


def is_local(host: str) -> bool:
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return number.is_loopback or number.is_unspecified


def _client(settings: AnalysisSettings, seconds: float) -> "ollama.Client":
    import ollama

    # A proxy named in the environment must not see what was heard.
    return ollama.Client(settings.url or None, timeout=seconds, trust_env=False)


def require_model(settings: AnalysisSettings, *, may_be_cloud: bool = True) -> str | None:
    """Raise unless Ollama answers and has the model. This sends no heard text.

    Returns the host that words for this model reach, or None if they stay on this machine.
    """
    import httpx

    try:
        # Ollama's own client drops the field that tells a cloud model under another name.
        with httpx.Client(base_url=address(settings), timeout=PROBE_SECONDS, trust_env=False) as client:
            listed = client.get("/api/tags", follow_redirects=True).raise_for_status().json()["models"] or []
        remote_hosts = {each.get("model"): each.get("remote_host") for each in listed}
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError, KeyError, AttributeError):
        raise OllamaAbsent from None
    name = next((each for each in (settings.model, f"{settings.model}:latest") if each in remote_hosts), None)
    if name is None:
        raise ModelUnavailable(f"Ollama has no model {settings.model}. Run: ollama pull {settings.model}")
    host = urlsplit(address(settings)).hostname or "localhost"
    cloud = urlsplit(str(remote_hosts[name] or "")).hostname
    if not cloud and (host == CLOUD or name.removesuffix(":latest").lower().endswith((":cloud", "-cloud"))):
        cloud = CLOUD
    if cloud and not may_be_cloud:
        raise ModelUnavailable(
            f"{settings.model} runs at {cloud}, and auto never uses a cloud. "
            "Choose a local model, or set the provider to ollama."
        )
    return cloud or (None if is_local(host) else host)


def registry_of(model: str) -> str:
    """A whole name is host/namespace/model."""
    return model.partition("/")[0] if model.count("/") > 1 else "registry.ollama.ai"


def pull(settings: AnalysisSettings, progress: Callable[[float], None], stop: threading.Event) -> None:
    import httpx
    import ollama

    layers: dict[str, tuple[int, int]] = {}
    try:
        with _client(settings, PULL_SILENCE_SECONDS) as client:
            for news in client.pull(settings.model, stream=True):
                if stop.is_set() or news.status == "success":
                    return
                if news.digest and news.total:
                    layers[news.digest] = news.completed or 0, news.total
                    done, whole = map(sum, zip(*layers.values(), strict=True))
                    progress(done / whole)
    except ollama.ResponseError as error:
        raise ModelUnavailable(
            f"Ollama could not pull {settings.model} ({plain(str(error.error)[:160])}). "
            "Check the network, the free space and analysis.model."
        ) from None
    except (ConnectionError, httpx.HTTPError, ValueError):
        pass
    raise ModelUnavailable(f"Ollama broke off while it pulled {settings.model}. Pull again, and it goes on from there.")


def can_see(settings: AnalysisSettings) -> bool:
    import httpx
    import ollama

    try:
        with _client(settings, PROBE_SECONDS) as client:
            return "vision" in (client.show(settings.model).capabilities or ())
    except (ConnectionError, httpx.HTTPError, ollama.ResponseError, ValueError):
        return False
