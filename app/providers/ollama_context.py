"""Whether a model in Ollama can hold a run. Ollama cuts off what does not fit its context, and says nothing."""

from collections.abc import Mapping
from typing import Any

import httpx

from autoclawd.app.providers.ollama import ModelUnavailable, OllamaAbsent

# What Ollama documents for Claude Code, which starts to summarise about 33,000 tokens before the end.
NEEDED_TOKENS = 64_000
ASKING_SECONDS = 30


async def context_for_run(url: str, model: str) -> int | None:
    """The tokens of context that a run would get, or None if Ollama does not tell. Raises if it cannot hold a run.

    This loads the model, which may take minutes: Ollama settles the context only then, by the memory that is free.
    """
    try:
        async with httpx.AsyncClient(base_url=url, timeout=ASKING_SECONDS, trust_env=False) as client:
            shown = _object(await client.post("/api/show", json={"model": model}))
            _require_able(model, shown)
            if shown.get("remote_host"):
                return None
            loading = await client.post("/api/generate", json={"model": model, "stream": False}, timeout=None)
            if loading.is_server_error:
                raise ModelUnavailable(f"Ollama could not load {model}. It may not fit in memory: see Ollama's log.")
            loaded = _object(await client.get("/api/ps")).get("models") or []
    except httpx.HTTPError:
        raise OllamaAbsent from None
    names = (model, f"{model}:latest")
    tokens: int | None = next((each.get("context_length") for each in loaded if each.get("model") in names), None)
    if tokens and tokens < NEEDED_TOKENS:
        raise ModelUnavailable(
            f"Ollama gives {model} a context of {tokens:,} tokens, and a run needs {NEEDED_TOKENS:,}. "
            f"In `ollama run {model}`, enter `/set parameter num_ctx {NEEDED_TOKENS}` and `/save {model}`. "
            f"Or start Ollama with OLLAMA_CONTEXT_LENGTH={NEEDED_TOKENS}, which holds for every model."
        )
    return tokens or None


def _require_able(model: str, shown: Mapping[str, Any]) -> None:
    cure = "Set runs.ollama_model to one with tools and a 64k context, such as qwen3-coder."
    facts = shown.get("model_info") or {}
    most = facts.get(f"{facts.get('general.architecture')}.context_length")
    if most and most < NEEDED_TOKENS:
        raise ModelUnavailable(f"{model} has a context of {most:,} tokens at most, too small for a run. {cure}")
    if "tools" not in shown.get("capabilities", ["tools"]):
        raise ModelUnavailable(f"{model} cannot use tools. {cure}")


def _object(response: httpx.Response) -> Mapping[str, Any]:
    """Empty from a server that passes only some of Ollama's routes on."""
    try:
        found = response.json() if response.is_success else None
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
