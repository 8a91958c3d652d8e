"""An element of a page, as a person would describe it."""

from dataclasses import dataclass

from autoclawd.app.features.webapps.values.routines import Caret


@dataclass(frozen=True, kw_only=True)
class Element:
    """As `resources/page.js` describes it. `scopes` are the words around it, nearest first, up to its `row`.

    It `is_document` if it is the whole body of a frame, as many rich-text editors are. `borrowed_name` is the text of
    a neighbouring row, by which version 0.1 named a field that has no label.
    """

    key: int = 0
    site: str = ""
    role: str
    name: str = ""
    borrowed_name: str = ""
    text: str = ""
    mark: str = ""
    scopes: tuple[tuple[str, ...], ...] = ()
    row: tuple[str, ...] = ()
    row_key: int = 0
    column: str = ""
    box: tuple[float, float, float, float] = (0, 0, 0, 0)
    value: str = ""
    checked: bool | None = None
    options: tuple[str, ...] = ()
    option: str | None = None
    caret: Caret = Caret.HERE
    is_field: bool = False
    is_shown: bool = True
    is_secret: bool = False
    is_document: bool = False
    is_focused: bool = False
    is_enabled: bool = True
