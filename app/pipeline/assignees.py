"""Whose task it is, given who spoke. "I'll send it" from a colleague is theirs."""

from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.pipeline.meaning import SpeechAct, WordRole, meaning_of
from autoclawd.app.pipeline.talk import Sentence


def assigned(proposal: Proposal, sentence: Sentence, owner_names: Sequence[str]) -> Proposal:
    # "Alex, can you send it?" is for the owner, unless it is the owner who says so to another Alex.
    is_for_the_owner = any(proposal.assignee in (name, *name.split()[:1]) for name in owner_names)
    if is_for_the_owner and sentence.observation.colleague:
        return replace(proposal, assignee=None)
    colleague = sentence.observation.colleague
    if not colleague or sentence.address:
        return proposal
    meaning = meaning_of(sentence.text)
    if meaning.act is not SpeechAct.COMMITMENT or meaning.words_as(WordRole.WHO)[:1].isupper():
        return proposal
    return replace(proposal, assignee=colleague, is_for_a_person=True)
