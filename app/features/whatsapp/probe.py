"""What `doctor` says of WhatsApp."""

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import number_in
from autoclawd.app.features.whatsapp.accounts.installing import NOT_INSTALLED, require_libmagic
from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor, is_installed
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader


def probe(supervisor: AccountSupervisor, loader: CommandLoader) -> str:
    if not (accounts := supervisor.accounts()):
        return "Not set up. It is optional, and Settings can pair an account."
    if not is_installed():
        raise UserError(NOT_INSTALLED)
    require_libmagic()
    problems = [*(each.problem for each in accounts), *loader.current(afresh=True).problems.values()]
    if any(problems):
        raise UserError(" ".join(filter(None, problems)))
    return ", ".join(f"{number_in(each.address or each.id)} is {each.state}" for each in accounts)
