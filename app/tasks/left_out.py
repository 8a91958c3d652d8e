"""Tells of the files that a run wrote and that are in no diff, because the project ignores them."""

import re
from collections.abc import Iterable

NAMED = 10

# Running the tests leaves these, whatever the run did.
_BY_PRODUCTS = re.compile(r"(^|/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.coverage|\.DS_Store)(/|$)")


def named(ignored: Iterable[str]) -> str:
    """A folder with several of them is named once. It is "" if there are none worth naming."""
    by_top: dict[str, list[str]] = {}
    for path in ignored:
        if not _BY_PRODUCTS.search(path):
            by_top.setdefault(path.partition("/")[0], []).append(path)
    names = [paths[0] if len(paths) == 1 else f"{len(paths):,} files in {top}/" for top, paths in by_top.items()]
    more = [f"and {len(names) - NAMED:,} more"] if len(names) > NAMED else []
    return ", ".join([*names[:NAMED], *more])


def reason_for_no_diff(ignored: Iterable[str]) -> str:
    names = named(ignored)
    return names and f"It wrote only files that the project ignores, so there is nothing to apply: {names}."
