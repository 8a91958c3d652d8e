"""One node of the world model: its words, its quotes and its neighbours, and ways to correct it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.world import ProfileChange, profile_tell, world_edit, world_merge, world_remove
from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.stamps import now
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.passages import Passage, PassageList, of_fact
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import IconButton, TextField
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, row
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone

MOST_LISTED, MOST_TO_MERGE_WITH = 300, 30


class WorldPanel(QWidget):
    """Shows the chosen node's words, quotes and neighbours, and lets it be corrected."""

    def __init__(self, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._bridge, self._turn_to = bridge, turn_to
        self._fact: Fact | None = None
        self._people: Sequence[Fact] = ()
        self._kind = ElidedLabel(size=SMALL, bold=True)
        self._title = Label(size=HEADING, bold=True)
        self._note = Label(tone=Tone.FAINT, size=SMALL)
        self._reply = Notice(Tone.SECONDARY)
        self._more = IconButton("dots-horizontal", "More", lambda: Popup.drop(self, self._more, self._fill_menu))
        self._editor = TextField("New wording")
        self._telling = TextField("Tell it about you, or correct it")
        self._editor.returnPressed.connect(self._store)
        self._telling.returnPressed.connect(self._tell)
        self._list = PassageList("Linked")
        self._list.followed.connect(turn_to)
        head = column(
            row(self._kind, None, self._more), self._title, self._editor, self._note, spacing=4, margins=(10, 0, 10, 4)
        )
        foot = column(self._reply, self._telling, margins=(10, 0, 10, 0))
        self.setLayout(column(head, self._list, foot, margins=(10, 22, 6, 20), grow=self._list))
        self._editor.hide()

    def present_facts(
        self, kind: str, title: str, note: str, facts: Sequence[Fact], *, is_profile: bool = False
    ) -> None:
        self._head(None, (kind, Tone.ACCENT), title, note)
        self._telling.setVisible(is_profile)
        self._list.present(list(map(of_fact, facts[:MOST_LISTED])))

    def present_fact(self, fact: Fact, linked: Sequence[Fact], people: Sequence[Fact]) -> None:
        also = f"Also {', '.join(fact.aliases)}" if fact.aliases else ""
        if fact.is_edited:
            by = "Your wording"
        elif fact.quotes:
            by = ""
        else:
            by = f"Origin: {fact.origin}"
        self._head(
            fact, wording.kind_of(fact), fact.text, wording.facts(fact.project, wording.clock(fact.at, now()), by, also)
        )
        self._people = [each for each in people if each.id != fact.id]
        self._telling.hide()
        quotes = [
            Passage(
                id=quote.observation,
                heading=f"{wording.source(quote)}, {wording.clock(quote.at, now())}",
                text=f"“{quote.text}”",
                place=f"Timeline/{quote.observation}",
            )
            for quote in reversed(fact.quotes[-MOST_LISTED:])
        ]
        others = list(map(of_fact, linked[:MOST_LISTED]))
        self._list.present([*others, *quotes] if fact.kind is FactKind.PERSON else [*quotes, *others])

    def _head(self, fact: Fact | None, kind: tuple[str, Tone], title: str, note: str) -> None:
        title = wording.shorten(title, 400)
        if self._title.text() != title:
            self._editor.hide()
            self._reply.say("")
        self._fact = fact
        self._kind.say(*kind)
        self._title.setText(title)
        self._note.say(note)
        self._more.setVisible(fact is not None)

    def _fill_menu(self, menu: Popup) -> None:
        fact = self._fact
        if fact is None:
            return
        menu.entry("Rename…" if fact.kind is FactKind.PERSON else "Reword…", self._edit)
        if fact.kind is FactKind.PERSON and self._people:
            merging = menu.submenu("Merge into")
            alike = sorted(self._people, key=lambda each: (each.text[:1] != fact.text[:1], each.text))
            for person in alike[:MOST_TO_MERGE_WITH]:
                merging.entry(person.text, partial(self._merge, fact, person))
        menu.entry("Remove", lambda: self._bridge.call(world_remove, id=fact.id).catch(self._reply.say))

    def _merge(self, fact: Fact, into: Fact) -> None:
        self._bridge.call(world_merge, id=fact.id, into=into.id).then(self._open).catch(self._reply.say)

    def _edit(self) -> None:
        self._editor.setText(self._fact.text if self._fact else "")
        self._editor.show()
        self._editor.selectAll()
        self._editor.setFocus()

    def _store(self) -> None:
        if self._fact:
            self._bridge.call(world_edit, id=self._fact.id, text=self._editor.text()).then(self._open).catch(
                self._reply.say
            )

    def _open(self, fact: Fact) -> None:
        self._editor.hide()
        self._turn_to(f"World/{fact.id}")

    def _tell(self) -> None:
        def told(result: ProfileChange) -> None:
            self._telling.clear()
            self._reply.say(result.reply)

        self._reply.say("Reading that…")
        self._bridge.call(profile_tell, text=self._telling.text()).then(told).catch(self._reply.say)
