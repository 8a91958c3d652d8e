"""Public projects as they once were, each with the work that came next."""

import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autoclawd.app.projects.activity import read_activity
from autoclawd.app.projects.contents import read_contents
from autoclawd.app.projects.files import listed_files
from autoclawd.app.projects.history import Head, read_head
from autoclawd.app.projects.index import ProjectIndex

# Alike ones stand together, and a fold is a run of them, so that each fold has to tell alike projects apart.
FOLDS = (
    "sissbruecker/linkding babybuddy/babybuddy shaarli/Shaarli miniflux/v2 sharkdp/bat charmbracelet/glow "
    "psf/requests httpie/cli p0deje/Maccy",
    "flaskbb/flaskbb isso-comments/isso lobsters/lobsters CTFd/CTFd jarun/nnn gokcehan/lf "
    "pallets/click excalidraw/excalidraw restic/restic",
    "louislam/uptime-kuma gotify/server binwiederhier/ntfy huginn/huginn dbcli/pgcli sosedoff/pgweb "
    "psf/black casey/just spring-projects/spring-petclinic",
    "django-helpdesk/django-helpdesk kanboard/kanboard spliit-app/spliit umami-software/umami thelounge/thelounge "
    "mkdocs/mkdocs BurntSushi/ripgrep jesseduffield/lazydocker expressjs/express",
)
LATER_COMMITS, YOUNG_COMMITS = 500, 100
_CHORE = re.compile(
    r"^(?:bump|merge|release|revert|prepare|version|v?\d|wip\b|translated|added translation)|\bdeps\b|dependenc"
    r"|changelog|weblate|crowdin|typo|\[bot\]|^update \S+$|\d+\.\d+\.\d+",
    re.IGNORECASE,
)
_UNSPOKEN = re.compile(r"^(?:\[[^]]*\]|[\w/-]+(?:\([^)]*\))?!?:)\s*|[,(]?\s*(?:(?:closes|fixes|refs?) )?#\d+\)?|[`\"]")


@dataclass(frozen=True)
class Snapshot:
    """`age` is "grown", "young" (after a few dozen commits) or "bare" (grown, with no history)."""

    repository: str
    age: str
    index: ProjectIndex
    work: list[str]


def snapshots(clones: Path, repository: str) -> Iterator[Snapshot]:
    clone = clones / repository.replace("/", "+") / "repo"
    line = _git(clone, "rev-list", "--first-parent", "HEAD")
    grown = min(LATER_COMMITS, len(line) // 3)
    young = len(line) - random.Random(repository).randint(3, 40)
    for age, base, end in (("young", young, max(0, young - YOUNG_COMMITS)), ("grown", grown, 0)):
        subjects = _git(clone, "log", "--no-merges", "--reverse", "--format=%s", f"{line[base]}..{line[end]}")
        work = list(dict.fromkeys(filter(None, map(_spoken, subjects))))[: 60 if age == "young" else 400]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _git(folder, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
            _git(folder, "checkout", "--quiet", "--detach", line[base])
            index = ProjectIndex(
                read_contents(folder, listed_files(folder)), read_activity(folder, read_head(folder), ())
            )
            yield Snapshot(repository, age, index, work)
            if age == "grown":
                yield Snapshot(repository, "bare", replace(index, activity=read_activity(folder, Head(), ())), work)


def _spoken(subject: str) -> str | None:
    """Without the labels and numbers that nobody says. None for a chore, which nobody asks for aloud."""
    said = _UNSPOKEN.sub("", subject).strip(" .")
    return said if 4 <= len(said.split()) <= 16 and not _CHORE.search(subject) else None


def _git(folder: Path, *arguments: str) -> list[str]:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode(errors="replace").splitlines()
