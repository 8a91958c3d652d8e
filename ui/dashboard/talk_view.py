"""What is chosen on the timeline: a conversation that can be corrected, an episode, a gap or the digest."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.digest import Digest, tasks_make
from autoclawd.app.actions.hearing import play
from autoclawd.app.actions.screen import screen_picture, screen_stretch
from autoclawd.app.actions.timeline import timeline_conversation, timeline_correct, timeline_name
from autoclawd.app.declaring import Action
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.memory import Conversation, ConversationDetail, Encounter, FactKind
from autoclawd.app.domain.observations import Observation, ObservationKind, Source
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, is_a_name
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.day_list import Entry, facts_of, key_of, title_of
from autoclawd.ui.dashboard.forgetting import ForgetDialog
from autoclawd.ui.dashboard.passages import Passage, PassageList, of_fact, of_task
from autoclawd.ui.dashboard.thumbnail import Thumbnail
from autoclawd.ui.feature import ConversationCommands
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import IconButton, Segments, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import SMALL, Tone

_UNSHOWN = (TaskStatus.POSSIBLE, TaskStatus.DISMISSED, TaskStatus.WITHDRAWN)


def passages(talk: ConversationDetail, *, is_raw: bool) -> Iterator[Passage]:
    """Each line, and after it what came of it. A speaker is named again only after a minute, or after someone else."""
    drawn: dict[str, list[Passage]] = {}
    for fact in talk.facts:
        own = [quote for quote in fact.quotes if quote.at <= talk.conversation.ended_at]
        if fact.kind is not FactKind.PERSON and own:
            drawn.setdefault(own[-1].observation, []).append(of_fact(fact))
    for task in talk.tasks:
        if task.status not in _UNSHOWN:
            drawn.setdefault(task.evidence[-1], []).append(of_task(task))
    lines = [line for line in talk.utterances if is_raw or line.text]
    for before, line in pairwise([None, *lines]):
        assert line
        heading = _heading(line) if before is None or before.id in drawn or _heading(before) != _heading(line) else ""
        yield Passage(id=line.id, heading=heading, text=line.raw if is_raw else line.text)
        yield from drawn.get(line.id, ())


def _heading(line: Observation) -> str:
    return wording.facts(line.speaker, "System audio" if line.source is Source.SYSTEM_AUDIO else "", f"{line.at:%H:%M}")


class TalkView(QWidget):
    """Shows the timeline's chosen entry, and lets a conversation's words and speakers be corrected."""

    def __init__(self, bridge: Bridge, turn_to: Callable[[str], object], commands: ConversationCommands) -> None:
        super().__init__()
        self._bridge, self._turn_to = bridge, turn_to
        self._entry: Entry | None = None
        self._talk: ConversationDetail | None = None
        self._is_raw, self._wanted, self._edited = False, "", ""
        self._title = Label(size=18, bold=True)
        self._facts = ElidedLabel(tone=Tone.FAINT, size=SMALL)
        self._summary = Label(tone=Tone.SECONDARY)
        self._error = Notice()
        self._news = Notice(Tone.GOOD)
        self._forms = Segments(("clean", "raw"))
        self._forms.select("clean")
        self._forms.chosen.connect(self._choose_form)
        self._more = IconButton("dots-horizontal", "More", lambda: Popup.drop(self, self._more, self._fill_menu))
        self._lines = PassageList("Transcript")
        self._lines.followed.connect(turn_to)
        self._lines.chosen.connect(self._show_editor)
        self._speaker = TextField("Speaker")
        self._text = TextField("What was said")
        self._speaker.setFixedWidth(110)
        self._speaker.returnPressed.connect(lambda: self._store(timeline_name, speaker=self._speaker.text()))
        self._text.returnPressed.connect(lambda: self._store(timeline_correct, text=self._text.text()))
        line_menu: QWidget = IconButton(
            "dots-horizontal", "This line", lambda: Popup.drop(self, line_menu, self._fill_line_menu)
        )
        self._editor = frame(row(self._speaker, self._text, line_menu, margins=(10, 0, 10, 0)))
        buttons = (button(label, partial(self._perform, each), compact=True) for label, each in commands.items())
        self._commands = frame(row(*buttons))
        top = row(self._title, column(self._more, None), grow=self._title)
        below = row(self._facts, self._commands, self._forms, grow=self._facts)
        self._thumbnail = Thumbnail()
        head = column(top, below, self._summary, self._thumbnail, spacing=6, margins=(10, 0, 10, 0))
        foot = self._error, self._news, self._editor
        self.setLayout(column(head, self._lines, *foot, margins=(14, 22, 14, 20), grow=self._lines))

    def present(self, entry: Entry, wanted: str = "") -> None:
        """`wanted` is the utterance to show."""
        if self._entry is None or key_of(entry) != key_of(self._entry):
            self._talk, self._wanted = None, ""
            self._lines.present([])
            self._thumbnail.present(None)
            self._error.say("")
        self._entry, self._wanted = entry, wanted or self._wanted
        self._commands.setVisible(isinstance(entry, Conversation))
        self._forms.setVisible(isinstance(entry, Conversation))
        self._more.setVisible(isinstance(entry, Conversation | Observation))
        match entry:
            case Conversation():
                self._head(title_of(entry), facts_of(entry), entry.summary)
                self._bridge.call(timeline_conversation, id=entry.id).then(self._show).catch(self._error.say)
            case Digest(decisions, results, possible):
                self._head("Digest", "Decisions, results and possible tasks")
                self._lines.present([*map(of_fact, decisions), *map(of_task, results), *map(of_task, possible)])
            case Encounter(names=names):
                self._head("People", f"Who spoke, or was named, from {entry.at:%H:%M}")
                self._lines.present([Passage(id=id, heading="", text=names[id], place=f"World/{id}") for id in names])
            case Gap():
                self._head(f"{wording.duration(entry.seconds)} not heard", f"{entry.at:%H:%M}", entry.cause)
            case Observation(kind=ObservationKind.SCREEN):
                self._head("On the screen", f"Text that was new, from {entry.at:%H:%M}")
                self._bridge.call(screen_stretch, id=entry.id).then(self._show_stretch).catch(self._error.say)
            case Observation(kind=ObservationKind.SCREENSHOT):
                self._head("Screenshot", wording.facts(f"{entry.at:%H:%M}", entry.source_name))
                self._lines.present([Passage(id=entry.id, heading="", text=entry.raw)])
                self._bridge.call(screen_picture, id=entry.id).then(partial(self._show_picture, entry)).catch(
                    self._error.say
                )
            case Observation():
                self._head(entry.kind.capitalize(), wording.facts(f"{entry.at:%H:%M}", entry.source_name))
                self._lines.present([Passage(id=entry.id, heading="", text=entry.text)])
        self._show_editor()

    def clear(self) -> None:
        self._entry = self._talk = None
        self._head("", "")
        self._thumbnail.present(None)
        self._lines.present([])

    def _perform(self, command: Callable[[str], object]) -> None:
        if isinstance(self._entry, Conversation):
            command(self._entry.id)

    def _head(self, title: str, facts: str, summary: str = "") -> None:
        self._title.setText(title)
        self._facts.say(facts)
        self._summary.say(wording.shorten(summary, 300))

    def _show(self, talk: ConversationDetail) -> None:
        if self._entry and key_of(self._entry) == talk.conversation.id:
            self._talk = talk
            self._lines.present(list(passages(talk, is_raw=self._is_raw)))
            if self._wanted:
                self._lines.select(self._wanted)
                self._wanted = ""

    def _show_stretch(self, seen: list[Observation]) -> None:
        if self._entry in seen:
            headings = [wording.facts(f"{each.at:%H:%M}", each.source_name) for each in seen]
            self._lines.present(
                [Passage(id=it.id, heading=top, text=it.text) for it, top in zip(seen, headings, strict=True)]
            )
            if self._wanted:
                self._lines.select(self._wanted)
                self._wanted = ""

    def _show_picture(self, entry: Observation, file: Path) -> None:
        if self._entry == entry:
            self._thumbnail.present(file)

    def _choose_form(self, form: str) -> None:
        self._is_raw = form == "raw"
        if self._talk:
            self._show(self._talk)

    def _line(self) -> Observation | None:
        chosen = self._lines.current
        return (
            next((line for line in self._talk.utterances if line.id == chosen.id), None)
            if chosen and self._talk
            else None
        )

    def _show_editor(self) -> None:
        line = self._line()
        self._editor.setVisible(line is not None)
        for field, text in ((self._speaker, line and line.speaker), (self._text, line and line.text)):
            # New words arriving must not wipe out what is being typed.
            if not (field.isModified() and line and line.id == self._edited):
                field.setText(text or "")
                field.setCursorPosition(0)
        if not line or line.id != self._edited:
            self._news.say("")
        self._edited = line.id if line else ""

    def _store(self, action: Action[..., ConversationDetail], **typed: object) -> None:
        if line := self._line():
            self._error.say("")
            self._bridge.call(action, utterance=line.id, **typed).then(self._show).catch(self._error.say)

    def _fill_menu(self, menu: Popup) -> None:
        match self._entry:
            case Conversation(id=id):
                menu.entry("Forget this conversation…", partial(self._forget, conversation=id))
            case Observation(kind=ObservationKind.SCREEN):
                chosen = self._lines.current
                forget = partial(self._forget, observation=chosen.id if chosen else "")
                menu.entry("Forget the chosen passage…", forget).setEnabled(chosen is not None)
            case Observation(id=id):
                menu.entry("Forget this…", partial(self._forget, observation=id))

    def _fill_line_menu(self, menu: Popup) -> None:
        if line := self._line():
            call, say = self._bridge.call, self._error.say
            menu.entry("Play", lambda: call(play, id=line.id).catch(say)).setEnabled(line.has_audio)
            menu.entry(
                "Make this a task",
                lambda: (
                    call(tasks_make, utterance=line.id).then(lambda task: self._turn_to(f"Inbox/{task.id}")).catch(say)
                ),
            )
            menu.entry("Forget this line…", partial(self._forget, observation=line.id))
            menu.addSeparator()
            self._fill_speaker_menu(menu, line)

    def _fill_speaker_menu(self, menu: Popup, line: Observation) -> None:
        """The name is the one in the Speaker field, whether or not it has been stored yet."""
        name = self._speaker.text().strip()
        if line.speaker_id != OWNER_ID:
            menu.entry("This speaker is me", partial(self._store, timeline_name, speaker=OWNER_LABEL))
        if name != (line.speaker or ""):
            menu.entry("Rename only this line", partial(self._store, timeline_name, speaker=name, only=True))
        if line.speaker_id not in (None, OWNER_ID):
            label = "Keep this voice" if is_a_name(name) else "Keep this voice (name it first)"
            menu.entry(label, partial(self._keep_voice, line, name)).setEnabled(is_a_name(name))

    def _keep_voice(self, line: Observation, name: str) -> None:
        def kept(talk: ConversationDetail) -> None:
            self._show(talk)
            self._news.say(f"The voice of {name} is kept on this machine. Settings can forget it.")

        self._error.say("")
        keeping = self._bridge.call(timeline_name, utterance=line.id, speaker=name, keep=True)
        keeping.then(kept).catch(self._error.say)

    def _forget(self, **request: str) -> None:
        ForgetDialog(self.window(), self._bridge, request).open()
