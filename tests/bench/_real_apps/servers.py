"""Installs the apps, serves each on loopback, and reads what it has stored."""

import html
import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.bench import Skipped
from tests.fixtures.environment import eventually, inherited

PYTHON_PACKAGES = """django==5.2.20 django-tinymce==5.0.0 datasette==1.0a41 flask-admin==2.2.1 flask-sqlalchemy==3.1.1
    sqladmin==0.32.0 itsdangerous greenlet""".split()
NODE_PACKAGES = ("tiddlywiki@5.4.1", "todomvc@0.1.1")
DATABASE = "data.db"
PROGRAMS = Path(__file__).with_name("programs")
CUSTOMERS = json.loads((PROGRAMS / "customers.json").read_text())


@dataclass(frozen=True)
class App:
    """`command` takes the folder of packages, a new folder and a port. `records` takes that folder and a visitor."""

    name: str
    command: Callable
    records: Callable
    home: str = "/"


def install(packages: Path) -> None:
    """Once, into a folder of their own."""
    if (packages / "installed").exists():
        return
    if not shutil.which("npm"):
        raise Skipped("it needs Node.js and npm")
    for command in (
        [sys.executable, "-m", "venv", packages / "python"],
        [packages / "python/bin/pip", "install", "--quiet", *PYTHON_PACKAGES],
        ["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", packages, *NODE_PACKAGES],
    ):
        subprocess.run(command, check=True)
    (packages / "installed").touch()


@contextmanager
def served(app: App, packages: Path, folder: Path):
    """Gives its address, without a path."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = list(map(str, app.command(packages, folder, port)))
    log = folder / "log.txt"

    def listens():
        assert server.poll() is None, log.read_text()
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=inherited()) as server:
        try:
            eventually(listens, 120)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _program(name):
    return lambda packages, folder, port: [packages / "python/bin/python", PROGRAMS / name, folder / DATABASE, port]


def _queried(*queries):
    def records(folder, _):
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for query in queries for row in database.execute(query)]

    return records


def _django_records(folder, visitor):
    records = _queried(
        "SELECT name, city FROM __main___supplier",
        "SELECT name, city FROM __main___customer",
        "SELECT name, body FROM __main___note",
        """SELECT invoice.name, customer.name AS customer, amount, substr(due, 9) AS day, paid
        FROM __main___invoice AS invoice JOIN __main___customer AS customer ON customer.id = customer_id""",
    )(folder, visitor)
    return [each | {"body": html.unescape(re.sub("<.*?>", "", each.get("body", "")))} for each in records]


def _datasette(packages, folder, port):
    with closing(sqlite3.connect(folder / DATABASE)) as database, database:
        database.execute("CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT)")
        database.execute("CREATE TABLE expenses (id INTEGER PRIMARY KEY, name TEXT NOT NULL, amount INTEGER)")
        database.executemany("INSERT INTO customers (name, city) VALUES (?, ?)", CUSTOMERS.items())
    programs = packages / "python/bin"
    searchable = [programs / "sqlite-utils", "enable-fts", folder / DATABASE, "customers", "name", "--create-triggers"]
    subprocess.run(searchable, check=True)
    rights = [word for verb in ("insert", "update", "delete") for word in ("-s", f"permissions.{verb}-row", "true")]
    return [programs / "datasette", "serve", folder / DATABASE, "--port", port, *rights]


def _todomvc(packages, folder, port):
    pages = packages / "node_modules/todomvc/examples/backbone"
    return [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", pages, port]


def _todos(_, visitor):
    stored = visitor.on_page(lambda tab: tab.page.evaluate("({...localStorage})"))
    todos = [json.loads(value) for key, value in stored.items() if key.startswith("todos-backbone-")]
    return [{"name": each["title"], "completed": each["completed"]} for each in todos]


def _tiddlywiki(packages, folder, port):
    (folder / "tiddlers").mkdir()
    plugins = ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"]
    themes = ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]
    (folder / "tiddlywiki.info").write_text(json.dumps({"plugins": plugins, "themes": themes}))
    for name, city in CUSTOMERS.items():
        (folder / "tiddlers" / f"{name}.tid").write_text(f"title: {name}\n\nBased in {city}.")
    return ["node", packages / "node_modules/tiddlywiki/tiddlywiki.js", folder, "--listen", f"port={port}"]


def _tiddlers(folder, _):
    records = []
    for file in (folder / "tiddlers").glob("*.tid"):
        head, _, text = file.read_text().partition("\n\n")
        fields = dict(re.findall(r"(?m)^([\w.]+): ?(.*)$", head))
        if not (fields["title"].startswith("$:/") or "draft.of" in fields):
            records.append({"name": fields["title"], "tags": fields.get("tags"), "text": text})
    return records


_TICKETS = """SELECT title AS name, priority, resolved, notes, customer.name AS customer
    FROM ticket LEFT JOIN customer ON customer.id = customer_id"""
_DELIVERIES = """SELECT delivery.name, crates, customer.name AS customer
    FROM delivery LEFT JOIN customer ON customer.id = customer_id"""

DJANGO = App("django", _program("django_shop.py"), _django_records, "/admin/")
DATASETTE = App(
    "datasette",
    _datasette,
    _queried("SELECT name, city FROM customers", "SELECT name, amount FROM expenses"),
)
TODOMVC = App("todomvc", _todomvc, _todos)
TIDDLYWIKI = App("tiddlywiki", _tiddlywiki, _tiddlers)
SQLADMIN = App("sqladmin", _program("sqladmin_tickets.py"), _queried(_TICKETS), "/admin/")
FLASK_ADMIN = App(
    "flask-admin",
    _program("flask_stock.py"),
    _queried("SELECT name, city FROM customer", _DELIVERIES),
    "/admin/",
)
