"""Every action: those in the modules of `app/actions`, and of each feature's `actions`."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from autoclawd.app.assembly.features import NAMES
from autoclawd.app.declaring import Action
from autoclawd.app.registry import Registry
from autoclawd.app.services import Services

_PACKAGES = ["autoclawd.app.actions", *(f"autoclawd.app.features.{name}.actions" for name in NAMES)]
# These have everyday commands under other names than their own.
_MOST_USED = ("app", "runs", "talk")


@cache
def _modules() -> list[str]:
    return [
        each.name
        for package in _PACKAGES
        for each in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    ]


@cache
def _declared_in(module: str) -> dict[str, Action[..., Any]]:
    found = (each for each in vars(import_module(module)).values() if isinstance(each, Action))
    return {each.name: each for each in found if each.function.__module__ == module}


def _likeliest_first(noun: str) -> list[str]:
    def rank(module: str) -> tuple[bool, bool]:
        name = module.rpartition(".")[2]
        return not name.startswith(noun), name not in _MOST_USED

    return sorted(_modules(), key=rank)


def action_typed_as(words: list[str]) -> Action[..., Any] | None:
    """The action whose command these words begin with."""
    declared = (each for module in _likeliest_first("".join(words[:1])) for each in _declared_in(module).values())
    return next((each for each in declared if each.words == words[: len(each.words)]), None)


class _Catalogue(Mapping[str, Action[..., Any]]):
    """A command needs one action, and importing all of them would be a third of its time."""

    def __getitem__(self, name: str) -> Action[..., Any]:
        for module in _likeliest_first(name.partition("_")[0]):
            if found := _declared_in(module).get(name):
                return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in _modules() for name in _declared_in(module))

    def __len__(self) -> int:
        return sum(1 for _ in self)


ACTIONS: Mapping[str, Action[..., Any]] = _Catalogue()


def build_registry(services: Services) -> Registry:
    return services.call(Registry, actions=ACTIONS)
