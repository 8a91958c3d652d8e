"""Which project a task is for: the one named, the one pinned, or the one that the other evidence agrees on."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import ProjectBasis
from autoclawd.app.pipeline.mentions import Mention, Naming, mentions, only_one, without
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.projects.background import sounds_technical
from autoclawd.app.projects.index import ProjectIndex
from autoclawd.app.projects.matching import ProjectMatch, file_named_by, has_phrase, match, query_of, telling_terms
from autoclawd.app.system.front_window import FrontWindow

# The chance from which a project is certain, and from which it is offered.
CERTAIN = 0.8
LIKELY = 0.5
# Evidence is added up as the log of odds against "none of them", which is also the unit of a match's score.
DISCUSSED = 6.5
DISCUSSED_LONG_AGO = 3.0
IN_FRONT = 4.0
EDITED = 1.5
POSSIBLY_NAMED = 1.5
# Work can be new to a project, so words that it lacks count only this much against the talk, the window or its name.
UNFAMILIAR = -1.0
# By this much, words that fit another project overrule a name that is ordinary words.
OVERRULES = 4.5
DISCUSSION_HALF_LIFE = 20
EDIT_HALF_LIFE = timedelta(minutes=30)
# Later than this, the window in front says nothing about what was there when the words were said.
FRESH = timedelta(seconds=45)
_EDITORS_AND_TERMINALS = re.compile(
    r"code|codium|cursor|windsurf|\bzed\b|sublime|jetbrains|idea|pycharm|storm|goland|clion|rider|rubymine|studio"
    r"|vim|emacs|helix|\bnova\b|bbedit|textmate|kate|gedit|term|konsole|kitty|alacritty|ghostty|warp|tilix|\bfoot\b"
    r"|ptyxis|powershell|pwsh|\bcmd\b|devenv",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Placement:
    """A project that is not certain is only offered. `reason` is for the card, where the basis does not say it all."""

    project: Project | None = None
    basis: ProjectBasis | None = None
    is_certain: bool = False
    reason: str = ""


@dataclass(frozen=True)
class ProjectClue:
    """One piece of evidence for a project."""

    basis: ProjectBasis
    weight: float
    reason: str


@dataclass(frozen=True)
class ProjectPlacer:
    """Places tasks among the user's projects. `index_of` gives None for one that has not been read."""

    projects: Sequence[Project]
    index_of: Callable[[Project], ProjectIndex | None]
    front_window: Callable[[], FrontWindow | None]

    def place(
        self, work: str, sentence: Sentence, earlier: Iterable[Sentence], *, is_code: bool, said: str = ""
    ) -> Placement:
        """`work` is the thing to do, and `said` all the request's sentences if there are several.

        `earlier` is the conversation so far, newest first. Unless `is_code`, only "the shop project" is certain.
        """
        found = self._namings(sentence.text)
        if said and all(each.naming < Naming.PLACE for each in found):
            found = self._namings(said)
        if named := [each for each in found if each.naming >= Naming.PLACE]:
            # "Use Zeppelin's parser in the shop" is for the shop.
            mention = only_one(named) or only_one([each for each in named if each.aside])
            if mention is None:
                return Placement()
            is_certain = mention.is_explicit or (is_code and not self._is_overruled(mention, work))
            return Placement(mention.project, ProjectBasis.NAMED, is_certain)
        possible = {each.project for each in found if each.naming is Naming.POSSIBLE}
        if pinned := next((project for project in self.projects if project.is_pinned), None):
            own = self._match(work, pinned).score if possible else 0
            has_rival = any(self._match(work, each).score + POSSIBLY_NAMED > own for each in possible - {pinned})
            return Placement(pinned, ProjectBasis.PINNED, is_code and not has_rival)
        # "Move the docs from shop to website" could be for either.
        if not self.projects or (possible and len(possible | {each.project for each in found if each.aside}) > 1):
            return Placement()
        return self._weighed(work, sentence, earlier, possible, is_code=is_code)

    def familiarity(self, words: str, project: Project) -> float:
        """From 0 to 1: how much these are the project's own words, and not those of any talk or any software."""
        return 0.5 + math.tanh(self._match(words, project).score / 2) / 2 if self.index_of(project) else 0.0

    def telling_terms(self, project: Project, most: int = 30) -> list[str]:
        """From its file names, README and dependencies, most telling first."""
        index = self.index_of(project)
        return telling_terms(index, most) if index else []

    def _namings(self, text: str) -> list[Mention]:
        """If another project depends on httpx, "upgrade httpx" need not be for the project httpx."""
        return [
            replace(each, naming=Naming.POSSIBLE) if self._is_a_dependency(each, text) else each
            for each in mentions(text, self.projects)
        ]

    def _is_a_dependency(self, mention: Mention, text: str) -> bool:
        if mention.naming is not Naming.DISTINCT or mention.aside:
            return False
        others = (self.index_of(project) for project in self.projects if project != mention.project)
        return any(has_phrase(index.contents.description, text[slice(*mention.span)]) for index in others if index)

    def _is_overruled(self, mention: Mention, work: str) -> bool:
        if not mention.may_be_ordinary_words or len(self.projects) == 1:
            return False
        scores = {project: self._match(work, project).score for project in self.projects}
        own = max(scores.pop(mention.project), UNFAMILIAR)
        return max(scores.values()) - own > OVERRULES

    def _match(self, work: str, project: Project) -> ProjectMatch:
        """A project's files are full of its name, which is weighed as a name and must not count again as a word."""
        index = self.index_of(project)
        if index is None:
            return ProjectMatch(0.0, ())
        for mention in sorted(mentions(work, [project]), key=lambda each: each.span, reverse=True):
            work = without(work, mention.span)
        found = match(query_of(work), index)
        return found if found.phrases else ProjectMatch(min(found.score, 0.0), ())

    def _weighed(
        self, work: str, sentence: Sentence, earlier: Iterable[Sentence], possible: set[Project], *, is_code: bool
    ) -> Placement:
        clues: dict[Project, list[ProjectClue]] = {project: [] for project in self.projects}
        for project, clue in (*self._discussed(sentence, earlier), *self._in_front(sentence)):
            clues[project].append(clue)
        for project in possible:
            clues[project].append(ProjectClue(ProjectBasis.WORDS, POSSIBLY_NAMED, "You may have said its name."))
        matches = {project: self._match(work, project) for project in self.projects}
        scores = {}
        for project, found in matches.items():
            score = max(found.score, UNFAMILIAR) if clues[project] else found.score
            clues[project] += self._edited(project, sentence)
            scores[project] = score + sum(clue.weight for clue in clues[project])
        best = max(scores, key=scores.__getitem__)
        top = max(scores[best], 0)
        chance = math.exp(scores[best] - top) / sum(math.exp(each - top) for each in (0, *scores.values()))
        reasons = sorted([*clues[best], *self._worded(best, matches[best])], key=lambda clue: -clue.weight)
        if chance < LIKELY or not reasons:
            return Placement()
        # An edit, or a name that may be ordinary words, only adds to other evidence.
        is_borne_out = matches[best].score > 0 or any(clue.weight >= DISCUSSED_LONG_AGO for clue in reasons)
        is_certain = is_code and chance >= CERTAIN and is_borne_out
        return Placement(best, reasons[0].basis, is_certain, " ".join(clue.reason for clue in reasons))

    def _worded(self, project: Project, found: ProjectMatch) -> list[ProjectClue]:
        index = self.index_of(project)
        if not (index and found.phrases and found.score > 0):
            return []
        facts = [f"“{phrase}”" for phrase in found.phrases]
        if file := file_named_by(found.phrases, index):
            facts.append(f"the file {file}")
        listed = " and ".join(filter(None, [", ".join(facts[:-1]), facts[-1]]))
        return [ProjectClue(ProjectBasis.WORDS, found.score, f"It has {listed}.")]

    def _discussed(self, sentence: Sentence, earlier: Iterable[Sentence]) -> list[tuple[Project, ProjectClue]]:
        for distance, each in enumerate(earlier):
            # Otherwise a video, or a stranger, could steer the user's next words into a project.
            if each.observation.is_owner is False and sentence.observation.is_owner:
                continue
            if each.origin is Origin.OBSERVED and sentence.origin is not Origin.OBSERVED:
                continue
            found = [
                one
                for one in mentions(each.text, self.projects)
                if one.is_explicit or (one.naming > Naming.WORDS and sounds_technical(without(each.text, one.span)))
            ]
            if mention := only_one(found):
                recency = 0.5 ** (distance / DISCUSSION_HALF_LIFE)
                weight = DISCUSSED_LONG_AGO + recency * (DISCUSSED - DISCUSSED_LONG_AGO)
                weight = POSSIBLY_NAMED + recency * POSSIBLY_NAMED if mention.naming is Naming.POSSIBLE else weight
                return [
                    (
                        mention.project,
                        ProjectClue(ProjectBasis.DISCUSSED, weight, "It was named earlier in the conversation."),
                    )
                ]
            if found:
                break
        return []

    def _in_front(self, sentence: Sentence) -> list[tuple[Project, ProjectClue]]:
        is_live = sentence.observation.source is Source.MICROPHONE and now() - sentence.at < FRESH
        window = self.front_window() if is_live else None
        project = project_in(window, self.projects) if window else None
        return (
            [(project, ProjectClue(ProjectBasis.FRONT_WINDOW, IN_FRONT, "It was open in the front window."))]
            if project
            else []
        )

    def _edited(self, project: Project, sentence: Sentence) -> list[ProjectClue]:
        index = self.index_of(project)
        age = abs(sentence.at.timestamp() - index.activity.edited_at) if index else math.inf
        half_lives = age / EDIT_HALF_LIFE.total_seconds()
        if index is None or half_lives > 4:
            return []
        newest = [file.path for file in index.activity.edits if file.modified_at == index.activity.edited_at]
        what = f"Its file {newest[0]} was edited" if newest and newest[0].isprintable() else "You worked in it"
        return [ProjectClue(ProjectBasis.EDITED, EDITED * 0.5**half_lives, f"{what} shortly before.")]


def project_in(window: FrontWindow, projects: Sequence[Project]) -> Project | None:
    """A whole name or folder in the title: "shop.py" and "shop-admin" are not the project shop."""
    if not _EDITORS_AND_TERMINALS.search(window.app):
        return None
    found = [
        project
        for project in projects
        for names in ["|".join(map(re.escape, {project.name, project.path.name}))]
        if re.search(rf"(?<![\w.@-])(?:{names})(?![\w@-]|\.\w)", window.title, re.IGNORECASE)
    ]
    return found[0] if len(found) == 1 else None
