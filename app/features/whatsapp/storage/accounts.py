"""The accounts. Their keys are not here, but in the home's whatsapp folder."""

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.recipients import number_in
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.storage.sql import PlainSql
from autoclawd.app.features.whatsapp.values import Account, AccountState
from autoclawd.app.storage.database import Database

# Known beforehand, so that chats can be enabled and tried with no account.
FIRST = "main"
MOST = 8


class AccountStore:
    """Keeps the list of accounts in the database, and knows which is the root."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sql = PlainSql(database)

    def all(self) -> list[Account]:
        """The root first. A paired one is `stopped`, for all that the database knows."""
        query = "SELECT id, address, is_root, is_logged_out FROM whatsapp_accounts ORDER BY is_root DESC, id"
        return [_account(*row) for row in self._sql.rows(query)]

    def root(self) -> Account:
        return next(iter(self.all()), Account(id=FIRST, address=None, is_root=True, state=AccountState.UNPAIRED))

    def get(self, name: str | None) -> Account:
        """By its id or its number. With neither, the root."""
        if name is None:
            return self.root()
        for account in self.all():
            if name == account.id or (account.address and f"+{name.lstrip('+')}" == number_in(account.address)):
                return account
        raise NotFound(f"There is no WhatsApp account {name[:40]!r}. `autoclawd whatsapp status` lists them.")

    def add(self) -> Account:
        with self._database.write():
            if len(others := self.all()) >= MOST:
                raise UserError(f"There can be {MOST} WhatsApp accounts at most. Remove one first.")
            id = new_id() if others else FIRST
            self._sql.insert("whatsapp_accounts", {"id": id, "is_root": not others, "is_logged_out": False})
            self._database.announce(WhatsAppChanged())
            return self.get(id)

    def amend(self, id: str, **columns: object) -> None:
        self._change(
            f"UPDATE whatsapp_accounts SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?",
            *columns.values(),
            id,
        )

    def make_root(self, id: str) -> None:
        self._change("UPDATE whatsapp_accounts SET is_root = (id = ?)", id)

    def remove(self, id: str) -> None:
        with self._database.write():
            self._change("DELETE FROM whatsapp_accounts WHERE id = ?", id)
            self._sql.change("DELETE FROM whatsapp_chats WHERE account = ?", id)

    def _change(self, query: str, *values: object) -> None:
        with self._database.write():
            self._sql.change(query, *values)
            self._database.announce(WhatsAppChanged())


def _account(id: str, address: str | None, is_root: int, is_logged_out: int) -> Account:
    state = AccountState.STOPPED if address else AccountState.UNPAIRED
    if is_logged_out:
        state = AccountState.LOGGED_OUT
    return Account(id=id, address=address, is_root=bool(is_root), state=state)
