"""One connection writes, under one lock; readers have their own."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import cast

from sqlalchemy import Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from autoclawd.app.domain.errors import Damaged, UserError
from autoclawd.app.events import Event, HealthChanged, Publish


class DatabaseUnusable(UserError):
    """A fault of the disk or the file, and not of what was asked."""


class DatabaseFull(DatabaseUnusable):
    """The disk is full."""


class _Corrupt(DatabaseUnusable, Damaged):
    pass


def suspicion_of(path: Path) -> Path:
    """An empty file, there once damage has been met."""
    return path.with_suffix(".suspect")


def open_engine(path: Path, *pragmas: str) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    # hide_parameters keeps heard text out of error messages.
    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1, hide_parameters=True)
    # Left to itself, the driver would run reads and schema changes outside any transaction.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


@contextmanager
def explaining_faults(path: Path) -> Iterator[None]:
    """Turn the faults of the disk and the file into something that the user can mend."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        match getattr(cause, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                cure = "It was left as it is. Start AutoClawd again, or run `autoclawd repair`, to set it aside."
                raise _Corrupt(f"The database {path} is damaged: {cause}. {cure}") from None
            case sqlite3.SQLITE_FULL:
                raise DatabaseFull(f"The disk is full, so nothing can be stored in {path}. Free some space.") from None
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                cure = "Check the free space and the folder's permissions."
            case sqlite3.SQLITE_BUSY:
                cure = "Close the other program that has it open."
            case _:
                raise
        raise DatabaseUnusable(f"The database {path} cannot be used: {cause}. {cure}") from None


def connection_of(session: Session) -> sqlite3.Connection:
    """Past SQLAlchemy, for work on so many rows that its own would cost more than the queries do."""
    return cast(sqlite3.Connection, session.connection().connection.driver_connection)


def as_stored(moment: datetime) -> str:
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


class _Transaction(threading.local):
    session: Session | None = None


class Database:
    """Gives out transactions, and publishes their events once they are committed."""

    def __init__(self, path: Path, publish: Publish) -> None:
        self._path = path
        self._publish = publish
        # Without fullfsync, a commit on macOS may not outlast a power cut. Other systems ignore it.
        self._writer = open_engine(path, "foreign_keys=ON", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON")
        self._readers = open_engine(path, "query_only=ON")
        self._lock = threading.RLock()
        self._open = _Transaction()
        self._news: list[Event] = []
        self._fault: DatabaseUnusable | None = None

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction. Writes and reads inside it, on this thread, join it."""
        if self._open.session is not None:
            yield self._open.session
            return
        with self._lock:
            self._news = []
            try:
                with self._reporting_faults(), Session(self._writer) as session, session.begin():
                    self._open.session = session
                    # A transaction that changes nothing succeeds on a full disk too.
                    changes = connection_of(session).total_changes if self._fault else None
                    yield session
                    session.flush()
                    has_stored = changes is not None and connection_of(session).total_changes > changes
            finally:
                self._open.session = None
            if has_stored and not isinstance(self._fault, Damaged):
                self._fault = None
                self._publish(HealthChanged("database", None))
            # Still under the lock, so that listeners see changes in the order in which they were made.
            for news in self._news:
                self._publish(news)

    @contextmanager
    def read(self) -> Iterator[Session]:
        if self._open.session is not None:
            yield self._open.session
            return
        with self._reporting_faults(), Session(self._readers) as session:
            yield session

    def announce(self, news: Event) -> None:
        """Publish an event once the open transaction has been committed."""
        self._news.append(news)

    def empty_the_log(self) -> None:
        """Until then, the write-ahead log still holds what was deleted."""
        with self._bare() as connection:
            if all(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] for _ in range(6)):
                raise UserError(f"Something is still reading {self._path}. Close it, and do this again.")

    def copy_to(self, path: Path) -> None:
        """A fault here is the copy's, and is kept out of this database's status."""
        with (
            explaining_faults(path),
            closing(self._readers.raw_connection()) as reader,
            closing(sqlite3.connect(path)) as copy,
        ):
            cast(sqlite3.Connection, reader.driver_connection).backup(copy)

    def replace_with(self, path: Path) -> None:
        """Whole, or not at all."""
        with self._bare() as connection, closing(sqlite3.connect(path)) as source:
            source.backup(connection)

    @contextmanager
    def held(self) -> Iterator[None]:
        """No other thread writes until the block has ended."""
        with self._lock:
            yield

    @contextmanager
    def _bare(self) -> Iterator[sqlite3.Connection]:
        """The writer, with no transaction."""
        with self._lock, explaining_faults(self._path), closing(self._writer.raw_connection()) as held:
            yield cast(sqlite3.Connection, held.driver_connection)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        """A loop that fails is started again, and then looks well. This stays in the status until it is over."""
        try:
            with explaining_faults(self._path):
                yield
        except DatabaseUnusable as fault:
            if isinstance(fault, Damaged):
                with suppress(OSError):
                    suspicion_of(self._path).touch()
            if self._fault is None:
                self._fault = type(fault)(str(fault))
                self._publish(HealthChanged("database", str(fault)))
            raise

    def close(self) -> None:
        with self._lock:
            self._readers.dispose()
            self._writer.dispose()
