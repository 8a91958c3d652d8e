"""Spoken commands. They go through the registry like any other, with the rights of whoever was heard."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.times.commands import minutes_ahead, minutes_back
from autoclawd.app.feature import SpokenStarter
from autoclawd.app.hearing.wake_phrase import WakeMatch
from autoclawd.app.pipeline.replies.on_show import RECENT
from autoclawd.app.pipeline.replies.replier import Replier
from autoclawd.app.pipeline.spoken_actions import SpokenActions
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.tasks import TaskStore

log = logging.getLogger(__name__)


# An older command was left over by a crash.
COMMAND_KEEPS = timedelta(minutes=2)
LONGEST_PAUSE_MINUTES = 525_600
_AHEAD = re.compile(r"\b(for|until|till|(?!paus|listening)[\w-]+ (minutes|hours))\b", re.IGNORECASE)
_BACK = re.compile(r"\b(the )?(last|past)\b", re.IGNORECASE)


class VoiceCommands:
    """Exact commands are obeyed here. Questions, and orders about the task on the pill, go to the replier."""

    def __init__(
        self, tasks: TaskStore, starters: Sequence[SpokenStarter], replier: Replier, actions: SpokenActions
    ) -> None:
        self._starters = starters
        self._tasks = tasks
        self._replier = replier
        self._actions = actions
        self._perform = actions.registry.perform

    def recognised(self, talk: Sequence[Sentence]) -> list[Sentence]:
        """The same sentences, with those marked that are to be obeyed or answered."""
        return self._replier.recognition.marked(list(map(self._as_replay, talk)))

    def obey(self, sentence: Sentence) -> None:
        address = sentence.address
        if address is None or address.command is VoiceCommand.ASK:
            self._replier.reply(sentence)
        elif now() - sentence.at <= COMMAND_KEEPS:
            log.info("Spoken command: %s", address.command)
            try:
                self._carry_out(sentence, address)
            except UserError as error:
                # "Cancel that" may have been said to someone else.
                if sentence.is_direct:
                    self._replier.say(sentence.observation, str(error))

    def conclude(self, heard: Sequence[Observation]) -> None:
        """Called once these words have been analysed, and their tasks are stored."""
        self._replier.conclude(heard)

    def _as_replay(self, sentence: Sentence) -> Sentence:
        """ "Run ..." is a command if it names a routine, and otherwise a task like any other."""
        if sentence.address or not sentence.is_direct:
            return sentence
        id = next(filter(None, (each.named_in(sentence.text) for each in self._starters)), None)
        return replace(sentence, address=WakeMatch(sentence.text, VoiceCommand.REPLAY, id)) if id else sentence

    def _carry_out(self, sentence: Sentence, address: WakeMatch) -> None:
        if address.command is VoiceCommand.PAUSE:
            self._pause(sentence, _length_in(address.rest, _AHEAD))
        elif address.command is VoiceCommand.CLEAR:
            self._perform(sentence.origin, self._actions.clear)
        elif address.command is VoiceCommand.FORGET:
            minutes = minutes_back(_length_in(address.rest, _BACK))
            # A hot word by itself opens the usual offer.
            if address.rest and not minutes:
                raise UserError("How far back? Say it as in “forget the last ten minutes”.")
            self._perform(sentence.origin, self._actions.offer_forgetting, **{"minutes": minutes} if minutes else {})
        elif address.command is VoiceCommand.REPLAY:
            self._replay(sentence, address.project or address.rest.rstrip(".!"))
        elif (task := self._tasks.last_changed()) and _is_that(task):
            self._perform(sentence.origin, self._actions.cancel, id=task.id)
            if sentence.is_direct:
                self._replier.say(sentence.observation, f"Cancelled: {task.title}", task=task)
        else:
            raise UserError("There is no recent task to cancel.")

    def _pause(self, sentence: Sentence, length: str) -> None:
        """Whoever asks for a pause must not be overheard, even if its length was not understood."""
        minutes = minutes_ahead(length, sentence.at)
        minutes = minutes if minutes and minutes <= LONGEST_PAUSE_MINUTES else None
        self._perform(sentence.origin, self._actions.pause, minutes=minutes)
        if length and not minutes:
            raise UserError(f"I did not understand “{length}”, so I am paused until you resume me.")

    def _replay(self, sentence: Sentence, name: str) -> None:
        for starter in self._starters:
            if reply := starter.start(sentence.origin, name, sentence.at):
                self._replier.say(sentence.observation, reply)


def _is_that(task: Task) -> bool:
    return task.status.is_active or now() - task.updated_at < RECENT


def _length_in(words: str, start: re.Pattern[str]) -> str:
    """From where the length begins to the end, since all of it has to be understood."""
    found = start.search(words)
    return re.sub(r"(?i)(,? please)?\W*$", "", words[found.start() :]) if found else ""
