"""What teaching saw a step do, with which each replay of that step is compared."""

from dataclasses import dataclass
from enum import StrEnum


class PageLineKind(StrEnum):
    """How a page sets a line of text apart. `OTHER` is the text of controls, and the data of lists and tables."""

    ERROR = "error"
    SUCCESS = "success"
    NOTICE = "notice"
    HEADING = "heading"
    PROSE = "prose"
    OTHER = "other"

    @property
    def is_marked(self) -> bool:
        return self in (PageLineKind.ERROR, PageLineKind.SUCCESS, PageLineKind.NOTICE)


@dataclass(frozen=True)
class PageLine:
    """A line of a page's text."""

    kind: PageLineKind
    text: str


@dataclass(frozen=True, kw_only=True)
class ExpectedRequest:
    """A change that was sent to the site, and its answer. It `is_the_job` if it sent a form or a field's value."""

    method: str
    address: str
    status: int = 0
    is_json: bool = False
    is_form: bool = False
    is_the_job: bool = False
    is_refused: bool = False


@dataclass(frozen=True, kw_only=True)
class ExpectedField:
    """A field that the step numbered `set_by` changed. Its value is not kept, since that step has it.

    It `is_verbatim` if it held what that step typed, chose or ticked, and `is_sent` if a request carried its value.
    """

    name: str
    set_by: int
    is_verbatim: bool = False
    is_sent: bool = False


@dataclass(frozen=True, kw_only=True)
class Expectation:
    """`number` is the step's place in teaching, which stays when others are removed. `fields` are from before it.

    `address` and `messages` are patterns, without the typed values, numbers and names that were in them. `standing`
    are the messages that the page already had. `shows_typed` says that what was typed came to be on the page.
    """

    number: int
    fields: tuple[ExpectedField, ...] = ()
    requests: tuple[ExpectedRequest, ...] = ()
    address: str = ""
    messages: tuple[PageLine, ...] = ()
    standing: tuple[PageLine, ...] = ()
    changes_page: bool = False
    shows_typed: bool = False
    asks_password: bool = False
