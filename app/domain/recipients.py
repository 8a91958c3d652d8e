"""Who a message can be sent to, as a grant names them: the owner, a phone number or a group."""

import re

from autoclawd.app.domain.errors import UserError

ME = "me"
PHONES = "@s.whatsapp.net"
GROUPS = "@g.us"


def address_of(text: str) -> str:
    """Of a phone number as people write it, or of a group's id."""
    if re.fullmatch(r"[\d-]{5,40}@(g\.us|lid)", text := text.strip(), re.ASCII):
        return text
    if re.fullmatch(r"[1-9]\d{6,14}", digits := re.sub(r"^(00|@?\+?)|[\s().-]", "", text.removesuffix(PHONES)), re.A):
        return digits + PHONES
    raise UserError(
        f"{text[:40]!r} is neither a phone number with its country code, as in +1 202 555 0123, nor a group's id."
    )


def number_in(address: str) -> str:
    return f"+{address.removesuffix(PHONES)}" if address.endswith(PHONES) else address


def recipient(text: str) -> str:
    """As a grant names it."""
    return ME if text.strip().lower() == ME else number_in(address_of(text))
