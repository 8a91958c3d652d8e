from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.matching import folded


@command(name="help", usage="[COMMAND]", example="remind", for_assistant=True)
def explain(call: Call, loader: CommandLoader) -> str:
    """List the commands, or explain one."""
    commands = loader.current().commands
    usable = {
        name: each for name, each in sorted(commands.items()) if each.is_open_to(call.role, is_owner=call.is_owner)
    }
    if not call.text:
        lines = [f"{call.prefix}{name} – {each.description}".partition("\n")[0] for name, each in usable.items()]
        ending = ["", "Anything else that you write or say here becomes a task, a note or an answer."]
        return "\n".join(["Commands", *lines, *(ending if call.is_owner else [])])
    name = folded(call.text).removeprefix(folded(call.prefix))
    if not (found := usable.get(name)):
        raise UserError(f"You have no such command. {call.prefix}help lists them.")
    lines = [f"{call.prefix}{name} {found.usage}".strip(), found.description, f"Role: {found.role}"]
    lines += [f"Example: {call.prefix}{name} {found.example}"] if found.example else []
    lines += [f"Cool-down: {found.cooldown_seconds:g} s"] if found.cooldown_seconds else []
    return "\n".join(lines)
