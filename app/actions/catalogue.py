"""Every action, in the order in which the doors list them."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from autoclawd.app.registry import Action

_NOUNS = """talk search timeline world archive answers chat web cards tasks runs commits pill results todos learning
    workflows schedules digest capabilities offers skills secrets webapps pages routines projects
    grants ledger hearing screen places whatsapp settings setup app doctor""".split()

_FEATURES = {
    "chat": "assistant",
    "web": "assistant",
    "cards": "assistant",
    "learning": "learning",
    "workflows": "workflows",
    "webapps": "webapps",
    "pages": "webapps",
    "routines": "webapps",
    "places": "surroundings",
    "whatsapp": "whatsapp",
}


@cache
def _declared_in(noun: str) -> dict[str, Action[..., Any]]:
    module = import_module(
        f"autoclawd.app.features.{_FEATURES[noun]}.actions.{noun}" if noun in _FEATURES else f"{__package__}.{noun}"
    )
    return {each.name: each for each in vars(module).values() if isinstance(each, Action)}


class _Catalogue(Mapping[str, Action[..., Any]]):
    """A command needs one action, and importing all of them would be a third of its time."""

    def __getitem__(self, name: str) -> Action[..., Any]:
        for noun in sorted(_NOUNS, key=lambda noun: not name.startswith(noun)):
            if found := _declared_in(noun).get(name):
                return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter({name: None for noun in _NOUNS for name in _declared_in(noun)})

    def __len__(self) -> int:
        return sum(1 for _ in self)


ACTIONS: Mapping[str, Action[..., Any]] = _Catalogue()
