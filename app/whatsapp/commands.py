"""What a file in the home's commands folder imports."""

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.whatsapp.bot.calls import Call, Tick
from autoclawd.app.features.whatsapp.bot.declaring import command, job
from autoclawd.app.features.whatsapp.values import Role

__all__ = ["Call", "Role", "Tick", "UserError", "command", "job"]
