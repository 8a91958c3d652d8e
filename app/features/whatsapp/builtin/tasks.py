from autoclawd.app.actions.tasks import tasks_list, tasks_show
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.owner.notices import line, notice

MOST = 15


@command(usage="[ID]", role="super-admin", is_private=True, for_assistant=True)
def tasks(call: Call) -> str | None:
    """List the open tasks, or show one."""
    if call.text:
        call.replies.append(notice(call.perform(tasks_show, id=call.text.lower())))
        return None
    found = call.perform(
        tasks_list, status=[each for each in TaskStatus if each.is_open and each is not TaskStatus.POSSIBLE]
    )
    more = [f"and {len(found) - MOST} more"] if len(found) > MOST else []
    return "\n".join(["Open tasks", *map(line, found[:MOST]), *more]) if found else "No task is open."
