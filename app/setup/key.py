"""Whether Anthropic accepts a key. Listing its models is free, and sends nothing but the credentials."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.ledger import Ledger
from autoclawd.app.providers.anthropic_credentials import Credentials, anthropic_url, custom_headers
from autoclawd.app.system.keys import AUTH_TOKEN

PATIENCE_SECONDS = 10
_FAULTS = {
    401: "Anthropic refused that key (401). Copy the whole of it again, or make a new one in the Console.",
    403: "Anthropic does not permit that key, or this region (403). Check the account in the Console.",
    404: "That address does not list models (404), so the key cannot be tested. Check ANTHROPIC_BASE_URL.",
}


def require_accepted(credentials: Credentials, environment: Mapping[str, str], ledger: Ledger) -> None:
    url = anthropic_url(environment).rstrip("/")
    headers = httpx.Headers({"anthropic-version": "2023-06-01"})
    proofs = {"x-api-key": credentials.key, "authorization": credentials.token and f"Bearer {credentials.token}"}
    try:
        headers.update({name: value for name, value in proofs.items() if value})
        headers.update(custom_headers(environment))
        ledger.settle(ledger.reserve(SpendingPurpose.KEY_TEST, urlsplit(url).hostname or url, 0), 0)
        status = httpx.get(f"{url}/v1/models?limit=1", headers=headers, timeout=PATIENCE_SECONDS).status_code
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        raise UserError(
            "Anthropic cannot be reached. Check the network, or keep the key untested in Settings."
        ) from None
    if status == httpx.codes.UNAUTHORIZED and credentials.token:
        raise UserError(f"{urlsplit(url).hostname} refused {AUTH_TOKEN} (401). Start AutoClawd with a valid one.")
    if status != httpx.codes.OK:
        raise UserError(_FAULTS.get(status, f"Anthropic could not test the key ({status}). Try again in a minute."))
