"""Evaluates annotations whose names a module imports only under `TYPE_CHECKING`.

The pill and the command line import actions for their signatures alone. If that imported every service too, each would
start a second later. So a service's module is imported when the service is first needed.
"""

import dis
import sys
from functools import cache
from importlib import import_module
from typing import Any


def evaluated(annotation: Any, module: str) -> Any:
    if not isinstance(annotation, str):
        return annotation
    names = vars(sys.modules[module])
    if annotation.isidentifier() and annotation not in names and annotation in _imported_by(module):
        return getattr(import_module(_imported_by(module)[annotation]), annotation)
    return eval(annotation, names)


@cache
def _imported_by(module: str) -> dict[str, str]:
    """Each name's module. It is read from the compiled code, since the packaged app has no source."""
    loader: Any = sys.modules[module].__loader__
    found = {}
    source = ""
    for instruction in dis.get_instructions(loader.get_code(module)):
        if instruction.opname == "IMPORT_NAME":
            source = instruction.argval
        elif instruction.opname == "IMPORT_FROM":
            found[instruction.argval] = source
    return found
