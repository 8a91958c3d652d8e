"""What has been done in a project lately. This is the quick part of its index, and is kept only in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.vocabulary import Term
from autoclawd.app.projects.files import ProjectFile, passages, text_of
from autoclawd.app.projects.history import Head, read_authors, read_subjects
from autoclawd.app.projects.spellings import NameCounter
from autoclawd.app.projects.terms import TermCounts

LATEST_SUBJECTS, MOST_EDITS, EDIT_BYTES, EDIT_SECONDS = 100, 10, 50_000, 24 * 3600
MOST_EDITED_TERMS = 400
# Files that are written with no longer gap between them were written together.
_TOGETHER_SECONDS = 2
_MOST_SAVED_TOGETHER = 20


@dataclass(frozen=True, kw_only=True)
class ProjectActivity:
    """The terms of commit `subjects`, of the `latest` of them with the branch, and of the files in `edits`.

    `edited_terms` are the names in those files, and `authors` the people who commit, both as they are spelled.
    """

    head: Head
    edits: tuple[ProjectFile, ...]
    subjects: TermCounts
    latest: TermCounts
    edited_text: TermCounts
    edited_terms: tuple[Term, ...]
    authors: tuple[str, ...]

    @property
    def edited_at(self) -> float:
        """Zero if no edit is known."""
        return max([self.head.committed_at, *(file.modified_at for file in self.edits)])


def recent_edits(files: Sequence[ProjectFile], head: Head, now: float) -> tuple[ProjectFile, ...]:
    """Newest first. What a checkout, a pull, a copy or an unpacked archive wrote is no edit."""
    since = max(now - EDIT_SECONDS, head.checked_out_at + _TOGETHER_SECONDS)
    groups: list[list[ProjectFile]] = []
    for file in sorted(files, key=lambda file: -file.modified_at):
        if not groups or groups[-1][-1].modified_at - file.modified_at > _TOGETHER_SECONDS:
            if file.modified_at <= since:
                break
            groups.append([])
        groups[-1].append(file)
    most = min(_MOST_SAVED_TOGETHER, len(files) / 2)
    saved = (file for group in groups if len(group) <= most for file in group)
    return tuple(file for file in saved if since < file.modified_at <= now + _TOGETHER_SECONDS)[:MOST_EDITS]


def read_activity(
    folder: Path, head: Head, edits: tuple[ProjectFile, ...], known: ProjectActivity | None = None
) -> ProjectActivity:
    """What has not changed since `known` is not read again."""
    if known and (known.head.commit, known.head.branch) == (head.commit, head.branch):
        subjects, latest, authors = known.subjects, known.latest, known.authors
    else:
        authors = tuple(read_authors(folder, head.commit))
        lines = read_subjects(folder, head.commit)
        branch = [] if head.branch in ("", "main", "master") else [head.branch]
        subjects, latest = TermCounts.of([*branch, *lines]), TermCounts.of([*branch, *lines[:LATEST_SUBJECTS]])
    if known and known.edits == edits:
        edited_text, edited_terms = known.edited_text, known.edited_terms
    else:
        texts = {file.path: text_of(folder, file, EDIT_BYTES) for file in edits}
        edited_text = TermCounts.of(each for path, text in texts.items() for each in passages(f"{path}\n{text}"))
        edited_terms = _terms_of(texts)
    return ProjectActivity(
        head=head,
        edits=edits,
        subjects=subjects,
        latest=latest,
        edited_text=edited_text,
        edited_terms=edited_terms,
        authors=authors,
    )


def _terms_of(texts: Mapping[str, str]) -> tuple[Term, ...]:
    names = NameCounter()
    for path, text in texts.items():
        names.read(path, text)
    return tuple(names.terms(MOST_EDITED_TERMS))
