"""Whose task it is, given who spoke. "I'll send it" from a colleague is theirs."""

from dataclasses import replace

from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.pipeline.meaning import SpeechAct, WordRole, meaning_of
from autoclawd.app.pipeline.talk import Sentence


def assigned(proposal: Proposal, sentence: Sentence) -> Proposal:
    colleague = sentence.observation.colleague
    if not colleague or sentence.address:
        return proposal
    meaning = meaning_of(sentence.text)
    if meaning.act is not SpeechAct.COMMITMENT or meaning.words_as(WordRole.WHO)[:1].isupper():
        return proposal
    return replace(proposal, assignee=colleague, is_for_a_person=True)
