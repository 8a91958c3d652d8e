"""Speech to text at Groq, OpenAI or any address that speaks their API. Used only when it is chosen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from autoclawd.app.domain.errors import UserError
from autoclawd.app.settings.hearing import SpeechProvider, SpeechSettings
from autoclawd.app.system.keys import KeyProvider

if TYPE_CHECKING:
    from autoclawd.app.providers.whisper import Audio

TIMEOUT_SECONDS = 8
REST_SECONDS = 30
OPENAI_MODEL = "gpt-transcribe"


@dataclass(frozen=True, kw_only=True)
class SpeechService:
    """The price is the provider's list price for its default model; an address of the user's own is taken as free."""

    provider: KeyProvider
    url: str
    model: str
    usd_an_hour: float
    shortest_billed_seconds: float = 0

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or self.url

    def cost_usd(self, seconds: float) -> float:
        return max(seconds, self.shortest_billed_seconds) * self.usd_an_hour / 3600


class RemoteFault(UserError):
    """The remote speech service did not transcribe the sound."""

    def __init__(self, message: str, rest_seconds: float = REST_SECONDS) -> None:
        super().__init__(message)
        self.rest_seconds = rest_seconds


def chosen_service(settings: SpeechSettings) -> SpeechService | None:
    match settings.provider:
        case SpeechProvider.LOCAL:
            return None
        case SpeechProvider.GROQ:
            return SpeechService(
                provider=KeyProvider.GROQ,
                url=settings.url or "https://api.groq.com/openai/v1",
                model=settings.model or "whisper-large-v3-turbo",
                usd_an_hour=0.04,
                shortest_billed_seconds=10,
            )
        case SpeechProvider.OPENAI:
            return SpeechService(
                provider=KeyProvider.OPENAI,
                url=settings.url or "https://api.openai.com/v1",
                # Other servers with this API know their model by OpenAI's older name.
                model=settings.model or ("whisper-1" if settings.url else OPENAI_MODEL),
                usd_an_hour=0 if settings.url else 0.27,
            )


def transcribe(service: SpeechService, key: str | None, audio: "Audio", language: str | None, hint: str) -> str:
    import openai

    from autoclawd.app.providers.flac import flac

    if key is None and service.usd_an_hour:
        raise RemoteFault(f"There is no key for {service.host}. Add one in Settings.")
    takes_a_list = service.model.startswith(OPENAI_MODEL)
    try:
        with openai.OpenAI(api_key=key or "none", base_url=service.url, timeout=TIMEOUT_SECONDS, max_retries=0) as api:
            answer = api.audio.transcriptions.create(
                file=("speech.flac", flac(audio), "audio/flac"),
                model=service.model,
                language=language if language and not takes_a_list else openai.omit,
                languages=[language] if language and takes_a_list else openai.omit,
                prompt=hint or openai.omit,
                response_format="json",
            )
    except openai.RateLimitError as error:
        wait = error.response.headers.get("retry-after", "")
        raise RemoteFault(
            f"{service.host} is limiting this key (429).", min(3600, int(wait)) if wait.isdecimal() else REST_SECONDS
        ) from None
    except openai.APIStatusError as error:
        raise RemoteFault(f"{service.host} refused ({error.status_code}). Check the key and speech.model.") from None
    except (openai.APIError, ValueError):
        raise RemoteFault(f"{service.host} does not answer. Check the network and speech.url.") from None
    if not isinstance(text := getattr(answer, "text", None), str):
        raise RemoteFault(f"{service.host} did not answer with a transcript. Check speech.url.")
    return text.strip()
