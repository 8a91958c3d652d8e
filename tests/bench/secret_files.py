"""How many files of real projects would be held back as secrets, were none of them tracked.

It needs a folder `checkouts` with one project in each subfolder.
"""

from autoclawd.app.tasks.held_back import is_secret
from autoclawd.app.tasks.listing import files_under
from tests.bench import needed


def run(data):
    projects = sorted(each for each in needed(data, "checkouts").iterdir() if each.is_dir())
    files = [(project, path) for project in projects for path in files_under(project, skipped=())]
    held = [f"{project.name}/{path}" for project, path in files if is_secret(project, path)]
    yield "Projects", str(len(projects)), ""
    yield "Files", f"{len(files):,}", ""
    yield "Held back", str(len(held)), ""
    for path in held:
        yield path, "held back", ""
