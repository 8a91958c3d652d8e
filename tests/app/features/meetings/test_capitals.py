from types import SimpleNamespace

from autoclawd.app.features.meetings.choosing.capitals import StrayCapitals
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence


def sentence(*cues, speaker="Grace Noor"):
    return SpokenSentence(tuple((SimpleNamespace(speaker=speaker), cue) for cue in cues))


def test_a_capital_after_a_pause_goes_unless_it_is_a_names():
    said = sentence("We ask, Grace and… Slack to", "Build it, And IT, I think, Kubernetes too.")
    capitals = StrayCapitals([said, sentence("It is in Slack now.")])
    assert " ".join(capitals.lowered(said)) == "we ask, Grace and… Slack to build it, and IT, I think, Kubernetes too."
