"""An action's parameters as they are typed. Named values are NAME=VALUE, and a whole object is JSON."""

import inspect
import json
import os
from dataclasses import is_dataclass
from datetime import datetime
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

import typer

from autoclawd.app.domain.action_hints import OptionalArgument
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import YEARS
from autoclawd.app.domain.skills import is_git_address

_NAMED = (dict[str, str], dict[str, str] | None)
_FOLDER_OR_ADDRESS = Path | str


def as_parameter(declared: inspect.Parameter) -> inspect.Parameter:
    """What an action requires is an argument, and what it can do without is an option."""
    kind, *notes = _parts(declared)
    text, flag = next((note.description for note in notes), None), f"--{declared.name.rstrip('_').replace('_', '-')}"
    if kind in _NAMED:
        form = typer.Option(flag.removesuffix("s"), help=text, metavar="NAME=VALUE")
        return declared.replace(annotation=Annotated[list[str] | None, form], default=None)
    flag = f"{flag}/--no-{flag[2:]}" if kind == bool | None else flag
    is_argument = declared.default is declared.empty or OptionalArgument in notes
    form = typer.Argument(help=text) if is_argument else typer.Option(flag, help=text)
    return declared.replace(
        annotation=Annotated[str if kind in (Any, _FOLDER_OR_ADDRESS) or _is_object(kind) else kind, form]
    )


def read(declared: inspect.Parameter, value: Any) -> Any:
    kind = _parts(declared)[0]
    if kind in _NAMED:
        if bare := [pair for pair in value or () if "=" not in pair]:
            raise UserError(f"{bare[0][:40]!r} has no name. Write it as NAME=VALUE.")
        return dict(pair.split("=", 1) for pair in value or ())
    if _is_object(kind) and value is not None:
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise UserError(f"The {declared.name} is not valid JSON. Check its brackets and quotes.") from None
    if kind == _FOLDER_OR_ADDRESS and not is_git_address(value):
        value = Path(value)
    return _sendable(value)


def _is_object(kind: Any) -> bool:
    return (
        is_dataclass(kind)
        or (isinstance(kind, UnionType) and any(map(is_dataclass, get_args(kind))))
        or kind == dict[str, Any]
    )


def _parts(declared: inspect.Parameter) -> tuple[Any, ...]:
    return get_args(declared.annotation) if get_origin(declared.annotation) is Annotated else (declared.annotation,)


def _sendable(value: Any) -> Any:
    """The process that answers may have another working folder."""
    if isinstance(value, list):
        return list(map(_sendable, value))
    if isinstance(value, datetime):
        # Any other year is sent as it is, for the action to refuse.
        return (value.astimezone() if value.year in YEARS else value).isoformat()
    return str(Path(os.path.expanduser(value)).absolute()) if isinstance(value, Path) else value  # noqa: PTH111
