"""A webhook's call. Its token opens that one webhook, and nothing else."""

import hmac
import json
from contextlib import suppress
from dataclasses import dataclass

from autoclawd.app.capabilities.starting.arrivals import short_hash
from autoclawd.app.capabilities.starting.triggers import TriggerRunner, token_hash
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.starting import Arrival
from autoclawd.app.storage.triggers import TriggerStore


@dataclass(frozen=True)
class Webhooks:
    """Checks a caller's token, and starts the trigger with what it sent."""

    store: TriggerStore
    triggers: TriggerRunner

    def admits(self, id: str, token: str) -> bool:
        with suppress(NotFound):
            return hmac.compare_digest(self.store.get(id).token_hash or "", token_hash(token))
        return False

    def receive(self, id: str, body: bytes, idempotency_key: str) -> str | None:
        """The id of what was started, or None if a call with this key has already started it."""
        marks = [f"call:{short_hash(idempotency_key.encode(errors='replace'))}"] if idempotency_key else []
        return self.triggers.start(id, Arrival(body=body, fields=_fields(body)), marks)


def _fields(body: bytes) -> dict[str, str]:
    """Those of a JSON object, as text. Any other body has none."""
    try:
        sent = json.loads(body, parse_float=str)
    except (ValueError, RecursionError):
        return {}
    plain = sent.items() if isinstance(sent, dict) else ()
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in plain
        if isinstance(value, str | int)
    }
