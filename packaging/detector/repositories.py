"""Real text from public repositories: commit subjects as things to do, and podcasts as developers' talk."""

import random
import re
import subprocess
import tarfile
from collections import Counter
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import verbs
import written

from autoclawd.app.pipeline.meaning.words import spoken

TRAINING_PROJECTS = (
    *("pallets/flask", "encode/httpx", "miniflux/v2", "jesseduffield/lazygit", "sharkdp/bat", "louislam/uptime-kuma"),
    *("wagtail/wagtail", "excalidraw/excalidraw", "restic/restic", "BookStackApp/BookStack", "psf/requests"),
    *("expressjs/express", "cli/cli", "spree/spree", "beetbox/beets"),
)
VALIDATION_PROJECTS = ("sissbruecker/linkding", "lobsters/lobsters", "mkdocs/mkdocs")
PODCASTS = "thechangelog/transcripts"
_SHOWS = ("gotime", "jsparty", "shipit", "backstage", "friends")
_MOST_A_PROJECT, _MOST_A_VERB = 2500, 220
_NOT_VERBS = (
    "be",
    "doc",
    "typo",
    "the",
    "we",
    "re",
    "need",
    "bug",
    "code",
    "feature",
    "error",
    "image",
    "page",
    "line",
)
_PREFIX = re.compile(r"^(?:\[[^\]]*\]\s*|[\w./()!, -]{1,30}:\s+)")
_REFERENCE = re.compile(r"\(?(?:(?:fix(?:es)?|closes?|refs?|for|see|from|in) )?#\d+\)?|https?://\S+", re.IGNORECASE)
_NOT_WORK = re.compile(r"^(?:merge|revert|release|version|prepare|wip)\b|from v?\d.* to v?\d|\b[0-9a-f]{7,}\b|weblate")
_WHERE = re.compile(r"fix\w* (?:an? |the )?(?:\w+ )?(?:bug|issue|problem) where (.{20,})")
_SYMPTOM = re.compile(
    r"fix\w* (?:an? )?((?:\w+ )?(?:crash|error|panic|exception|hang|warning) (?:when|on|if|in|with) .+)"
)
_MISBEHAVING = re.compile(
    r"fix\w* (?:the )?(?P<topic>(?:(?!(?:when|for|in|of|by|on|to|with|and|after) )\w+ ){1,4}?)(?P<not>not )?"
    r"(?P<verb>(?(not)\w+|(?:fail|crash|break|show|return|throw|be|disappear|overflow|caus|us|gett))ing)(?P<rest>.*)"
)
_PLAIN_SENTENCE = re.compile(r"(?:This|It|That|We|The|Otherwise|Currently|Right now|So|When|If)(?:,? [\w']+){4,18}\.")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"])")


def clone(clones: Path, name: str) -> Path:
    return clones / name.replace("/", "+") / "repo"


def raw_subjects(clones: Path, project: str) -> list[str]:
    log = ["git", "-C", clone(clones, project), "log", "--no-merges", "--format=%s"]
    lines = subprocess.check_output(log, encoding="utf-8", errors="replace").splitlines()
    tidied = (_REFERENCE.sub("", _PREFIX.sub("", line)).split(". ")[0] for line in lines)
    return list(dict.fromkeys(spoken(line) for line in tidied if not _NOT_WORK.search(line.lower())))


def explanations(clones: Path, project: str, known: list[str]) -> list[tuple[str, str]]:
    """Commit subjects, each with the first sentence of its body, where that says more and is not another command."""
    log = ["git", "-C", clone(clones, project), "log", "--no-merges", "--format=%s%x01%b%x00"]
    found = []
    for commit in subprocess.check_output(log, encoding="utf-8", errors="replace").split("\0"):
        subject, _, body = commit.strip().partition("\1")
        job, more = spoken(_PREFIX.sub("", subject)).split(), _PLAIN_SENTENCE.match(" ".join(body.split()))
        if more and 3 <= len(job) <= 10 and job[0] in known and not _NOT_WORK.search(f"{subject} {more[0]}".lower()):
            found.append((" ".join(job), more[0]))
    return found[:_MOST_A_VERB]


def known_verbs(subjects: list[str], talk: list[str]) -> list[str]:
    """The commonest first. A verb opens subjects, is found with -ing, and follows "to" about as often as "the"."""
    text = " ".join(subjects + talk).split()
    seen, pairs = set(text), Counter(pairwise(text))
    firsts = Counter(line.split()[0] for line in subjects if line)
    found = [
        word
        for word, _ in firsts.most_common()
        if verbs.forms(word).doing in seen and pairs["to", word] > (pairs["the", word] + pairs["a", word]) / 2
    ]
    ours = [job.split(",")[0].split()[0] for jobs in written.sections("jobs").values() for job in jobs]
    return [verb for verb in dict.fromkeys(found + ours) if len(verb) > 1 and verb not in _NOT_VERBS]


def jobs_among(subjects: list[str], known: list[str]) -> list[str]:
    """Those that are commands, with "fixed" and "adds" turned into one. No verb may crowd out the rest."""
    plain, counts, jobs = verbs.plain_forms(known) | {verb: verb for verb in known}, Counter[str](), []
    for subject in random.Random(0).sample(subjects, len(subjects)):
        first, *rest = subject.split() or [""]
        is_plural_noun = first.endswith("s") and first not in ("adds", "fixes", "removes", *known)
        if first in plain and not is_plural_noun and 2 <= len(rest) <= 14 and counts[plain[first]] < _MOST_A_VERB:
            counts[plain[first]] += 1
            jobs.append(" ".join([plain[first], *rest]))
    return jobs[:_MOST_A_PROJECT]


def faults_among(subjects: list[str], known: list[str]) -> list[str]:
    """What went wrong, marked up, out of subjects like "fix bug where it hangs" and "fix links not opening"."""
    plain, faults = verbs.plain_forms(known), []
    for subject in subjects:
        if found := _WHERE.match(subject):
            faults.append(f"<fault {found[1]}>")
        elif found := _SYMPTOM.match(subject):
            faults.append(f"(there's|I get|we're getting|I keep seeing|people get) <fault a {found[1]}>")
        elif (found := _MISBEHAVING.match(subject)) and found["verb"] in plain:
            forms = verbs.forms(plain[found["verb"]])
            ways = f"isn't {forms.doing}|doesn't {forms.do}|won't {forms.do}|is not {forms.doing}"
            ways = ways if found["not"] else f"is {forms.doing}|keeps {forms.doing}|{forms.does}"
            faults.append(f"<topic (the |){found['topic']}> <fault ({ways}){found['rest']}>")
    return faults


def episodes(clones: Path, *, without: set[str]) -> dict[str, list[str]]:
    """Each episode's sentences, in order."""
    archive = subprocess.check_output(["git", "-C", clone(clones, PODCASTS), "archive", "HEAD", *_SHOWS])
    found = {}
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        for member in files:
            name = Path(member.name).stem
            if member.name.endswith(".md") and name not in without:
                text = re.sub(r"\*\*[^*]*\*\*|\\\[[^\]]*\]", "", files.extractfile(member).read().decode())
                found[name] = [each for line in text.splitlines() for each in _SENTENCE_END.split(line.strip()) if each]
    return found
