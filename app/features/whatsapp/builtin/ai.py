from datetime import timedelta
from itertools import takewhile

from autoclawd import resources
from autoclawd.app.domain.chat import ChatFailed, Message, ModelReply, Steering, UserMessage
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import HealthChanged, Publish
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.bot.tools import BotTools
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.services import Services

THREAD_LASTS = timedelta(hours=1)
TURNS = 20
ROUNDS = 4
_AUDIENCES = {
    True: "You are talking with your owner, in their own chat.",
    False: "You are talking with a guest. You know nothing of your owner, and cannot reach them or their computer.",
}


def _thread(call: Call) -> list[Message]:
    """The log holds it: each earlier message, with the answer as its memo. An empty memo ends a thread."""
    turns = call.message_store.memos(
        call.message, call.command, call.message.at - THREAD_LASTS, limit=TURNS, of_sender=True
    )
    kept = list(takewhile(lambda turn: turn[1], reversed(turns)))
    return [message for said, answer in reversed(kept) for message in (UserMessage(said), ModelReply(answer))]


@command(usage="QUESTION, or stop", example="what can you do?")
def ai(call: Call, chat: ChatClient, services: Services, publish: Publish) -> str:
    """Talk to the assistant."""
    if not call.text:
        raise UserError(f"Ask something, as in: {call.prefix}ai what can you do?")
    if folded(call.text).strip(".!") == "stop":
        call.remember("")
        return "I will be quiet until I am called."
    instructions = resources.prompt("whatsapp").format(
        name=call.settings.of(WhatsAppSettings).name,
        today=f"{now():%A %Y-%m-%d, %H:00}",
        audience=_AUDIENCES[call.is_owner],
        role=call.role,
    )
    purpose = SpendingPurpose.CHAT if call.is_owner else SpendingPurpose.GUEST
    thread = [*_thread(call), UserMessage(call.text)]
    tools = services.call(BotTools, call=call).offered()
    try:
        turn = chat.turn(call.origin, purpose, instructions, thread, tools, steering=Steering(rounds=ROUNDS))
    except ChatFailed as error:
        if call.is_owner:
            raise
        # It may name the owner's provider, address or budget.
        publish(HealthChanged("WhatsApp assistant", f"The assistant could not answer a WhatsApp guest. {error}"))
        raise UserError("The assistant cannot answer now. Try again later.") from None
    publish(HealthChanged("WhatsApp assistant", None))
    answer = turn.reply.text.strip() or "I have no answer to that."
    call.remember(answer)
    return answer
