from dataclasses import dataclass


@dataclass(frozen=True)
class FrontWindow:
    """The window that has the focus."""

    app: str
    title: str
