"""The schema. Any change here needs a migration in `migrations/versions`; a test compares the two."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

# These two name each other in foreign keys, and others name them. The rest are loaded as they are used.
from autoclawd.app.storage.tables import memory as memory
from autoclawd.app.storage.tables import tasks as tasks
from autoclawd.app.storage.tables.row import Row


def core_schema() -> MetaData:
    """A feature's tables join it when their module is imported."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return Row.metadata
