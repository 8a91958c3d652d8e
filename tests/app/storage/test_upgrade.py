import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError
from autoclawd.app.storage.database import open_engine
from autoclawd.app.storage.upgrade import MIGRATIONS, upgrade


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def database(tmp_path):
    upgrade(tmp_path / "autoclawd.db", tmp_path / "backups")
    sql(tmp_path / "autoclawd.db", "INSERT INTO flags VALUES ('kept', 'yes')")
    return tmp_path / "autoclawd.db"


def with_migration(database, body):
    folder = shutil.copytree(MIGRATIONS, database.with_name("migrations"))
    [(newest,)] = sql(database, "SELECT version_num FROM alembic_version")
    script = f"from alembic import op\nrevision, down_revision = '9000', '{newest}'\ndef upgrade():\n    {body}\n"
    (folder / "versions/9000_next.py").write_text(script)
    return folder


# A deleted feature leaves its tables behind, so only the whole suite asks that every table is declared.
@pytest.mark.parametrize("only_declared", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_the_migrations_make_exactly_the_declared_tables(database, only_declared):
    def is_compared(name, kind, _):
        if kind != "table":
            return True
        return name in FEATURES.database_schema.tables if only_declared else not name.startswith("search_words")

    engine = open_engine(database)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_compared})
        assert compare_metadata(context, FEATURES.database_schema) == []
    engine.dispose()
    assert sql(database, "PRAGMA journal_mode") == [("wal",)]


def test_a_backup_is_made_before_a_migration_and_only_then(database, tmp_path):
    upgrade(database, tmp_path / "backups")
    assert not (tmp_path / "backups").exists()

    upgrade(database, tmp_path / "backups", with_migration(database, "op.execute('DELETE FROM flags')"))

    [backup] = (tmp_path / "backups").glob("*.db")
    assert (sql(backup, "SELECT * FROM flags"), sql(database, "SELECT * FROM flags")) == ([("kept", "yes")], [])


def test_a_migration_that_fails_changes_nothing(database, tmp_path):
    with pytest.raises(ZeroDivisionError):
        upgrade(database, tmp_path / "backups", with_migration(database, "op.drop_table('flags'); 1 / 0"))
    assert sql(database, "SELECT * FROM flags") == [("kept", "yes")]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer AutoClawd"),
        (lambda path: sql(path, "DROP TABLE alembic_version"), "another program's"),
        (lambda path: sql(path, "UPDATE alembic_version SET version_num = 'ae1027a6acf'"), "another program's"),
        (lambda path: sql(path, "DELETE FROM alembic_version"), "another program's"),
        (lambda path: path.write_bytes(b"not a database" * 100), "left as it is"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "left as it is"),
    ],
)
def test_a_newer_foreign_or_damaged_database_is_refused_and_left_as_it_is(database, tmp_path, spoil, message):
    spoil(database)
    before = database.read_bytes()
    with pytest.raises(UserError, match=message):
        upgrade(database, tmp_path / "backups")
    assert database.read_bytes() == before
