"""Fits the weights that choose a meeting's sentences: python packaging/notes/train.py DATA

Linear probes read each sentence by itself. A small network then weighs their answers in context, and learns from
answers about teams that the probes never heard.
"""

import random
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import talks
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from autoclawd import resources
from autoclawd.app.features.meetings.choosing import scores
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence, worth_weighing
from autoclawd.app.features.meetings.choosing.tidying import clauses_of, tidied
from autoclawd.app.providers.embeddings import EmbeddingModel, download, model_folder

COMMON_WORDS = 350
EXAMPLES_OF_A_WORDING = 40
FOLDS = 3
NETWORKS = 3
# Beside vectors of length 1, this is the value of a run of words.
GRAM = 0.2

_TO_DO = re.compile(
    r"\b(?:need to|have to|want to|able to|should) "
    r"((?!be |have |say |see |know |think |talk |hear )\w+ [^|,.?{]{8,50})\b"
)

Embed = Callable[[str], np.ndarray]


@dataclass(frozen=True)
class Examples:
    """`labels` has a row for each text: whether it is an action, and whether a decision."""

    sentences: list[SpokenSentence]
    vectors: np.ndarray
    table: sparse.csr_matrix
    labels: np.ndarray


def written(clauses: list[str]) -> list[tuple[str, str]]:
    """Texts with their labels. Nouns and endings come from real `clauses`, so that only the frames tell them apart."""
    sections: dict[str, list[str]] = {}
    for block in (Path(__file__).parent / "wordings.txt").read_text("utf-8").split("\n[")[1:]:
        heading, *lines = block.splitlines()
        sections[heading.rstrip("]")] = lines
    choice = random.Random(0).choice
    values = {name: lines[0].split("|") for name, lines in sections.items() if name.startswith("{")}
    values["{do}"] += ["{verb} {object}"] * 400
    values["{do}"] += _TO_DO.findall("|".join(clauses))[:400]
    values["{thing}"] += re.findall(r"\b(?:the|this|our) \w{5,}(?: \w{6,})?", " ".join(clauses))[:400] + ["it"] * 20
    endings = re.findall(r",? (?:because|so that|which|if|when|for|with|in|on|before) [^|]+", "|".join(clauses))

    def filled(frame: str) -> str:
        if choice(range(3)) == 0:
            frame = f"{{lead}} {frame}"
        if choice(range(5)) < 2:
            frame = frame[:-1] + choice(endings).rstrip(".?!").replace("{", "") + frame[-1]
        while slot := re.search(r"\{\w+\}", frame):
            frame = frame.replace(slot[0], choice(values[slot[0]]), 1)
        return tidied(frame)

    frames = [(frame, label) for label in scores.WORDINGS for frame in sections[label]]
    return [(filled(frame), label) for frame, label in frames for _ in range(EXAMPLES_OF_A_WORDING)]


def common_words(podcasts: list[talks.Talk]) -> set[str]:
    """The commonest words of other talk than the meetings, and those of the written frames."""
    counts = Counter(word for talk in podcasts for row in talk.rows for word in scores.words_of(row["text"]))
    frames = (Path(__file__).parent / "wordings.txt").read_text("utf-8").partition("[action]")[2]
    return {word for word, _ in counts.most_common(COMMON_WORDS)} | set(scores.words_of(re.sub(r"\{\w+\}", "", frames)))


def table_of(texts: list[str], vectors: np.ndarray, common: set[str]) -> sparse.csr_matrix:
    found = [scores.grams(text, common) for text in texts]
    ends = np.cumsum([0, *map(len, found)])
    runs = sparse.csr_matrix((np.full(ends[-1], GRAM), np.concatenate(found), ends), (len(texts), scores.BUCKETS))
    return sparse.hstack([runs, sparse.csr_matrix(vectors)], "csr", np.float32)


def examples(talk: talks.Talk, embed: Embed, common: set[str]) -> Examples:
    sentences = worth_weighing(talk.heard)
    vectors = np.array([embed(each.text) for each in sentences])
    kinds = [{kind for kind, _ in talk.items(line.id for line, _ in each.parts)} for each in sentences]
    labels = np.array([("items" in found, "decision" in found) for found in kinds])
    return Examples(sentences, vectors, table_of([each.text for each in sentences], vectors, common), labels)


def wording_probe(podcasts: list[talks.Talk], meetings: list[Examples], common: set[str]) -> dict[str, np.ndarray]:
    """Written sentences against real talk that no annotator linked to anything.

    It goes by the words alone, since on vectors it learned the subjects of the written sentences.
    """
    talk = [clause for each in podcasts for said in worth_weighing(each.heard) for clause in clauses_of(said.text)]
    unlinked = (
        said for each in meetings for said, labels in zip(each.sentences, each.labels, strict=True) if not labels.any()
    )
    real = [*talk, *(clause for said in unlinked for clause in clauses_of(said.text))]
    texts, labels = zip(*written(talk), *((clause, "other") for clause in real), strict=True)
    table = table_of(list(texts), np.zeros((len(texts), 0)), common)
    model = LogisticRegression(C=4, max_iter=200, tol=1e-5).fit(table, list(map(scores.WORDINGS.index, labels)))
    return {"wording": (GRAM * model.coef_.T).astype(np.float16), "wording_biases": model.intercept_}


def minutes_probe(meetings: list[Examples]) -> tuple[np.ndarray, np.ndarray]:
    table, labels = sparse.vstack([each.table for each in meetings]), np.concatenate([each.labels for each in meetings])
    kept = labels.any(axis=1) | (np.arange(len(labels)) % 2 == 0)
    models = [LogisticRegression(C=1, tol=1e-4).fit(table[kept], column[kept]) for column in labels.T]
    return np.column_stack([each.coef_[0] for each in models]), np.array([each.intercept_[0] for each in models])


def network(around: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The mean of a few, as one."""
    mean, spread = around.mean(axis=0), around.std(axis=0) + 1e-6
    models = [
        MLPClassifier((16,), alpha=0.05, batch_size=512, learning_rate_init=0.005, max_iter=25, random_state=seed)
        for seed in range(NETWORKS)
    ]
    models = [model.fit((around - mean) / spread, labels) for model in models]
    hidden = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    return {
        "hidden": hidden,
        "hidden_biases": np.hstack([model.intercepts_[0] for model in models]) - mean @ hidden,
        "output": np.vstack([model.coefs_[1] for model in models]) / NETWORKS,
        "output_biases": np.mean([model.intercepts_[1] for model in models], axis=0),
    }


def fitted(folder: Path, embed: Embed) -> tuple[dict[str, np.ndarray], list[dict[str, np.ndarray]]]:
    """The weights, and for each training meeting those whose probes never heard its team."""
    podcasts, named = talks.podcasts(folder), talks.meetings(folder, held_out=False)
    common = common_words(podcasts)
    meetings = [examples(talk, embed, common) for talk in named]
    wording = wording_probe(podcasts, meetings[::3], common)
    teams = sorted({talk.name[:-1] for talk in named})
    folds = [teams.index(talk.name[:-1]) % FOLDS for talk in named]
    unseen = [
        minutes_probe([each for each, its in zip(meetings, folds, strict=True) if its != n]) for n in range(FOLDS)
    ]
    around = [
        scores.context(
            each.sentences,
            scores.wordings_of(each.sentences, common, wording)[0],
            each.table @ unseen[fold][0] + unseen[fold][1],
            scores.likeness_of(each.sentences, each.vectors),
        )
        for each, fold in zip(meetings, folds, strict=True)
    ]
    weighing = network(np.concatenate(around), np.concatenate([each.labels for each in meetings]))

    def whole(weights: np.ndarray, biases: np.ndarray) -> dict[str, np.ndarray]:
        own = {"grams": (GRAM * weights[: scores.BUCKETS]).astype(np.float16), "vectors": weights[scores.BUCKETS :]}
        return {**own, "biases": biases, **wording, **weighing, "common": np.array(sorted(common))}

    return whole(*minutes_probe(meetings)), [whole(*unseen[fold]) for fold in folds]


def main(folder: Path) -> None:
    download(scores.SENTENCE_MODEL, threading.Event())
    model = EmbeddingModel(model_folder(scores.SENTENCE_MODEL))
    for name, embed in {"meaning": model.embed, "words": lambda text: np.zeros(0, np.float32)}.items():
        np.savez_compressed(resources.NOTES / f"{name}.npz", **fitted(folder, embed)[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
