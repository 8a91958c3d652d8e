from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.owner.notices import moment
from autoclawd.app.features.whatsapp.owner.self_chat import SelfChat
from autoclawd.app.features.whatsapp.values import OutgoingMessage

MOST_IN_A_CHAT = 20


@command(usage="WHAT and WHEN", example="call the bank tomorrow at 9", cooldown_seconds=5, for_assistant=True)
def remind(call: Call, self_chat: SelfChat) -> str | None:
    """Be reminded in this chat."""
    said = call.message.at.astimezone()
    reading = read_dues(likely_due(find_times(f"Remind {call.text}")), said)
    if not reading.dues:
        problem = f"I did not understand “{reading.unclear}”. " if reading.unclear else ""
        raise UserError(f"{problem}Say when, as in: {call.prefix}remind call the bank tomorrow at 9")
    what = call.text.removeprefix("me ").removeprefix("to ")
    if call.is_owner:
        call.replies += self_chat.heed(replace(call.message, text=f"Remind me to {what}"), call.origin)
        return None
    # A guest's reminder is only a message that waits. It never becomes one of the owner's tasks.
    if any(due.repeat for due in reading.dues):
        raise UserError("A reminder in this chat cannot repeat. Name each time instead.")
    if call.outbox.postponed(call.message.chat) + len(reading.dues) > MOST_IN_A_CHAT:
        raise UserError(f"This chat already has {MOST_IN_A_CHAT} reminders. Wait until one is due.")
    whom = f" for {call.message.sender_name}" if call.message.sender_name else ""
    call.replies += [OutgoingMessage(text=f"Reminder{whom}: {what}", due_at=due.at) for due in reading.dues]
    return f"I will remind you on {' and '.join(moment(due.at) for due in reading.dues)}."
