from autoclawd.app.features.whatsapp.bot.matching import folded
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.values import Font
from autoclawd.app.whatsapp.commands import Call, Role, UserError, command

_SWITCH = {"on": True, "off": False}
_OPTIONS: dict[str, dict[str, object]] = {
    "reactions": {**_SWITCH},
    "downloads": {**_SWITCH},
    "phishing": {**_SWITCH},
    "font": {font.value: font for font in Font},
}


@command(usage="[NAME VALUE]", example="font bold", role=Role.ADMIN)
def settings(call: Call) -> str:
    """Show or change this chat's options. In the owner's chat, the bot's settings."""
    name, _, value = call.text.partition(" ")
    if call.is_owner:
        if value:
            call.act("settings_set", key=f"whatsapp.{folded(name)}", value=value.strip())
        return "\n".join(f"{key}: {each}" for key, each in call.parts.settings.of(WhatsAppSettings))
    change = {}
    if call.text:
        if not (choices := _OPTIONS.get(name := folded(name))):
            raise UserError(f"The options are: {', '.join(_OPTIONS)}.")
        if (value := folded(value).strip()) not in choices:
            raise UserError(f"{name} can be: {', '.join(choices)}.")
        change = {name: choices[value]}
    chat = call.parts.directory.change(call.message.account, call.message.chat, **change)
    return "\n".join(
        f"{option}: {word}"
        for option, words in _OPTIONS.items()
        for word, meaning in words.items()
        if getattr(chat, option, None) == meaning
    )
