"""Makes spoken sentences by crossing written frames with real jobs, and mishears them as Whisper does."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

import jellyfish
import verbs
import written
from sources import Sources
from written import Tagged

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.tasks import Priority
from autoclawd.app.pipeline.meaning.labels import STATING_A_TASK, MeetingBusiness, SpeechAct, WordRole, WorkKind
from autoclawd.app.pipeline.meaning.words import is_content, spoken

_KINDS = {"subject": 44, "code": 21, "errand": 21, "standalone": 6, "own_step": 4, "momentary": 4}
_PARTICLES = ("up", "out", "off", "on", "down", "into", "at", "why", "to", "with", "back", "rid", "for", "whether")
_OF_THE_SPEAKER = re.compile(r"^(?!.*\b(?:remind|forget|remember|note|list)).*\b(?:i|me|let's|gotta)\b", re.IGNORECASE)
_SECOND_JOB = re.compile(r"(?<=\w) and (\w+) \w+ \w")
_WITHOUT_A_JOB = ("{pointing", "{verbing}", "{verbed}")


@dataclass
class Example:
    """`labels` gives, for each head that it teaches, the answers that are right. `earlier` makes it a pair."""

    words: Tagged
    labels: dict[str, tuple[object, ...]] = field(default_factory=dict)
    has_roles: bool = True
    earlier: Tagged = field(default_factory=list)
    source: str = ""


class Speaker:
    """Says made-up sentences, from one side's frames and jobs."""

    def __init__(self, sources: Sources, seed: int) -> None:
        self.sources, self.chance = sources, random.Random(seed)
        self._misheard = {
            word: others.split(", ")
            for word, others in (line.split(" = ") for line in written.sections("parts")["misheard"])
        }
        behaving = written.sections("parts")["behaving"][0].split(", ")
        self._behaviours = [job for job in sources.subjects if job.split()[0] in behaving]
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word in sorted({word for line in sources.talk[:30_000] for word in spoken(line).split()}):
            self._by_sound[jellyfish.metaphone(word)].append(word)

    def say(self, line: str, **slots: str) -> Tagged:
        return written.tagged(written.filled(line, self.chance, slots))

    def family(self, file: str, heading: str) -> str:
        lines = written.families(file, heading, held_out=self.sources.is_held_out)
        return self.chance.choice(lines or written.families(file, heading, held_out=False))

    def kind(self) -> str:
        return self.chance.choices(list(_KINDS), list(_KINDS.values()))[0]

    def job(self, kind: str) -> str:
        if kind == "talk":
            return self.chance.choice(self.sources.verb_phrases)
        if kind == "errand" and self.chance.random() < 0.15:
            return self.chance.choice(self.sources.errands)
        if kind != "subject":
            lines = written.sections("jobs")[kind]
            # A line with choices in it stands for many.
            [line] = self.chance.choices(lines, [4 if "(" in each or "{" in each else 1 for each in lines])
            return spoken(written.filled(line, self.chance))
        # Subjects leave articles out, and speech does not.
        verb, *rest = self.chance.choice(self.sources.subjects).split()
        if self.chance.random() < 0.5:
            for place in range(len(rest) - 1, -1, -1):
                follows_a_gap = place == 0 or rest[place - 1] in ("in", "on", "for", "from", "of", "with")
                if follows_a_gap and is_content(rest[place]) and self.chance.random() < 0.7:
                    rest.insert(place, "a" if verb == "add" and not place else "the")
        return " ".join([verb, *rest])

    def framed(self, act: SpeechAct, kind: str, *, job: str = "", frame: str = "") -> Example:
        kind = "code" if act is SpeechAct.BUG_REPORT else kind
        while not frame or not self._suits(frame, kind, is_fixed=bool(job)):
            frame = written.chosen(self.family("frames", act), self.chance)
        has_job = re.search(r"\{(do|does|did|done|doing|thing|object)\}", frame)
        slots = self._slots(job or self._job_for(frame, kind), kind)
        is_about_the_house = "{bug}" in frame and not has_job and "{part}" not in frame and self.chance.random() < 0.1
        if is_about_the_house:
            slots["bug"] = written.filled("<topic {household}> <fault {damage}>", self.chance)
        line = written.filled(frame, self.chance, slots)
        work = WorkKind.CODE if kind == "subject" or not has_job else WorkKind.OWN_STEP if kind == "momentary" else kind
        work = WorkKind.ERRAND if is_about_the_house else work
        if kind == "momentary" and has_job and act in STATING_A_TASK and "<w" not in line:
            act = SpeechAct.NARRATION if _OF_THE_SPEAKER.match(frame) else act
        example = Example(written.tagged(line), {"act": (act,)}, source="frames")
        if act in (*STATING_A_TASK, SpeechAct.BUG_REPORT):
            example.labels["intent"] = (Intent.WORK,)
            example.labels["lacks_object"] = (any(each in frame for each in _WITHOUT_A_JOB),)
            if kind == "talk":
                example.labels = {"job": (False,)}
            elif has_job or any(role in (WordRole.TOPIC, WordRole.FAULT) for _, role in example.words):
                example.labels |= {"work": (WorkKind(work),), "job": (kind != "momentary" or not has_job,)}
            if act is SpeechAct.COMMITMENT and kind not in ("talk", "momentary"):
                example.labels["business"] = (MeetingBusiness.HANDS_OUT,)
            self._add_trimmings(example)
        return self.opened(example)

    def opened(self, example: Example) -> Example:
        if self.chance.random() < 0.22:
            example.words = self.say("{opening}") + example.words
        return example

    def heard(self, words: Tagged) -> Tagged:
        """Half of all sentences come through whole. In the rest, words are lost, doubled or taken for others."""
        if self.chance.random() < 0.5:
            return words
        found: Tagged = []
        for word, role in words:
            luck = self.chance.random()
            if luck < 0.07 and word in self._misheard:
                found += [(each, role) for each in self.chance.choice(self._misheard[word]).split()]
            elif luck < 0.05 and is_content(word) and len(word) > 3:
                found.append((self.chance.choice(self._by_sound.get(jellyfish.metaphone(word)) or [word]), role))
            elif luck > 0.985 and role in (WordRole.MORE, WordRole.FAULT):
                found += [("like", role), (word, role)]
            elif not (luck < 0.2 and word in ("a", "the", "an") and role is WordRole.MORE):
                found.append((word, role))
        return found

    def _suits(self, frame: str, kind: str, *, is_fixed: bool) -> bool:
        is_plain = not re.search(r"\{(thing|object|topic|bug|gripe|pointing\w*|other)\}", frame)
        suits_any_work = "{o" in frame and "{thing}" not in frame
        return is_plain or (
            not (is_fixed or kind in ("talk", "momentary")) and (kind in ("subject", "code") or suits_any_work)
        )

    def _job_for(self, frame: str, kind: str) -> str:
        while True:
            verb, *rest = (job := self.job(kind)).split()
            if "{thing}" in frame:
                if verb == "add":
                    return job
            elif "{object}" not in frame or (rest and rest[0] not in _PARTICLES and len(rest) <= 6):
                return job

    def _slots(self, job: str, kind: str) -> dict[str, str]:
        verb, _, rest = job.partition(" ")
        if rest.startswith("the ") and kind != "talk" and self.chance.random() < 0.12:
            rest = self.chance.choice(("that", "that", "this", "our")) + rest.removeprefix("the")
        if kind in ("subject", "code", "own_step", "momentary") and self.chance.random() < 0.2:
            rest += " " + written.filled("{place}", self.chance)
        forms = verbs.forms(verb)
        slots = {name: f"<ing {form} {rest}>" for name, form in forms._asdict().items()}
        slots |= {"do": f"<do {verb} {rest}>", "thing": f"<thing {rest}>", "object": f"<topic {rest}>"}
        if (second := _SECOND_JOB.search(rest)) and second[1] in self.sources.verbs[:40]:
            slots["do"] = f"<do {verb} {rest[: second.start()]}> and <do {rest[second.start(1) :]}>"
        slots |= {"verbing": f"<ing {forms.doing}>", "verbed": f"<ing {forms.done}>"}
        is_real = self.chance.random() < 0.5
        behaviour = self.chance.choice(self._behaviours) if is_real else written.filled("{behaviour}", self.chance)
        first, _, more = behaviour.partition(" ")
        slots["behave"] = f"<behaviour {behaviour}>"
        slots["behaves"] = f"<behaviour {verbs.forms(first).does} {more}>"
        slots["other"] = f"<do {self.job(kind if kind != 'talk' and self.chance.random() < 0.7 else 'code')}>"
        if self.sources.faults and self.chance.random() < 0.4:
            slots["bug"] = written.chosen(self.chance.choice(self.sources.faults), self.chance)
        return slots

    def _add_trimmings(self, example: Example) -> None:
        """Words around a task that are no part of it: its deadline, its urgency, its project, or other talk."""
        luck, priority = self.chance.random(), Priority.NORMAL
        is_errand = example.labels.get("work") == (WorkKind.ERRAND,)
        may_be_due = WordRole.WHEN not in dict(example.words).values() and example.labels.get("act") != (
            SpeechAct.BUG_REPORT,
        )
        if may_be_due and self.chance.random() < (0.4 if is_errand else 0.1) and example.labels.get("job") == (True,):
            example.words += self.say("{when}")
        if luck < 0.2:
            example.words += self.say("{closing}")
        elif luck < 0.27:
            priority = self.chance.choice((Priority.HIGH, Priority.LOW))
            words = self.say("{urgent}" if priority is Priority.HIGH else "{relaxed}")
            example.words = example.words + words if luck < 0.255 else words + example.words
        elif luck < 0.31 and not is_errand:
            example.words = self.say("{place}") + example.words
        elif luck < 0.36:
            before = written.untagged(self.chance.choice(self.sources.talk))[:7]
            example.words = before + self.say("(so|anyway|okay so|but anyway|and|oh and|by the way||)") + example.words
        example.labels["priority"] = (priority,)
