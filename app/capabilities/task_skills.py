"""Skills for an ordinary task: those that it names at once, and any other when its run asks. They bring no grants."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from autoclawd import resources
from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.capabilities.run_instructions import lay_out_skill
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.domain.skills import Skill, as_slug
from autoclawd.app.domain.tasks import Task
from autoclawd.app.memory.topics import best_matches
from autoclawd.app.signatures import as_tool

MOST_LISTED = 30
MOST_NAMED = 5
DESCRIPTION_CHARACTERS = 400


def is_named(skill: Skill, text: str) -> bool:
    """As in "the pptx skill", "the pdf and xlsx skills", "skill pptx" or "/pptx"."""
    for name in filter(None, {as_slug(skill.slug), as_slug(skill.name)}):
        spelled = r"[\W_]?".join(map(re.escape, name.split("-")))
        before_the_word = rf"(?<![\w-]){spelled}\W+(?:skills?|(?:and|or) [\w-]+ skills)\b"
        after_the_word = rf"(?:\bskills?\W+(?:called |named )?|(?<!\S)/){spelled}(?![\w/-])"
        if re.search(f"{before_the_word}|{after_the_word}", text, re.IGNORECASE):
            return True
    return False


@dataclass(frozen=True)
class TaskSkills:
    """Tells a run of the library's skills. Which of them fit is left to its model."""

    library: SkillLibrary

    def named(self, task: Task, folder: Path) -> str:
        """Words for its prompt. The skills' files are written into `folder`."""
        skills = [each for each in self.library.folders.load()[0].values() if is_named(each, _words(task))]
        told = []
        for skill in skills[:MOST_NAMED]:
            try:
                told.append(self._laid_out(skill.slug, folder))
            except UserError as error:
                told.append(f"\nThe task names a skill that it cannot have. Tell the user: {error}\n")
        return "".join(told)

    def catalogue(self, task: Task) -> str:
        skills = self._matching(_words(task), wants_all=True)
        listed = json.dumps(skills, indent=0, ensure_ascii=False)
        return Template(resources.prompt("run_skills")).substitute(skills=listed) if skills else ""

    def tools(self, folder: Path) -> list[RunTool]:
        def find_skills(*, query: str) -> dict[str, str]:
            """Search the user's skills by a few words."""
            return self._matching(query, wants_all=False)

        def use_skill(*, slug: str) -> str:
            """Get one of the user's skills: its instructions, and the folder of its files."""
            if self.library.folders.get(slug).is_manual:
                raise UserError("Only the user starts that skill. Do without it.")
            return self._laid_out(slug, folder)

        return [as_tool(RunTool, each) for each in (find_skills, use_skill)]

    def _laid_out(self, slug: str, folder: Path) -> str:
        skill = self.library.skill(slug)
        if not skill.is_approved:
            raise UserError(f"{skill.name} is not approved. Approve it with: autoclawd skills approve {slug}")
        return lay_out_skill(skill, self.library.needs.environments.get(slug), {}, folder)

    def _matching(self, text: str, *, wants_all: bool) -> dict[str, str]:
        """Descriptions by slug, best first."""
        skills: Sequence[Skill] = list(filter(_may_be_offered, self.library.folders.load()[0].values()))
        best = best_matches(skills, text, lambda each: f"{each.slug} {each.name}", lambda each: each.description)
        ranked = {each.slug: each for each in (*best, *(skills if wants_all else ()))}
        first = list(ranked.values())[:MOST_LISTED]
        approved = [each for each in first if not each.grants or self.library.skill(each.slug).is_approved]
        return {each.slug: each.description[:DESCRIPTION_CHARACTERS] for each in approved}


def _may_be_offered(skill: Skill) -> bool:
    """A built-in skill adds to an ordinary run only if it has a program to run, and needs no grant for that."""
    return not skill.is_manual and not (skill.is_built_in and (skill.grants or not skill.programs))


def _words(task: Task) -> str:
    return "\n".join((task.title, task.details, *(quote.text for quote in task.quotes)))
