from autoclawd.app.actions.settings import settings_set
from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.values import Font, Role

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
            call.perform(settings_set, key=f"whatsapp.{folded(name)}", value=value.strip())
        return "\n".join(f"{key}: {each}" for key, each in call.settings.of(WhatsAppSettings))
    change = {}
    if call.text:
        name = folded(name)
        if not (choices := _OPTIONS.get(name)):
            raise UserError(f"The options are: {', '.join(_OPTIONS)}.")
        if (value := folded(value).strip()) not in choices:
            raise UserError(f"{name} can be: {', '.join(choices)}.")
        change = {name: choices[value]}
    chat = call.directory.change(call.message.account, call.message.chat, **change)
    return "\n".join(
        f"{option}: {word}"
        for option, words in _OPTIONS.items()
        for word, meaning in words.items()
        if getattr(chat, option, None) == meaning
    )
