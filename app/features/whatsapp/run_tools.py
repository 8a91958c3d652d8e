"""The tool with which a run sends a message."""

from collections.abc import Mapping
from typing import Any

from autoclawd.app.domain.recipients import recipient
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.whatsapp.actions.whatsapp import whatsapp_send
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.providers.claude_options import RunTool
from autoclawd.app.registry import Registry
from autoclawd.app.tasks.policy import WHATSAPP_TOOL

_MESSAGE = {
    "type": "object",
    "properties": {
        "to": {
            "type": "string",
            "description": "'me' for the user, a phone number with its country code, or a group's id.",
        },
        "text": {"type": "string"},
    },
    "required": ["to", "text"],
}


def sending_tools(accounts: AccountStore, registry: Registry) -> list[RunTool]:
    def send(arguments: Mapping[str, Any]) -> str:
        # The policy lets the call through only once the owner has granted this recipient.
        to = recipient(str(arguments.get("to", "")))
        registry.perform(Origin.OWNER, whatsapp_send, to=to, text=arguments.get("text", ""))
        return "It is in the outbox."

    description = "Send a WhatsApp message from the user's account. The user is asked about each new recipient."
    tool = RunTool(name=WHATSAPP_TOOL, description=description, schema=_MESSAGE, call=send)
    return [tool] if accounts.root().address else []
