"""Inputs and screen text reach a run's shell as variables, so that a command never has them in its own text."""

import re
from collections.abc import Mapping

from autoclawd.app.domain.recipes import RecipeInputs
from autoclawd.app.domain.rights import Origin

CONTEXT = "RUN_CONTEXT"


def input_variable(name: str) -> str:
    return "INPUT_" + "".join(each.upper() if re.match(r"[A-Za-z0-9]", each) else _spelled(each) for each in name)


def screen_variable(name: str) -> str:
    return f"SCREEN_{name.upper()}"


def variables(given: RecipeInputs, context: str, origin: Origin) -> Mapping[str, str]:
    seen = {screen_variable(name): _as_operand(text) for name, text in given.screen.items()}
    named = {
        input_variable(name): _as_operand(value) if origin is Origin.OBSERVED else value
        for name, value in given.inputs.items()
    }
    return {name: value.replace("\0", "") for name, value in (seen | named | {CONTEXT: context}).items() if value}


def _as_operand(text: str) -> str:
    """A program would take text that begins with a dash for an option."""
    return re.sub("^-", " -", text.replace("\0", ""))


def _spelled(character: str) -> str:
    return "_" if character.isascii() else f"U{ord(character):X}"
