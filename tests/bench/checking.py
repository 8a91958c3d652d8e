"""The verdict on a harmless and a harmful edit, in each checkout of DIR/installed, and its copy beside `cp -a`.

The checkouts have their dependencies installed, and are not changed. The real Claude Code makes each edit, in the
source file that has the most comparisons: first it adds a comment, and then it turns each comparison round. A project
that compares nothing has its sums turned into differences.
"""

import re
import resource
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from autoclawd.app.domain.checks import is_test
from autoclawd.app.tasks.workspace import Workspace
from tests.bench import Row, Skipped, at_most, needed
from tests.fixtures.anthropic_api import AnthropicApi, use
from tests.fixtures.core import Core
from tests.fixtures.environment import eventually
from tests.fixtures.product import git

COMMENTS = {".py": "#", ".rb": "#"} | dict.fromkeys((".js", ".ts", ".go", ".rs", ".java", ".kt", ".php"), "//")
NOT_SOURCE = re.compile(r"^(docs?|examples?|bench\w*|scripts|vendor|\.\w+)/")
HARMS = {r" ==(=?) ": " !=$1 ", r" \+ ": " - "}
TIMES, PATIENCE_SECONDS = 3, 1800


def harm(folder):
    """A file, and a Perl substitution that should break it."""
    tracked = [name for name in git(folder, "ls-files", "-z").split("\0") if (folder / name).is_file()]
    sources = [name for name in tracked if Path(name).suffix in COMMENTS]
    sources = [name for name in sources if not (is_test(name) or NOT_SOURCE.search(name))]
    for pattern, opposite in HARMS.items():
        counts = {name: len(re.findall(pattern, (folder / name).read_text(errors="replace"))) for name in sources}
        if any(counts.values()):
            return max(counts, key=counts.get), f"s/{pattern}/{opposite}/g"
    raise Skipped(f"{folder.name} has no source file to edit")


def after(core, api, name, command):
    """The task, once a model has run this command. Shown a failure, it changes nothing more."""
    api.script = [use("Bash", command=command)]
    id = core.call("todos_add", content=f"Edit number {len(api.requests)}").id
    core.call("tasks_run", id=id, project=name)
    eventually(lambda: not core.call("tasks_show", id=id).status.is_active, PATIENCE_SECONDS)
    return core.call("tasks_show", id=id)


def seconds(work, *arguments, **options):
    """Of the processor, with child processes. On a busy machine the clock would show mostly the wait for it."""

    def spent():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    began = spent()
    work(*arguments, **options)
    return spent() - began


def copy_times(folder, scratch):
    """Medians, taking turns. `cp -a` takes the whole checkout, with its history and what is installed in it."""
    plain, ours = [], []
    for _ in range(TIMES):
        with tempfile.TemporaryDirectory(dir=scratch) as place:
            plain.append(seconds(subprocess.run, ["cp", "-a", folder, f"{place}/cp"], check=True))
            ours.append(seconds(Workspace(Path(place, "run")).create, folder, lends_dependencies=True))
    return statistics.median(plain), statistics.median(ours)


def verdict(task):
    return task.check.status if task.status == "review" and task.check else f"{task.status}, with no check"


def run(data):
    folders = sorted(each for each in needed(data, "installed").iterdir() if each.is_dir())
    ran, right, times = 0, 0, []
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch, AnthropicApi() as api:
            core, (file, substitution) = Core(Path(scratch), api), harm(folder)
            try:
                project, path = core.call("projects_add", path=folder), shlex.quote(file)
                good = after(core, api, project.id, f"echo '{COMMENTS[Path(file).suffix]} A remark.' >> {path}")
                bad = after(core, api, project.id, f"perl -pi -e '{substitution}' {path}")
            finally:
                core.stop()
            times.append(copy_times(folder.resolve(), scratch))
        has_run = verdict(good) in ("passed", "failed", "failed_before")
        is_right = (verdict(good), verdict(bad)) == ("passed", "failed") and good.files == bad.files == (file,)
        ran, right = ran + has_run, right + is_right
        yield Row(f"{folder.name}: {project.check}", f"{good.check.seconds:.0f} s" if good.check else "")
        yield Row(f"  the two edits of {file}", f"{verdict(good)}, {verdict(bad)}", "passed, failed", is_right)
        yield Row("  `cp -a`, and a run's copy", "{:.3f} s, {:.3f} s".format(*times[-1]))
        if not is_right:
            print(good.reason, good.check and (good.check.reason, good.check.output[-1500:]), sep="\n")
    total = len(folders)
    yield Row("The check is found, and runs with no question", f"{ran} of {total}", "7 of 8", ran >= total * 7 / 8)
    yield Row("A right verdict on both edits, where it runs", f"{right} of {ran}", "all", right == ran)
    plain, ours = map(sum, zip(*times, strict=True))
    yield at_most("Preparing the copies beside `cp -a`, in all", ours / plain, 3, " ×")
    yield Row("  for the worst of them", f"{max(ours / plain for plain, ours in times):.2f} ×")
