"""Every action: those in the modules of `app/actions`, and of each feature's `actions`."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, cast

from autoclawd.app.assembly.features import NAMES
from autoclawd.app.declaring import Action
from autoclawd.app.registry import Registry
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from importlib.abc import InspectLoader

_PACKAGES = ["autoclawd.app.actions", *(f"autoclawd.app.features.{name}.actions" for name in NAMES)]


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


@cache
def _names_in(module: str) -> tuple[str, ...]:
    """Read from its compiled code, which is much quicker than running that."""
    loader = cast("InspectLoader", cast(ModuleSpec, find_spec(module)).loader)
    code = loader.get_code(module)
    return code.co_names if code else ()


@lru_cache(1024)
def _named(name: str) -> Action[..., Any] | None:
    noun = name.partition("_")[0]
    likeliest_first = sorted(_modules(), key=lambda module: not module.rpartition(".")[2].startswith(noun))
    declared = (_declared_in(module).get(name) for module in likeliest_first if name in _names_in(module))
    return next(filter(None, declared), None)


def action_typed_as(words: list[str]) -> Action[..., Any] | None:
    """The action whose command these words begin with."""
    named = (_named("_".join(words[:count]).replace("-", "_")) for count in (2, 1))
    return next((each for each in named if each and each.words == words[: len(each.words)]), None)


class _Catalogue(Mapping[str, Action[..., Any]]):
    """A command needs one action, and importing all of them would be a third of its time."""

    def __getitem__(self, name: str) -> Action[..., Any]:
        if found := _named(name):
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in _modules() for name in _declared_in(module))

    def __len__(self) -> int:
        return sum(1 for _ in self)


ACTIONS: Mapping[str, Action[..., Any]] = _Catalogue()


def build_registry(services: Services) -> Registry:
    return services.call(Registry, actions=ACTIONS)
