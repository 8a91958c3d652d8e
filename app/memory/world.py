"""The world model: how a finding joins what is known, and the user's own changes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.memory import Fact, FactFinding, FactKind
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.app.memory.topics import are_on_one_matter, say_the_same
from autoclawd.app.storage.facts import FactStore

# By its kind, what a new finding can take the place of.
_SUPERSEDES = {FactKind.DECISION: (FactKind.DECISION, FactKind.QUESTION), FactKind.PROFILE: (FactKind.PROFILE,)}
# What is overheard in the room can overrule what was said to AutoClawd. A video or an agent cannot.
_IN_PERSON = (Origin.OWNER, Origin.ADDRESSED, Origin.OVERHEARD, Origin.UNRECOGNISED)


def names_of(person: Fact) -> list[str]:
    return [name for name in (person.text, *person.aliases) if name]


def is_named_in(person: Fact, text: str) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names_of(person) if name in text)


class WorldModel:
    """Adds, merges and rewords the facts that are known of the user's projects and people."""

    def __init__(self, facts: FactStore) -> None:
        self.facts = facts

    def learn(self, findings: Sequence[FactFinding], known: Sequence[Fact], *, rewords: bool = False) -> None:
        """`known` is what the same conversation has given before. Reading it again adds nothing twice."""
        with self.facts.transaction():
            for finding in findings:
                if finding.kind is FactKind.PERSON:
                    self._meet(finding, known)
                elif (same := _from_the_same_words(finding, known)) is None:
                    self._add(finding)
                elif rewords and not same.is_edited and same.kind is finding.kind:
                    self.facts.amend(same.id, text=finding.text, origin=lowest(same.origin, finding.origin))

    def state(self, kind: FactKind, text: str, project_id: str | None, origin: Origin) -> Fact:
        """Something said outright, by the user or by an agent."""
        is_general = kind in (FactKind.PERSON, FactKind.PROFILE)
        finding = FactFinding(kind=kind, text=plain(text), project_id=project_id, origin=origin, at=now(), quotes=())
        with self.facts.transaction():
            if kind is FactKind.PERSON and (person := self._called(finding.text)) and person.text:
                return self.facts.get(person.id)
            return self._add(replace(finding, project_id=None) if is_general else finding, origin is Origin.OWNER)

    def reword(self, fact: Fact, text: str) -> Fact:
        """A person keeps their old name as an alias, and one who is given another's name is merged with them."""
        text = plain(text)
        aliases = list(fact.aliases)
        with self.facts.transaction():
            if fact.kind is FactKind.PERSON:
                if (other := self._called(text)) and other.id != fact.id and other.text:
                    return self.merge(fact, self.facts.get(other.id))
                aliases = [name for name in names_of(fact) if name != text]
            self.facts.amend(fact.id, text=text, aliases=aliases, is_edited=True)
            return self.facts.get(fact.id)

    def merge(self, person: Fact, into: Fact) -> Fact:
        if person.id == into.id or {person.kind, into.kind} != {FactKind.PERSON}:
            raise UserError("Only two different people can be merged. `autoclawd world list` shows their ids.")
        with self.facts.transaction():
            self.facts.amend(
                into.id,
                quotes=[(quote.observation, quote.text) for quote in self.facts.get(person.id).quotes],
                aliases=list(dict.fromkeys([*into.aliases, *names_of(person)])),
                is_edited=True,
            )
            self.facts.delete([person.id])
            return self.facts.get(into.id)

    def _called(self, name: str) -> Fact | None:
        people = sorted(self.facts.people(), key=lambda person: not person.text)
        return next((each for each in people if name.casefold() in map(str.casefold, names_of(each))), None)

    def _meet(self, finding: FactFinding, known: Sequence[Fact]) -> None:
        if (person := self._called(finding.text)) is None:
            self.facts.add(finding)
        elif person.text and all(fact.id != person.id for fact in known):
            self.facts.amend(person.id, quotes=finding.quotes)

    def _add(self, finding: FactFinding, is_edited: bool = False) -> Fact:
        current = self.facts.current(finding.project_id)
        for fact in current:
            if fact.kind is finding.kind and say_the_same(fact.text, finding.text):
                # A video that repeats it is no evidence for it.
                if finding.origin in _IN_PERSON or fact.origin not in _IN_PERSON:
                    self.facts.amend(fact.id, quotes=finding.quotes, origin=lowest(fact.origin, finding.origin))
                return self.facts.get(fact.id)
        new = self.facts.add(finding, is_edited=is_edited)
        for fact in current:
            earlier, later = (fact, new) if fact.at <= new.at else (new, fact)
            if _supersedes(later, earlier):
                self.facts.amend(earlier.id, superseded_by=later.id)
        return self.facts.get(new.id)


def _supersedes(later: Fact, earlier: Fact) -> bool:
    has_the_right = later.is_edited or (
        not earlier.is_edited and (later.origin in _IN_PERSON or later.origin is earlier.origin)
    )
    is_of_a_kind = earlier.kind in _SUPERSEDES.get(later.kind, ())
    return has_the_right and is_of_a_kind and are_on_one_matter(earlier.text, later.text)


def _from_the_same_words(finding: FactFinding, known: Sequence[Fact]) -> Fact | None:
    for fact in known:
        for quote in fact.quotes if fact.kind is not FactKind.PERSON else ():
            if any(
                id == quote.observation and (quote.text in words or words in quote.text) for id, words in finding.quotes
            ):
                return fact
    return None
