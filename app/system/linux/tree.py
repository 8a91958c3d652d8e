"""One window's accessibility tree."""

from dataclasses import replace

from autoclawd.app.domain.screen import Box, TextPiece
from autoclawd.app.system.controls import MOST_ANCESTORS, toggle_text
from autoclawd.app.system.desktop import LONGEST_TEXT, BrowserPage, FocusedField, Outline, Window, WindowContent
from autoclawd.app.system.linux.atspi import ROOT, Atspi, AtspiRole, AtspiState, Node

_IN_WINDOW = 1
EMBEDDED = "\ufffc"
_FIELDS = {AtspiRole.ENTRY, AtspiRole.PASSWORD, AtspiRole.TEXT, AtspiRole.SPIN_BUTTON}
_TOGGLES = {AtspiRole.CHECK_BOX, AtspiRole.RADIO_BUTTON, AtspiRole.SWITCH}
_PAINTED = {AtspiRole.CANVAS, AtspiRole.DRAWING_AREA}
PAGES = {AtspiRole.WEB_PAGE, AtspiRole.DOCUMENT}
# Chromium gives each run of text an object, and repeats it in the parent. Others have it only in the parent.
_CHROMIUM_TEXT = {AtspiRole.STATIC, AtspiRole.BUTTON, AtspiRole.TOGGLE_BUTTON, AtspiRole.COMBO_BOX, *_FIELDS, *_TOGGLES}
_WORDLESS = {AtspiRole.APPLICATION, AtspiRole.IMAGE, AtspiRole.SLIDER}
_MENUS = {AtspiRole.MENU_ITEM, AtspiRole.CHECK_MENU_ITEM, AtspiRole.RADIO_MENU_ITEM}
_TEXT = set(AtspiRole) - _PAINTED - PAGES - _WORDLESS - _MENUS


class AtspiTree:
    """`origin` is the window without the frame that the window manager puts round it."""

    def __init__(self, atspi: Atspi, app: Node, frame: Node, origin: Box) -> None:
        self._atspi = atspi
        self.frame = frame
        self._origin = origin
        self._roles = _CHROMIUM_TEXT if atspi.get(app, "Application.ToolkitName") == "Chromium" else _TEXT
        # Toolkits count in their own units, which on a dense monitor are larger than pixels.
        width = _extents(atspi, frame).width
        self._scale = max(1, round(4 * origin.width / width) / 4) if width else 1

    @classmethod
    def of(cls, atspi: Atspi, window: Window, origin: Box) -> "AtspiTree | None":
        """None unless exactly one fits, or a private window might be taken for its twin."""
        apps = atspi.children(ROOT)
        # In a Flatpak, neither process id is the program's own.
        owners = [app for app in apps if atspi.pid(app) == window.pid] or [
            app for app in apps if name_of(atspi, app).casefold() in map(str.casefold, (window.app, *window.aliases))
        ]
        fitting = [
            (app, frame)
            for app in owners
            for frame in atspi.children(app)
            if window.title and name_of(atspi, frame).startswith(window.title)
        ]
        if len(fitting) > 1:
            fitting = [each for each in fitting if _extents(atspi, each[1], in_window=False) == origin]
        return cls(atspi, *fitting[0], origin) if len(fitting) == 1 else None

    def outline(self) -> Outline:
        # Chromium builds the tree of its pages once a client has asked this.
        self._atspi.ask(self.frame, "Accessible.GetAttributes")
        return Outline(name_of(self._atspi, self.frame), tuple(self._pages().values()))

    def content(self) -> WindowContent:
        top = self._top()
        items: list[TextPiece | FocusedField] = []
        for node in self._atspi.showing(top, self._roles):
            role = self._atspi.ask(node, "Accessible.GetRole")
            item = self._item(node, role)
            last = next(reversed(items), None)
            if (
                role == AtspiRole.LINK
                and isinstance(item, TextPiece)
                and isinstance(last, TextPiece)
                and EMBEDDED in last.text
            ):
                # A paragraph has a mark where each of its links belongs.
                items[-1] = replace(last, text=last.text.replace(EMBEDDED, item.text.strip(), 1))
            elif item and not _repeats(item, last):
                items.append(item)
        return WindowContent(tuple(map(_unmarked, items)), tuple(map(self.box, self._atspi.showing(top, _PAINTED))))

    def selection(self) -> list[TextPiece]:
        ask = self._atspi.ask
        found = []
        for node in self._atspi.showing(self._top(), self._roles - {AtspiRole.PASSWORD}):
            if ask(node, "Text.GetNSelections") and (span := ask(node, "Text.GetSelection", "i", 0)):
                text = self._text(node, span[0], min(span[1], span[0] + LONGEST_TEXT))
                found.append(TextPiece(text.replace(EMBEDDED, ""), self.box(node)))
        return found

    def node_at(self, x: int, y: int) -> Node | None:
        """The innermost. Some toolkits answer with that, and others with a child."""
        node = top = self._top()
        for _ in range(MOST_ANCESTORS):
            inner = self._atspi.ask(node, "Component.GetAccessibleAtPoint", "iiu", *self._point(x, y), _IN_WINDOW)
            if not inner or inner == node or inner[1].endswith("/null"):
                break
            node = inner
        return None if node == top else node

    def box(self, node: Node) -> Box:
        return _extents(self._atspi, node).scaled(self._scale).moved(self._origin.x, self._origin.y)

    def _pages(self) -> dict[Node, BrowserPage]:
        pages = {
            node: BrowserPage(url, self.box(node), name_of(self._atspi, node))
            for node in self._atspi.showing(self.frame, PAGES)
            if (url := address_of(self._atspi, node))
        }
        return dict(sorted(pages.items(), key=lambda each: -each[1].box.area))

    def _top(self) -> Node:
        return next(iter(self._pages()), self.frame)

    def _item(self, node: Node, role: int) -> TextPiece | FocusedField | None:
        box = self.box(node)
        if role == AtspiRole.PASSWORD:
            return FocusedField("", TextPiece("", box), is_password=True)
        if role in _TOGGLES:
            return toggle_text(name_of(self._atspi, node), box, is_on=AtspiState.CHECKED in self._atspi.states(node))
        if role == AtspiRole.COMBO_BOX:
            return FocusedField(name_of(self._atspi, node), TextPiece(chosen_in(self._atspi, node), box))
        text = self._showing_text(node, box)
        if role in _FIELDS:
            return FocusedField(name_of(self._atspi, node), TextPiece(text or "", box))
        text = name_of(self._atspi, node) if text is None else text
        # Only Chromium's runs of text may be parts of one word.
        return (
            TextPiece(text if role == AtspiRole.STATIC else f" {text} ", box) if text.strip(f"{EMBEDDED} \n") else None
        )

    def _showing_text(self, node: Node, box: Box) -> str | None:
        """An editor or a terminal has the whole file, or all that ever scrolled by."""
        if (count := self._atspi.get(node, "Text.CharacterCount")) is None:
            return None
        if count <= LONGEST_TEXT:
            return self._text(node, 0, count)
        shown = (box & self._origin).grown(-4, -4)
        first, last = self._offset(node, shown.x, shown.y), self._offset(node, shown.right, shown.bottom)
        return (
            self._text(node, first, min(last if last > first else count, first + 4 * LONGEST_TEXT))
            if first >= 0
            else ""
        )

    def _offset(self, node: Node, x: int, y: int) -> int:
        offset = self._atspi.ask(node, "Text.GetOffsetAtPoint", "iiu", *self._point(x, y), _IN_WINDOW)
        return -1 if offset is None else int(offset)

    def _text(self, node: Node, start: int, end: int) -> str:
        return str(self._atspi.ask(node, "Text.GetText", "ii", start, end) or "")

    def _point(self, x: int, y: int) -> tuple[int, int]:
        return round((x - self._origin.x) / self._scale), round((y - self._origin.y) / self._scale)


def _repeats(item: TextPiece | FocusedField, last: TextPiece | FocusedField | None) -> bool:
    """A list that a page has made for itself has its choice both as its value and as a text inside it."""
    if not (isinstance(item, TextPiece) and isinstance(last, FocusedField)):
        return False
    return item.text.strip() == last.piece.text.strip() and item.box.is_mostly_in(last.piece.box)


def _unmarked(item: TextPiece | FocusedField) -> TextPiece | FocusedField:
    piece = item.piece if isinstance(item, FocusedField) else item
    piece = replace(piece, text=piece.text.replace(EMBEDDED, ""))
    return replace(item, piece=piece) if isinstance(item, FocusedField) else piece


def name_of(atspi: Atspi, node: Node) -> str:
    return str(atspi.get(node, "Accessible.Name") or "")


def address_of(atspi: Atspi, page: Node) -> str:
    """By Chromium's and WebKit's name for it, or by Firefox's."""
    values = (atspi.ask(page, "Document.GetAttributeValue", "s", name) for name in ("URI", "DocURL"))
    return next(filter(None, values), "")


def chosen_in(atspi: Atspi, combo_box: Node) -> str:
    """Chromium has the choice in the menu below it, GTK in the box itself, and others as its text."""
    for node in (combo_box, *atspi.children(combo_box)[:1]):
        if atspi.get(node, "Selection.NSelectedChildren") and (
            item := atspi.ask(node, "Selection.GetSelectedChild", "i", 0)
        ):
            return name_of(atspi, item)
    text = atspi.ask(combo_box, "Text.GetText", "ii", 0, -1)
    # Qt gives it no text, and names it after its choice.
    return name_of(atspi, combo_box) if text is None else str(text).replace(EMBEDDED, "")[:LONGEST_TEXT]


def _extents(atspi: Atspi, node: Node, *, in_window: bool = True) -> Box:
    return Box(*atspi.ask(node, "Component.GetExtents", "u", int(in_window)) or (0, 0, 0, 0))
