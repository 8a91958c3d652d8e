"""The tool with which a run sends a message."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from autoclawd.app.domain.recipients import recipient
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.features.whatsapp.actions.whatsapp import whatsapp_send
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.registry import Registry
from autoclawd.app.signatures import as_tool
from autoclawd.app.tasks.policy import WHATSAPP_TOOL

_To = Annotated[str, Field(description="'me' for the user, a phone number with its country code, or a group's id.")]


def sending_tools(accounts: AccountStore, registry: Registry) -> list[RunTool]:
    def send_whatsapp(*, to: _To, text: str) -> str:
        """Send a WhatsApp message from the user's account. The user is asked about each new recipient."""
        # The policy lets the call through only once the owner has granted this recipient.
        registry.perform(Origin.OWNER, whatsapp_send, to=recipient(to), text=text)
        return "It is in the outbox."

    # The policy knows the tool by this name.
    tool = replace(as_tool(RunTool, send_whatsapp), name=WHATSAPP_TOOL)
    return [tool] if accounts.root().address else []
