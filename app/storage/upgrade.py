"""Brings a database to the newest schema, with a backup first."""

import sqlite3
from contextlib import closing
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.storage.database import explaining_faults, open_engine

MIGRATIONS = Path(__file__).parent / "migrations"


def upgrade(path: Path, backups: Path | None, migrations: Path = MIGRATIONS) -> None:
    """With no folder for `backups`, none is made. That is for a database that is itself a backup, or a copy of one."""
    # File names give the revisions, because importing Alembic would double the time that a command takes.
    known = sorted(file.name.partition("_")[0] for file in (migrations / "versions").glob("[0-9]*.py"))
    with explaining_faults(path):
        current = _revision(path)
        if current is not None and current not in known:
            raise UserError(
                f"{path} was written by a newer AutoClawd (format {current}; this one knows up to "
                f"{known[-1]}). It was left as it is. Update AutoClawd."
            )
        missing = known[known.index(current) + 1 :] if current else known
        if backups and current and missing:
            _back_up(path, backups / f"autoclawd-{current}-{now():%Y%m%d-%H%M%S}.db")
        for revision in missing:
            _migrate(path, migrations, revision)


def _revision(path: Path) -> str | None:
    with closing(sqlite3.connect(path)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not tables:
            return None
        query = "SELECT max(version_num) FROM alembic_version WHERE version_num GLOB '[0-9][0-9][0-9][0-9]'"
        revision = connection.execute(query).fetchone()[0] if "alembic_version" in tables else None
        if revision is None:
            raise UserError(f"{path} is another program's database. Move it, or set AUTOCLAWD_HOME.")
        return str(revision)


def _back_up(path: Path, backup: Path) -> None:
    backup.parent.mkdir(exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as target:
            source.backup(target)
    except sqlite3.Error:
        backup.unlink(missing_ok=True)
        raise


def _migrate(path: Path, migrations: Path, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    # Foreign keys stay off: Alembic alters a table by copying it, and the drop must not cascade.
    engine = open_engine(path, "journal_mode=WAL")
    try:
        with engine.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(migrations).replace("%", "%%"))
            command.upgrade(config, revision)
    finally:
        engine.dispose()
