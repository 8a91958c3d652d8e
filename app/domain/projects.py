"""Projects, and how much may happen in one without the owner."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from autoclawd.app.domain.errors import UserError

APPLY_WARNING = (
    "With autonomy 'apply', any voice in the room can change this project's files, unless yours is enrolled."
)
DIFFS_BEFORE_OFFER = 10
APPLY_OFFER = "You applied this project's last ten diffs as they came, and kept them. The next could apply themselves."


class Autonomy(StrEnum):
    """How far a project's tasks go unasked: to a proposal, to a diff, or to an applied diff."""

    SUGGEST = "suggest"
    DRAFT = "draft"
    APPLY = "apply"


@dataclass(frozen=True, kw_only=True)
class Project:
    """`chosen_check` is the owner's command for judging a diff: empty for no check, and None to have one found.

    `check` is the command that results. It takes reading the project's files, so only `with_check` fills it in.
    """

    id: str
    name: str
    path: Path
    autonomy: Autonomy
    aliases: tuple[str, ...] = ()
    is_pinned: bool = False
    chosen_check: str | None = None
    check: str | None = None

    def existing_folder(self) -> Path:
        if not self.path.is_dir():
            raise UserError(
                f"The folder of {self.name} is missing: {self.path}. "
                f"Put it back, or run: autoclawd projects set {self.id} --path NEW_PLACE"
            )
        return self.path
