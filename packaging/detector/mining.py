"""Picks the real talk that is most like a task, since a model learns most from its near misses."""

from collections.abc import Iterable, Sequence

from sentences import Example
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from autoclawd.app.pipeline.meaning.words import spoken


def likest(lines: Sequence[str], tasks: Iterable[Example], count: int) -> list[str]:
    """By a linear model over words and their pairs, which reads 300,000 lines in seconds."""
    talk = list(dict.fromkeys(map(spoken, lines)))
    said = [" ".join(word for word, _ in each.words) for each in tasks]
    counts = TfidfVectorizer(ngram_range=(1, 2), min_df=3, token_pattern=r"\S+").fit_transform(talk + said)
    model = LinearSVC(C=0.02, random_state=0).fit(counts, [False] * len(talk) + [True] * len(said))
    return [talk[place] for place in model.decision_function(counts[: len(talk)]).argsort()[::-1][:count]]
