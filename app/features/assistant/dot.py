"""The owner's chats with Dot: one exchange at a time in each thread, stored as it goes."""

import json
import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from autoclawd import resources
from autoclawd.app.domain.cards import Card
from autoclawd.app.domain.chat import Steering
from autoclawd.app.domain.errors import Stopped, UserError, explain
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import Bus, Event, Forgotten, StopRequested
from autoclawd.app.features.assistant import history
from autoclawd.app.features.assistant.cards import ConfirmationCards
from autoclawd.app.features.assistant.chat_sandbox import ChatSandbox
from autoclawd.app.features.assistant.chat_tools import SMALL_RESULT_CHARACTERS, ChatTools, told
from autoclawd.app.features.assistant.events import ExchangeChanged
from autoclawd.app.features.assistant.exchange_draft import ExchangeDraft
from autoclawd.app.features.assistant.folders import CHATS, WORKSPACES
from autoclawd.app.features.assistant.settings import ChatSettings
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.features.assistant.values.threads import ChatTranscript, Exchange, ExchangeEnding
from autoclawd.app.loops import spawn_thread
from autoclawd.app.providers.chat.client import ChatClient
from autoclawd.app.services import Process
from autoclawd.app.storage.home import Home
from autoclawd.app.system.platform import Platform

log = logging.getLogger(__name__)

MOST_AT_ONCE = 8


class Dot:
    """Answers the owner's chat messages with a model and tools, each in the background."""

    def __init__(
        self,
        *,
        threads: ThreadStore,
        cards: ConfirmationCards,
        chat: ChatClient,
        home: Home,
        platform: Platform,
        bus: Bus,
        process: Process,
    ) -> None:
        self.threads = threads
        self._cards = cards
        self._chat = chat
        self._home = home
        self._platform = platform
        self._bus = bus
        self._lock = threading.RLock()
        self._drafts: tuple[ExchangeDraft, ...] = ()
        bus.subscribe(self._notice)
        process.at_close(self.wait)

    def sandbox(self, thread_id: str) -> ChatSandbox:
        return ChatSandbox(
            CHATS.within(self._home) / thread_id, WORKSPACES.within(self._home) / thread_id, self._platform
        )

    def begin(self, text: str, thread_id: str | None, files: Sequence[Path]) -> ExchangeDraft:
        """The message is stored before any model is asked, so a failure loses nothing."""
        exchange = Exchange(id=new_id(), thread_id=thread_id or new_id(), at=now(), text=text)
        if thread_id:
            self.threads.get(thread_id)
        attachments = self.sandbox(exchange.thread_id).attach(files, unless=partial(self._require_room, thread_id))
        with self._lock:
            self._require_room(thread_id)
            return self._start(replace(exchange, attachments=attachments), not thread_id, is_outside=bool(files))

    def report(self, card: Card, result: object) -> ExchangeDraft:
        """Dot goes on from a card that the owner has confirmed."""
        offer = self._cards.registry.actions[card.action].chat
        assert card.thread_id and offer
        shown, is_outside = told(offer, result, SMALL_RESULT_CHARACTERS)
        data = json.dumps(shown.value, ensure_ascii=False)
        text = resources.prompt("dot_confirmed").format(action=card.action, card=card.id, result=data)
        with self._lock:
            exchange = Exchange(id=new_id(), thread_id=card.thread_id, at=now(), text=text, card_id=card.id)
            return self._start(exchange, False, is_outside=is_outside)

    def transcript(self, id: str) -> ChatTranscript:
        live = {draft.exchange.id: draft for draft in self._drafts}
        exchanges = (
            live[each.id].exchange if each.id in live else replace(each, ending=each.ending or ExchangeEnding.STOPPED)
            for each in self.threads.exchanges(id)
        )
        cards = tuple(self._cards.store.of_thread(id))
        return ChatTranscript(
            thread=self.threads.get(id), exchanges=tuple(exchanges), cards=cards, folder=self.sandbox(id).handed
        )

    def stop(self, thread_id: str) -> None:
        drafts = self._in(thread_id)
        for draft in drafts:
            draft.stop.set()
        for draft in drafts:
            draft.ended.wait()

    def remove(self, id: str) -> None:
        self.stop(self.threads.get(id).id)
        self.sandbox(id).clear()
        self.threads.remove(id)

    def wait(self) -> None:
        for draft in self._drafts:
            draft.ended.wait()

    def _in(self, thread_id: str | None) -> list[ExchangeDraft]:
        return [each for each in self._drafts if each.exchange.thread_id == thread_id and not each.exchange.ending]

    def _require_room(self, thread_id: str | None) -> None:
        if self._in(thread_id):
            raise UserError("Dot is still answering in that chat. Wait for it, or stop it.")
        if len(self._drafts) >= MOST_AT_ONCE:
            raise UserError(f"Dot is answering in {MOST_AT_ONCE} chats already. Wait for one, or stop it.")

    def _start(self, exchange: Exchange, is_first: bool, *, is_outside: bool) -> ExchangeDraft:
        self.threads.add(exchange, is_first=is_first, is_outside=is_outside)
        draft = ExchangeDraft(exchange, self.threads, self._bus.publish)
        ahead = self._in(exchange.thread_id)
        self._drafts += (draft,)
        self._bus.publish(ExchangeChanged(exchange))
        spawn_thread("dot", partial(self._see_through, draft, ahead))
        return draft

    def _see_through(self, draft: ExchangeDraft, ahead: Sequence[ExchangeDraft]) -> None:
        try:
            for each in ahead:
                each.ended.wait()
            draft.end(*self._outcome(draft))
        finally:
            with self._lock:
                self._drafts = tuple(each for each in self._drafts if each is not draft)
            draft.ended.set()

    def _outcome(self, draft: ExchangeDraft) -> tuple[ExchangeEnding, str]:
        try:
            return ExchangeEnding.ANSWERED, self._answer(draft)
        except Stopped:
            return ExchangeEnding.STOPPED, ""
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("Dot failed")
            return ExchangeEnding.FAILED, explain(error)

    def _answer(self, draft: ExchangeDraft) -> str:
        """Gives what the owner should know about the answer."""
        settings = self._cards.settings.of(ChatSettings)
        service = self._chat.service()
        exchange = draft.exchange
        sandbox = self.sandbox(exchange.thread_id)
        earlier = [each for each in self.threads.exchanges(exchange.thread_id) if each.at < exchange.at]
        toolbox = ChatTools(
            cards=self._cards,
            threads=self.threads,
            sandbox=sandbox,
            earlier=earlier,
            current=lambda: draft.exchange,
            amend_step=draft.amend_step,
            stop=draft.stop,
            is_small=service.is_small,
        )
        messages = history.messages(
            earlier[max(0, len(earlier) - settings.history) :],
            exchange,
            {card.id: card for card in self._cards.store.of_thread(exchange.thread_id)},
            sandbox.pictures,
            history.SMALL_CHARACTERS if service.is_small else history.CHARACTERS,
        )
        steering = Steering(
            rounds=settings.tool_rounds,
            is_stopped=draft.stop.is_set,
            is_listed=toolbox.is_listed,
            on_step=partial(draft.note, toolbox.label_of),
        )
        instructions = resources.prompt("dot").format(today=f"{now():%A %Y-%m-%d, %H:00 %z}")
        turn = self._chat.turn(
            Origin.OWNER, SpendingPurpose.CHAT, instructions, messages, toolbox.tools(), draft.write, steering
        )
        if turn.reply.is_cut_short:
            return f"{service.model} ran out of room. Ask it to go on."
        return "" if draft.exchange.answer.strip() else f"{service.model} wrote no answer. Ask again."

    def _notice(self, event: Event) -> None:
        for draft in self._drafts if isinstance(event, StopRequested | Forgotten) else ():
            if isinstance(event, StopRequested):
                draft.stop.set()
            elif not self.threads.has(draft.exchange):
                draft.drop()
