"""Controls and their events, from AT-SPI."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import cast

from autoclawd.app.system.controls import (
    MOST_ANCESTORS,
    NEAREST_ANCESTORS,
    OFF,
    ON,
    TOGGLES,
    Control,
    ControlChange,
    ControlEvent,
    ControlKind,
    Press,
)
from autoclawd.app.system.desktop import LONGEST_TEXT, Window
from autoclawd.app.system.linux.atspi import Atspi, AtspiRole, AtspiState, Node
from autoclawd.app.system.linux.tree import EMBEDDED, PAGES, AtspiTree, address_of, chosen_in, name_of
from autoclawd.app.system.presses import Presses

# Not object:text-changed, which carries each letter that is typed. The caret moves whenever that would be sent.
_EVENTS = (
    "object:state-changed:focused",
    "object:state-changed:checked",
    "object:text-caret-moved",
)
_KINDS: dict[int, ControlKind] = {
    AtspiRole.BUTTON: ControlKind.BUTTON,
    AtspiRole.TOGGLE_BUTTON: ControlKind.BUTTON,
    AtspiRole.MENU_BUTTON: ControlKind.BUTTON,
    AtspiRole.LINK: ControlKind.LINK,
    AtspiRole.PAGE_TAB: ControlKind.TAB,
    AtspiRole.MENU_ITEM: ControlKind.MENU_ITEM,
    AtspiRole.CHECK_MENU_ITEM: ControlKind.MENU_ITEM,
    AtspiRole.RADIO_MENU_ITEM: ControlKind.MENU_ITEM,
    AtspiRole.LIST_ITEM: ControlKind.OPTION,
    AtspiRole.TREE_ITEM: ControlKind.OPTION,
    AtspiRole.CHECK_BOX: ControlKind.CHECKBOX,
    AtspiRole.SWITCH: ControlKind.CHECKBOX,
    AtspiRole.RADIO_BUTTON: ControlKind.RADIO,
    AtspiRole.COMBO_BOX: ControlKind.LIST,
    AtspiRole.SLIDER: ControlKind.SLIDER,
    AtspiRole.ENTRY: ControlKind.FIELD,
    AtspiRole.TEXT: ControlKind.FIELD,
    AtspiRole.SPIN_BUTTON: ControlKind.FIELD,
    AtspiRole.PASSWORD: ControlKind.PASSWORD,
}
_WORDS = (AtspiRole.STATIC, AtspiRole.TABLE_CELL, AtspiRole.IMAGE)


class AtspiControls:
    """The `Controls` of an X11 session."""

    def __init__(self, atspi: Atspi, tree_of: Callable[[Window], AtspiTree | None]) -> None:
        self._atspi = atspi
        self._tree_of = tree_of
        self._presses = Presses()
        atspi.listen(_EVENTS)

    def events(self, front: Window | None, seconds: float) -> list[ControlEvent]:
        found = []
        for node, name, state, is_set in self._atspi.signals(seconds):
            # While a field shows suggestions, Chromium gives the focus to one of those.
            if name == "TextCaretMoved" or (state == "focused" and is_set):
                found.append(ControlEvent(ControlChange.FOCUSED, node))
            elif state == "checked":
                found.append(ControlEvent(ControlChange.CHANGED, node))
        return found

    def presses(self) -> list[Press]:
        return self._presses.take()

    def at(self, window: Window, x: int, y: int) -> Control | None:
        with suppress(TimeoutError):
            if (tree := self._tree_of(window)) and (hit := tree.node_at(x, y)):
                line = self._lineage(hit)
                kinds = ((start, self._kind(*each)) for start, each in enumerate(line[:NEAREST_ANCESTORS]))
                text = (0, ControlKind.TEXT if line[0][1] in _WORDS else None)
                start, kind = next((each for each in kinds if each[1]), text)
                return self._described(tree, line[start:], kind, hit) if kind else None
        return None

    def control(self, window: Window, handle: Hashable) -> Control | None:
        node = cast(Node, handle)
        with suppress(TimeoutError):
            if (tree := self._tree_of(window)) and node[0] == tree.frame[0]:
                line = self._lineage(node)
                # Chromium gives the focus to the chosen item of a list, and not to the list.
                if [role for _, role in line[:3:2]] == [AtspiRole.MENU_ITEM, AtspiRole.COMBO_BOX]:
                    line = line[2:]
                kind = self._kind(*line[0])
                return self._described(tree, line, kind, node) if kind else None
        return None

    def value(self, control: Control) -> str | None:
        node = cast(Node, control.handle)
        with suppress(TimeoutError):
            states = self._atspi.states(node)
            if states and AtspiState.DEFUNCT not in states:
                return self._value(node, control.kind, states)
        return None

    def _value(self, node: Node, kind: ControlKind, states: AtspiState) -> str | None:
        if kind in TOGGLES:
            return ON if states & (AtspiState.CHECKED | AtspiState.PRESSED) else OFF
        if kind is ControlKind.LIST:
            return chosen_in(self._atspi, node)
        count = self._atspi.get(node, "Text.CharacterCount")
        if kind is ControlKind.PASSWORD:
            return None if count is None else str(count)
        if kind is ControlKind.SLIDER or count is None:
            number = self._atspi.get(node, "Value.CurrentValue")
            return None if number is None else f"{number:g}"
        return self._text(node, count) if count <= LONGEST_TEXT else None

    def _text(self, node: Node, count: int, depth: int = NEAREST_ANCESTORS) -> str | None:
        """A rich-text editor has a mark in the place of each paragraph."""
        text: str | None = self._atspi.ask(node, "Text.GetText", "ii", 0, count)
        if text and EMBEDDED in text and depth:
            for child in self._atspi.children(node)[:50]:
                if self._atspi.ask(child, "Accessible.GetRole") not in (AtspiRole.STATIC, AtspiRole.PASSWORD):
                    text = text.replace(EMBEDDED, f" {self._text(child, -1, depth - 1) or ''} ", 1)
        return text and text.replace(EMBEDDED, "")

    def _lineage(self, node: Node) -> list[tuple[Node, int]]:
        """It and its ancestors, with their roles."""
        line = []
        for _ in range(MOST_ANCESTORS):
            role = self._atspi.ask(node, "Accessible.GetRole")
            line.append((node, role))
            if role in (None, AtspiRole.APPLICATION) or not (node := self._atspi.get(node, "Accessible.Parent")):
                break
        return line

    def _kind(self, node: Node, role: int) -> ControlKind | None:
        kind = _KINDS.get(role)
        if kind in (None, ControlKind.LIST, ControlKind.OPTION):
            states = self._atspi.states(node)
            if AtspiState.EDITABLE | AtspiState.FOCUSABLE in states and role != AtspiRole.TERMINAL:
                return ControlKind.FIELD
            # Each item of a page's bulleted list has that role too.
            if kind is ControlKind.OPTION and AtspiState.SELECTABLE not in states:
                return None
        return kind

    def _described(self, tree: AtspiTree, line: list[tuple[Node, int]], kind: ControlKind, hit: Node) -> Control | None:
        node = line[0][0]
        if kind is not ControlKind.MENU_ITEM and tree.frame not in (each for each, _ in line):
            return None
        pages = (address_of(self._atspi, each) for each, role in line if role in PAGES)
        name = name_of(self._atspi, node) or self._label(node)
        if not name and kind in (ControlKind.BUTTON, ControlKind.LINK, ControlKind.OPTION):
            name = name_of(self._atspi, hit)
        return Control(handle=node, kind=kind, name=name, box=tree.box(node), pages=tuple(filter(None, pages)))

    def _label(self, node: Node) -> str:
        """GTK names a field only through its relation to a label."""
        labelled_by = 2
        relations = dict(self._atspi.ask(node, "Accessible.GetRelationSet") or ())
        return " ".join(name_of(self._atspi, each) for each in relations.get(labelled_by, ()))
