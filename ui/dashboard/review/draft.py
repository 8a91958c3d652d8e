"""What the user has decided about a diff, and not yet sent."""

from dataclasses import dataclass, field

from autoclawd.app.domain.comments import Comment
from autoclawd.app.domain.diffs import FileDiff


@dataclass
class ReviewDraft:
    """The comments that were written, and the paths that were unticked.

    `kept` is the comments as the core has them, or None until it has said.
    """

    comments: list[Comment] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    kept: list[Comment] | None = field(default=None, compare=False)

    @property
    def written(self) -> list[Comment]:
        """In the order of the diff. One that is still empty does not count."""
        return sorted((each for each in self.comments if each.text.strip()), key=lambda each: (each.path, each.last))

    def is_chosen(self, file: FileDiff) -> bool:
        return self.left_out.isdisjoint(file.paths)

    def toggle(self, file: FileDiff) -> None:
        self.left_out = self.left_out | {*file.paths} if self.is_chosen(file) else self.left_out - {*file.paths}
