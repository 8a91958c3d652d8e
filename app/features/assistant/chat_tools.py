"""Dot's tools for one exchange, and the rights with which they are used."""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from autoclawd.app.declaring import Action, Follow
from autoclawd.app.domain.action_hints import ChatOffer, ToolGroup
from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.chat import ChatTool, IllustratedResult
from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.assistant.cards import ConfirmationCards
from autoclawd.app.features.assistant.chat_sandbox import ChatSandbox
from autoclawd.app.features.assistant.settings import ChatSettings
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.features.assistant.values.threads import Exchange
from autoclawd.app.registry import as_json
from autoclawd.app.signatures import as_tool, lean

MORE_TOOLS = "more_tools"
SHELL = "shell"
HAND_OVER = "hand_over"
_OWN = {
    MORE_TOOLS: ChatOffer(ToolGroup.BASIC, "Getting more tools"),
    SHELL: ChatOffer(ToolGroup.FILES, "Running a command"),
    HAND_OVER: ChatOffer(ToolGroup.FILES, "Handing over a file"),
}
# Words in the owner's message that bring a group of tools out at once, which saves a round.
CUES = {
    ToolGroup.MEMORY: r"remember|decid|decision|fact|timeline|yesterday|meeting|conversation",
    ToolGroup.TASKS: r"task|to-?do|project|diff|apply|undo|\brun\b|cancel",
    ToolGroup.AUTOMATIONS: r"capabilit|workflow|skill|schedul|automat",
    ToolGroup.WEB_APPS: r"web ?app|routine|replay|batch|\brows?\b|click|\bsite\b|\bform\b",
    ToolGroup.SCREEN: r"screen|window|select|looking at|cursor",
    ToolGroup.FILES: r"file|csv|zip|script|shell|command|calculat|convert",
    ToolGroup.STATS: r"stat|spen[dt]|cost|budget",
}
RESULT_CHARACTERS = 16_000
SMALL_RESULT_CHARACTERS = 5_000


def fitted(value: Any, characters: int) -> Any:
    """A list loses whole records, so that the ids in it stay whole."""
    if len(text := json.dumps(value, ensure_ascii=False)) <= characters:
        return value
    if isinstance(value, list) and len(value) > 1:
        kept = max(1, len(value) * characters // len(text))
        return {"first": fitted(value[:kept], 2 * characters), "left_out": len(value) - kept}
    return {"beginning": (value if isinstance(value, str) else text)[:characters], "is_cut_short": True}


def told(offer: ChatOffer, result: object, characters: int) -> tuple[IllustratedResult, bool]:
    """What the model gets of an action's result, and whether that has outside text in it."""
    if isinstance(result, Picture):
        return IllustratedResult("Here is the picture.", (result,)), True
    value = as_json(result)
    pictures = tuple[Picture, ...]()
    if isinstance(picture := getattr(result, "picture", None), Picture):
        del value["picture"]
        pictures = (picture,)
    return IllustratedResult(fitted(offer.shown(value), characters), pictures), offer.is_outside(value)


class ChatTools:
    """Chooses the tools that Dot is offered in one exchange, and carries out its calls."""

    def __init__(
        self,
        *,
        cards: ConfirmationCards,
        threads: ThreadStore,
        sandbox: ChatSandbox,
        earlier: Sequence[Exchange],
        current: Callable[[], Exchange],
        amend_step: Callable[..., None],
        stop: threading.Event,
        is_small: bool,
    ) -> None:
        self._cards = cards
        self._registry = cards.registry
        self._threads = threads
        self._sandbox = sandbox
        self._earlier = earlier
        self._current = current
        self._amend_step = amend_step
        self._stop = stop
        self._is_small = is_small
        self._offers = {name: each.chat for name, each in self._registry.actions.items() if each.chat} | _OWN
        recent = (step.tool for each in earlier[-2:] for step in each.steps)
        used = {self._offers[tool].group for tool in recent if tool in self._offers}
        cued = {group for group, cue in CUES.items() if re.search(cue, current().text, re.IGNORECASE)}
        self._groups = {ToolGroup.BASIC, *used, *cued, *([ToolGroup.FILES] if current().attachments else [])}

    def label_of(self, tool: str) -> str:
        return self._offers[tool].label if tool in self._offers else "Trying a tool that does not exist"

    def is_listed(self, tool: ChatTool) -> bool:
        return self._offers[tool.name].group in self._groups if self._is_small else tool.name != MORE_TOOLS

    def tools(self) -> list[ChatTool]:
        return [
            *(self._tool(each) for each in self._registry.actions.values() if each.chat),
            *(as_tool(ChatTool, each) for each in (self._shell, self._hand_over, self._more_tools)),
        ]

    def _tool(self, action: Action[..., Any]) -> ChatTool:
        offer = self._offers[action.name]
        schema = lean(action.schema)
        for name in offer.without.split():
            del schema["properties"][name]
        rounds = self._cards.settings.of(ChatSettings).page_rounds if offer.works_a_page else 0
        return ChatTool(action.name, action.description, schema, partial(self._call, action.name), rounds)

    def _call(self, name: str, arguments: dict[str, Any]) -> object:
        offer = self._offers[name]
        exchange = self._current()
        if withheld := arguments.keys() & offer.without.split():
            raise UserError(f"{name} cannot take {min(withheld)} here. Leave it out.")
        origin = Origin.OWNER if self._needs_no_card(name, arguments) else Origin.AGENT
        try:
            result = self._registry.call_within_rights(origin, name, arguments, is_offered=True)
            result = self._ended(result, self._registry.actions[name].follow)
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

    def _ended(self, result: Any, follow: Follow | None) -> object:
        """A replay takes seconds, so the model is told how it ended. Stopping the answer stops it."""
        while follow and follow.stop and result.status == "running":
            if self._stop.wait(0.1):
                self._registry.perform(Origin.AGENT, follow.stop, id=result.id)
            result = self._registry.perform(Origin.AGENT, follow.show, id=result.id)
        return result

    def _needs_no_card(self, name: str, arguments: Mapping[str, Any]) -> bool:
        is_owners_alone = not self._threads.get(self._current().thread_id).has_outside_text
        offer = self._offers[name]
        if not offer.reads_the_web:
            return is_owners_alone and offer.starts
        # An address that the model made up, at a page's bidding, could carry off whatever the model knows.
        return is_owners_alone or "url" not in arguments or self._was_given(str(arguments["url"]))

    def _was_given(self, url: str) -> bool:
        exchanges = [*self._earlier, self._current()]
        web_tools = {name for name, offer in self._offers.items() if offer.reads_the_web}
        steps = (step for each in exchanges for step in each.steps)
        found = (step.result for step in steps if step.tool in web_tools and step.status == "done")
        attached = (file.text for each in exchanges for file in each.attachments)
        return any(url in text for text in (*(each.text for each in exchanges), *attached, *found))

    def _shell(self, *, command: str) -> object:
        """Run a bash command in this chat's own folder, which has the attached files and keeps what you make. It
        has no network, and sees none of the user's other files."""
        return self._sandbox.shell(command, self._stop.is_set)

    def _hand_over(self, *, paths: list[str]) -> object:
        """Give the user files or folders that you made with the shell. Several become one zip file."""
        name = self._sandbox.hand_over(paths)
        self._amend_step(file=name)
        return f"The user can now save {name}."

    def _more_tools(self, *, kit: ToolGroup) -> object:
        """Get another kit of tools. automations are capabilities and workflows, web_apps has routines too, and files
        is a shell."""
        self._groups.add(kit)
        return [name for name, offer in self._offers.items() if offer.group is kit]
