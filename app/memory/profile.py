"""The user's profile, corrected in their own words: by a chat model if there is one, and otherwise by rule."""

import json
import re
from dataclasses import dataclass

from autoclawd import resources
from autoclawd.app.domain.chat import ChatFailed, ChatTool, UserMessage
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import FACT_CHARACTERS, checked_text
from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.memory.topics import topic
from autoclawd.app.memory.world import WorldModel
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.signatures import as_tool

_TAKING_BACK = re.compile(r"(please )?(forget|remove|delete|drop)( that)?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Profile:
    """What is known of the user, which they can read and correct."""

    world: WorldModel

    def facts(self) -> list[Fact]:
        return [fact for fact in self.world.facts.current(None) if fact.kind is FactKind.PROFILE]

    def tell(self, text: str, chat: ChatClient) -> str:
        """Returns the reply. It says what was really changed, whatever the model claims."""
        before = self.facts()
        given = json.dumps([{"id": fact.id, "text": fact.text} for fact in before], ensure_ascii=False)
        try:
            instructions = f"{resources.prompt('profile')}\n{given}"
            reply = chat.turn(
                Origin.OWNER, SpendingPurpose.CHAT, instructions, [UserMessage(text)], self._tools()
            ).reply.text.strip()
        except ChatFailed as error:
            reply = f"No model read that. {error}"
            if self.facts() == before:
                self._by_rule(text, before)
        was, now = ({fact.text: None for fact in facts} for facts in (before, self.facts()))
        changes = [f"Removed: {each}" for each in was if each not in now] + [
            f"Added: {each}" for each in now if each not in was
        ]
        return "\n".join([*(changes or ["Nothing was changed."]), reply]).strip()

    def _by_rule(self, text: str, facts: list[Fact]) -> None:
        if taking_back := _TAKING_BACK.match(text):
            wanted = topic(text[taking_back.end() :])
            for fact in facts:
                if wanted and wanted <= topic(fact.text):
                    self.world.facts.remove(fact)
        elif not text.endswith("?"):
            self._add(text)

    def _add(self, text: object) -> str:
        return self.world.state(
            FactKind.PROFILE, checked_text(str(text or ""))[:FACT_CHARACTERS], None, Origin.OWNER
        ).id

    def _remove(self, id: object) -> str:
        fact = next((fact for fact in self.facts() if fact.id == id), None)
        if fact is None:
            raise UserError("The profile has no entry with that id.")
        self.world.facts.remove(fact)
        return "Removed."

    def _tools(self) -> list[ChatTool]:
        def add_entry(*, text: str) -> str:
            """Add one sentence, in the first person, to the profile."""
            return self._add(text)

        def remove_entry(*, id: str) -> str:
            """Remove an entry that is wrong or unwanted."""
            return self._remove(id)

        return [as_tool(ChatTool, add_entry), as_tool(ChatTool, remove_entry)]
