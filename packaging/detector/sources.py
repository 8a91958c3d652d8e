"""The real text that examples are made of, on one side of the line between training and validation."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import corpus
import repositories

from autoclawd.app.pipeline.meaning.words import spoken

_TRAINING_EPISODES, _VALIDATION_EPISODES = 420, 30
# These only choose which talk is worth training on. Nothing in the app uses them.
_CUE = r"(?:need to|needs to|have to|got to|gotta|should|let's|want to|wanna|going to|gonna|can you|could you|i'll)"
_VERB_PHRASE = re.compile(rf"\b{_CUE} (?:really |just |probably |also )?([a-z]+ [^,.;:?!\"-]{{4,70}})")
_ERRAND = re.compile(r"\b(?:remind me|reminder|remember) to (\w+(?: \w+){1,6})$")
_HARD = re.compile(rf"\b(?:{_CUE}|would be|let me|we need|make sure|please|can we|time to|doesn't work|broken|bug)\b")


@dataclass(frozen=True)
class Sources:
    """`hard_talk` sounds like a request, and `verb_phrases` are the things that such talk says should be done."""

    is_held_out: bool
    subjects: list[str]
    faults: list[str]
    explanations: list[tuple[str, str]]
    talk: list[str]
    hard_talk: list[str]
    verb_phrases: list[str]
    episodes: list[list[str]]
    reminders: list[dict]
    errands: list[str]
    verbs: list[str]


def gathered(folder: Path, clones: Path) -> tuple[Sources, Sources]:
    """For training, and for validation. The episodes that the benchmark uses are in neither."""
    episodes = repositories.episodes(clones, without={row["conv"] for row in corpus.rows(folder, "shoptalk")})
    names = random.Random(0).sample(sorted(episodes), _TRAINING_EPISODES + _VALIDATION_EPISODES)
    subjects = {
        name: repositories.raw_subjects(clones, name)
        for name in repositories.TRAINING_PROJECTS + repositories.VALIDATION_PROJECTS
    }
    some_talk = [spoken(line) for name in names[:60] for line in episodes[name]]
    known = repositories.known_verbs([s for name in repositories.TRAINING_PROJECTS for s in subjects[name]], some_talk)
    verb_set, reminders = set(known), corpus.reminders(folder, held_out=False)

    def side(projects: tuple[str, ...], shows: list[str], rows: list[dict], *, is_held_out: bool) -> Sources:
        talk = [line for name in shows for line in episodes[name] if 1 <= line.count(" ") <= 36]
        lowered = [line.lower() for line in talk]
        phrases = (spoken(found[1]) for line in lowered for found in _VERB_PHRASE.finditer(line))
        return Sources(
            is_held_out=is_held_out,
            subjects=[job for name in projects for job in repositories.jobs_among(subjects[name], known)],
            faults=[fault for name in projects for fault in repositories.faults_among(subjects[name], known)],
            explanations=[pair for name in projects for pair in repositories.explanations(clones, name, known)],
            talk=talk,
            hard_talk=[
                line
                for line in lowered
                if line.count(" ") <= 24 and (_HARD.search(line) or line.split()[0] in verb_set)
            ],
            verb_phrases=[each for each in dict.fromkeys(phrases) if " " in each and each.split()[0] in verb_set],
            episodes=[episodes[name] for name in shows],
            reminders=rows,
            errands=[found[1] for row in rows if row["task"] and (found := _ERRAND.search(spoken(row["text"])))],
            verbs=known,
        )

    most = [row for number, row in enumerate(reminders) if number % 12]
    return (
        side(repositories.TRAINING_PROJECTS, names[:_TRAINING_EPISODES], most, is_held_out=False),
        side(repositories.VALIDATION_PROJECTS, names[_TRAINING_EPISODES:], reminders[::12], is_held_out=True),
    )
