"""Finds the skills in a folder, to show them and then to copy them into the library."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from autoclawd.app.capabilities.needs.reading import with_needs
from autoclawd.app.capabilities.skill_folders import NEVER_PART, SkillFolders, contents_of, main_file, skill_of
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.limits import SEARCHED_FOLDERS
from autoclawd.app.domain.skills import FoundSkill, as_slug, is_slug

DEPTH = 5
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1", ".bat", ".exe", ".swift")


def import_skills(
    root: Path,
    folders: SkillFolders,
    *,
    only: Collection[str],
    digests: Collection[str],
    replaces_built_in: bool,
    is_agreed: bool,
) -> list[FoundSkill]:
    """Nothing of the user's is replaced. Until it `is_agreed`, nothing is copied. `digests` were shown before."""
    if root.is_file() and root.name.lower() == "skill.md":
        root = root.parent
    if not root.is_dir():
        raise UserError(f"There is no folder at {root}. Choose a folder, and unpack an archive first.")
    named = [(each.name if is_slug(each.name) else as_slug(each.name) or "skill", each) for each in _skills_in(root)]
    if not named:
        raise UserError(f"There is no SKILL.md in or under {root}. Choose a skill's folder, or one that holds several.")
    renamed = {slug: f"{slug}-imported" for slug, _ in named if folders.is_built_in(slug) and not replaces_built_in}
    if unknown := sorted(set(only) - {slug for slug, _ in named} - set(renamed.values())):
        raise UserError(f"There is no skill {unknown[0][:100]!r} there. Leave out --only to see them.")
    taken = {each.name.casefold() for each in folders.own.glob("*")}
    found = []
    for original, folder in named:
        slug = renamed.get(original, original)
        if only and slug not in only and original not in only:
            continue
        one = FoundSkill(slug=slug, skill=None, files=(), scripts=(), problem=None, note=_note(original, slug, folders))
        try:
            contents = contents_of(folder)
            scripts = (name for name, content in contents.items() if name.endswith(_SCRIPTS) or content[:2] == b"#!")
            skill = with_needs(skill_of(slug, contents), contents)
            one = replace(one, skill=skill, files=tuple(contents), scripts=tuple(scripts))
            if digests and skill.digest not in digests:
                raise UserError("It has changed since it was shown to you. Look at it again.")
            if slug.casefold() in taken:
                raise UserError("You already have a skill by this name. To replace it, remove it first.")
            taken.add(slug.casefold())
            found.append(replace(one, skill=folders.add(slug, contents), is_imported=True) if is_agreed else one)
        except (UserError, OSError) as error:
            found.append(replace(one, problem=explain(error)))
    return found


def _note(original: str, slug: str, folders: SkillFolders) -> str:
    if slug != original:
        return f"A built-in skill is called {original}, so this one is called {slug}."
    return f"It replaces the built-in skill {slug}, in capabilities and workflows too." * folders.is_built_in(slug)


def _skills_in(root: Path) -> Iterator[Path]:
    root = root.resolve()
    # Links are followed, because skills are often shared between tools by them.
    for number, (parent, inner, _) in enumerate(os.walk(root, followlinks=True)):
        if number > SEARCHED_FOLDERS:
            raise UserError(f"{root} is over the limit of {SEARCHED_FOLDERS:,} folders. Choose one further in.")
        folder = Path(parent)
        if is_skill := main_file(folder):
            yield folder
        is_last = is_skill or len(folder.relative_to(root).parts) >= DEPTH
        inner[:] = [] if is_last else sorted(set(inner) - {".git", ".venv", *NEVER_PART})
