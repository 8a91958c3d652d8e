"""Dot's tools for one exchange, and the rights with which they are used."""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.chat import ChatTool, IllustratedResult
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.assistant.cards import ConfirmationCards
from autoclawd.app.features.assistant.chat_sandbox import ChatSandbox
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.features.assistant.tool_offers import CUES, OFFERS, ToolGroup, ToolOffer
from autoclawd.app.features.assistant.values.threads import Exchange
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome
from autoclawd.app.registry import Action, as_json

MORE_TOOLS, SHELL, HAND_OVER = "more_tools", "shell", "hand_over"
_OWN = {
    MORE_TOOLS: ToolOffer(ToolGroup.BASIC, "Getting more tools"),
    SHELL: ToolOffer(ToolGroup.FILES, "Running a command"),
    HAND_OVER: ToolOffer(ToolGroup.FILES, "Handing over a file"),
}
_ALL = OFFERS | _OWN
RESULT_CHARACTERS, SMALL_RESULT_CHARACTERS = 16_000, 5_000


def label_of(tool: str) -> str:
    return _ALL[tool].label if tool in _ALL else "Trying a tool that does not exist"


def fitted(value: Any, characters: int) -> Any:
    """A list loses whole records, so that the ids in it stay whole."""
    if len(text := json.dumps(value, ensure_ascii=False)) <= characters:
        return value
    if isinstance(value, list) and len(value) > 1:
        kept = max(1, len(value) * characters // len(text))
        return {"first": fitted(value[:kept], 2 * characters), "left_out": len(value) - kept}
    return {"beginning": (value if isinstance(value, str) else text)[:characters], "is_cut_short": True}


def told(offer: ToolOffer, result: object, characters: int) -> tuple[IllustratedResult, bool]:
    """What the model gets of an action's result, and whether that has outside text in it."""
    if isinstance(result, Picture):
        return IllustratedResult("Here is the picture.", (result,)), True
    value, pictures = as_json(result), tuple[Picture, ...]()
    if isinstance(picture := getattr(result, "picture", None), Picture):
        del value["picture"]
        pictures = (picture,)
    return IllustratedResult(fitted(offer.shown(value), characters), pictures), offer.is_outside(value)


class ChatTools:
    def __init__(
        self,
        *,
        cards: ConfirmationCards,
        threads: ThreadStore,
        desk: ChatSandbox,
        earlier: Sequence[Exchange],
        current: Callable[[], Exchange],
        amend_step: Callable[..., None],
        stop: threading.Event,
        is_small: bool,
    ) -> None:
        self._cards, self._registry, self._threads, self._desk = cards, cards.registry, threads, desk
        self._earlier, self._current, self._amend_step, self._stop = earlier, current, amend_step, stop
        self._is_small = is_small
        used = {_ALL[step.tool].kit for each in earlier[-2:] for step in each.steps if step.tool in _ALL}
        cued = {kit for kit, cue in CUES.items() if re.search(cue, current().text, re.IGNORECASE)}
        self._kits = {ToolGroup.BASIC, *used, *cued, *([ToolGroup.FILES] if current().attachments else [])}

    def is_listed(self, tool: ChatTool) -> bool:
        return _ALL[tool.name].kit in self._kits if self._is_small else tool.name != MORE_TOOLS

    def tools(self) -> list[ChatTool]:
        return [
            *(self._tool(self._registry.actions[name]) for name in OFFERS),
            _own(SHELL, self._shell, "command", str),
            _own(HAND_OVER, self._hand_over, "paths", list[str]),
            _own(MORE_TOOLS, self._more_tools, "kit", ToolGroup),
        ]

    def _tool(self, action: Action[..., Any]) -> ChatTool:
        offer, schema = OFFERS[action.name], lean(action.schema)
        for name in offer.without.split():
            del schema["properties"][name]
        rounds = self._cards.settings.current.chat.page_rounds if offer.works_a_page else 0
        return ChatTool(action.name, action.description, schema, partial(self._call, action.name), rounds)

    def _call(self, name: str, arguments: dict[str, Any]) -> object:
        offer, exchange = OFFERS[name], self._current()
        if withheld := arguments.keys() & offer.without.split():
            raise UserError(f"{name} cannot take {min(withheld)} here. Leave it out.")
        origin = Origin.OWNER if self._needs_no_card(name, arguments) else Origin.AGENT
        try:
            result = self._ended(self._registry.call_within_rights(origin, name, arguments, is_offered=True))
        except Forbidden:
            card = self._cards.ask(name, arguments, exchange)
            self._amend_step(card_id=card.id)
            raise AwaitsOwner(card) from None
        except UserError:
            # A page can put its own words into the reason why it could not be read or worked.
            if not (offer.fields or offer.is_ours):
                self._threads.note_outside_text(exchange.thread_id)
            raise
        shown, is_outside = told(offer, result, SMALL_RESULT_CHARACTERS if self._is_small else RESULT_CHARACTERS)
        if is_outside:
            self._threads.note_outside_text(exchange.thread_id)
        return shown

    def _ended(self, result: object) -> object:
        """A replay takes seconds, so the model is told how it ended. Stopping the answer stops it."""
        while isinstance(result, Replay) and result.status is ReplayOutcome.RUNNING:
            if self._stop.wait(0.1):
                self._registry.call(Origin.AGENT, "replays_stop", {"id": result.id})
            result = self._registry.call(Origin.AGENT, "replays_show", {"id": result.id})
        return result

    def _needs_no_card(self, name: str, arguments: Mapping[str, Any]) -> bool:
        is_owners_alone = not self._threads.get(self._current().thread_id).has_outside_text
        match name:
            case "web_search":
                return True
            case "web_read":
                # An address that the model made up, at a page's bidding, could carry off whatever the model knows.
                return is_owners_alone or self._was_given(str(arguments.get("url")))
            case _:
                return is_owners_alone and OFFERS[name].starts

    def _was_given(self, url: str) -> bool:
        exchanges = [*self._earlier, self._current()]
        found = (s.result for each in exchanges for s in each.steps if s.tool.startswith("web_") and s.status == "done")
        attached = (file.text for each in exchanges for file in each.attachments)
        return any(url in text for text in (*(each.text for each in exchanges), *attached, *found))

    def _shell(self, command: str) -> object:
        """Run a bash command in this chat's own folder, which has the attached files and keeps what you make. It
        has no network, and sees none of the user's other files."""
        return self._desk.shell(command, self._stop.is_set)

    def _hand_over(self, paths: list[str]) -> object:
        """Give the user files or folders that you made with the shell. Several become one zip file."""
        self._amend_step(file=(name := self._desk.hand_over(paths)))
        return f"The user can now save {name}."

    def _more_tools(self, kit: ToolGroup) -> object:
        """Get another kit of tools. automations are capabilities and workflows, web_apps has routines too, and files
        is a shell."""
        self._kits.add(kit)
        return [name for name, offer in _ALL.items() if offer.kit is kit]


def _own(name: str, method: Callable[[Any], object], argument: str, kind: Any) -> ChatTool:
    adapter = TypeAdapter(kind)

    def run(arguments: dict[str, Any]) -> object:
        try:
            value = adapter.validate_python(arguments.get(argument))
        except ValidationError as error:
            raise UserError(f"{name} cannot take {argument}: {error.errors()[0]['msg']}.") from None
        return method(value)

    schema = {"type": "object", "properties": {argument: adapter.json_schema()}, "required": [argument]}
    return ChatTool(name, " ".join((method.__doc__ or "").split()), lean(schema), run)


def lean(schema: dict[str, Any], definitions: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """With no references, titles or nulls. Ollama drops the first, and the others only cost tokens."""
    definitions = definitions or schema.get("$defs", {})
    rest = {key: value for key, value in schema.items() if key not in ("$defs", "$ref", "title") and value is not None}
    if reference := schema.get("$ref"):
        named = {key: value for key, value in definitions[reference.rpartition("/")[2]].items() if key != "description"}
        return lean(named | rest, definitions)
    if len(kinds := [each for each in rest.get("anyOf", ()) if each != {"type": "null"}]) == 1:
        del rest["anyOf"]
        return lean(kinds[0] | rest, definitions)
    if "properties" in rest:
        rest["properties"] = {name: lean(each, definitions) for name, each in rest["properties"].items()}
    if "items" in rest:
        rest["items"] = lean(rest["items"], definitions)
    return rest
