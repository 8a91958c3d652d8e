"""Imports public skills, installs their packages, and starts each script of those marked Ready in a run's sandbox.

Give it folders or git addresses. A script is started with --help, which loads all that it imports. It has failed if a
module or a program was not found. Keys are made up, and a run reaches no host.
"""

import argparse
import json
import os
import re
import shlex
import tempfile
import time
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from tests.fixtures.anthropic_api import AnthropicApi, use
from tests.fixtures.core import Core
from tests.fixtures.environment import inherited

NOT_FOUND = re.compile(r"No module named|ImportError|Cannot find (module|package)|command not found|SyntaxError")
NOT_RUN = re.compile(r"(^|/)(templates|assets|examples|tests)/|__init__|test")


def start_of(slug, script):
    """A module of a package is started as one, from the skill's folder or from its own."""
    path = Path("../skills", slug, script)
    if path.suffix != ".py":
        return shlex.join(["bash" if path.suffix == ".sh" else "node", str(path), "--help"])
    module = script.removesuffix(".py").replace("/", ".")
    return f"PYTHONPATH=../skills/{slug}:{path.parent}:{path.parent.parent} python3 -m {shlex.quote(module)} --help"


def try_skill(core, api, found, jobs):
    scripts = [each for each in found.scripts if not NOT_RUN.search(each)]
    if core.call("skills_show", slug=found.slug).packages:
        core.call("skills_install", slug=found.slug, yes=True)
    core.environment |= dict.fromkeys((*found.skill.keys, *found.skill.read_keys), "made-up")
    skill = core.call("skills_approve", slug=found.slug)
    if not skill.is_available:
        return f"{skill.readiness}: {' '.join(skill.missing)}"
    starts = [f"({start_of(skill.slug, each)}) 2>&1 </dev/null | tail -n 12" for each in scripts]
    api.script = [use("Bash", command=each) for each in ("; ".join([*starts, "true"]), *jobs)]
    task = core.call("skills_run", slug=skill.slug, context="Try it.")
    while (task := core.call("tasks_show", id=task.id)).status.is_active:
        time.sleep(1)
    if task.status != "done":
        return f"ready: FAILED {task.status} {task.reason}"
    output, *of_jobs = api.tool_results()
    fault = NOT_FOUND.search(output)
    verdict = f"FAILED {output[fault.start() :][:200]}" if fault else f"{len(scripts)} scripts start"
    return f"ready: {verdict} {' '.join(each[-400:] for each in of_jobs)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--jobs", type=Path, help="JSON: by slug, more commands to run, whose output is printed.")
    given = parser.parse_args()
    jobs = json.loads(given.jobs.read_text()) if given.jobs else {}
    # Installers may need these to reach their registries.
    settings = {name: value for name, value in os.environ.items() if re.match(r"PIP_|UV_|NODE_EXTRA_CA", name)}
    allowed = inherited()
    os.environ.clear()
    os.environ.update(allowed)
    for source in given.sources:
        with tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder, AnthropicApi() as api:
            core = Core(Path(folder).resolve(), api)
            core.options["is_app"] = False
            core.environment |= settings
            try:
                for found in core.call("skills_import", folder=source, yes=True):
                    if found.is_imported and not all(map(NOT_RUN.search, found.scripts)):
                        try:
                            print(found.slug, try_skill(core, api, found, jobs.get(found.slug, ())), flush=True)
                        except UserError as error:
                            print(found.slug, f"refused: {error}", flush=True)
            finally:
                core.stop()


if __name__ == "__main__":
    main()
