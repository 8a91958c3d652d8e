"""Rebuilds resources/placing: python packaging/placing/train.py DATA CLONES

DATA holds text/, and CLONES a clone of each repository of `snapshots.FOLDS` at OWNER+NAME/repo. The figures that it
prints are of projects that neither the network nor the background had seen.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from snapshots import FOLDS, Snapshot, snapshots
from tokenizers import Tokenizer

from autoclawd.app.pipeline.placing import CERTAIN
from autoclawd.app.projects.background import TermBackground
from autoclawd.app.projects.matching import ProjectQuery, features, term_weights
from autoclawd.app.projects.terms import Keys, Numbers, TermCounts, word_keys
from autoclawd.resources import PLACING

HIDDEN, STEPS, BATCH, CANDIDATES, TALK_A_FOLD = 48, 3_000, 128, 4, 500
AGES = {"grown": 0.7, "bare": 0.15, "young": 0.15}
# The chance that the work's own project is among the candidates. All five answers are then equally likely.
OWN_IS_THERE = CANDIDATES / (CANDIDATES + 1)
# A share of the work is learnt with words around it, which must come to weigh nothing.
FRAMES = (
    "we need to {}", "can you {} please", "I think we should {}", "let's {} next", "okay so {}, I guess",
    "somebody has to {} at some point", "it would be good to {}", "remember to {} today", "I want you to {} for me",
)  # fmt: skip
Network = dict[str, Numbers]


@dataclass
class Fold:
    """`rows[repository, age]` holds the features of all texts' terms, those of text n from `starts[n]` on."""

    repositories: list[str]
    owners: list[tuple[str, str] | None]
    starts: np.ndarray
    rows: dict[tuple[str, str], np.ndarray]


def everyday_sentences(data: Path) -> list[str]:
    lines = (line for name in ("ami", "clinc", "slurp", "email") for line in (data / f"text/{name}.jsonl").open())
    return [text for line in lines if len((text := json.loads(line)["text"]).split()) >= 4]


def dictionary() -> Keys:
    """The whole words of a language model's vocabulary, which are the 20,000 or so commonest in English."""
    pieces = Tokenizer.from_file(
        hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json")
    ).get_vocab()
    return np.unique(word_keys([piece for piece in pieces if piece.isascii() and piece.isalpha()]))


def background_of(projects: list[Snapshot], english: TermCounts) -> TermBackground:
    texts = [each.index.contents.text for each in projects]
    histories = [each.index.activity.subjects for each in projects]
    keys, holders = np.unique(np.concatenate([each.keys for each in texts + histories]), return_counts=True)
    keys = np.union1d(keys[holders >= 3], english.keys[english.counts >= 2])
    columns = [np.mean([each[keys] > 0 for each in group], axis=0) for group in (texts, histories)]
    columns += [mean_rate(keys, group) for group in (texts, histories, [english])]
    return TermBackground.of(keys, np.column_stack(columns))


def mean_rate(keys: Keys, group: list[TermCounts]) -> Numbers:
    return np.mean([each[keys] / each.total for each in group], axis=0)


def fold_of(own: list[Snapshot], background: TermBackground, talk: list[str]) -> Fold:
    random = np.random.default_rng(0)
    work = [(text, (each.repository, each.age)) for each in own if each.age != "bare" for text in each.work]
    said = [(random.choice(FRAMES).format(text) if random.random() < 0.25 else text, owner) for text, owner in work]
    said += [(text, None) for text in talk]
    queries = [ProjectQuery.of(text, background) for text, _ in said]
    keys, traits = np.concatenate([each.keys for each in queries]), np.concatenate([each.traits for each in queries])
    return Fold(
        list(dict.fromkeys(each.repository for each in own)),
        [owner for _, owner in said],
        np.cumsum([0, *(len(each.keys) for each in queries)]),
        {(each.repository, each.age): features(keys, traits, each.index).astype(np.float16) for each in own},
    )


def example(fold: Fold, random: np.random.Generator) -> tuple[list[np.ndarray], int]:
    """A text's rows in each candidate, and which of them is right. The answer after the last is "none"."""
    text = random.integers(len(fold.owners))
    owner = fold.owners[text]
    others = [each for each in fold.repositories if not owner or each != owner[0]]
    ages = random.choice(list(AGES), CANDIDATES, p=list(AGES.values()))
    chosen = [(others[n], age) for n, age in zip(random.permutation(len(others)), ages, strict=False)]
    is_there = owner is not None and random.random() < OWN_IS_THERE
    if is_there:
        chosen[0] = (owner[0], "bare") if owner[1] == "grown" and ages[0] == "bare" else owner
    rows = [fold.rows[each][fold.starts[text] : fold.starts[text + 1]] for each in chosen]
    return rows, 0 if is_there else CANDIDATES


def gradients(network: Network, examples: list[tuple[list[np.ndarray], int]]) -> Network:
    """Of the cross-entropy of a softmax over the candidates' scores and a zero."""
    parts = [part for candidates, _ in examples for part in candidates]
    rows, owner = np.concatenate(parts, dtype=np.float32), np.repeat(np.arange(len(parts)), list(map(len, parts)))
    hidden = np.maximum(rows @ network["hidden"] + network["hidden_bias"], 0)
    scores = np.bincount(owner, hidden @ network["output"] + network["output_bias"], len(parts))
    errors = chances(scores.reshape(-1, CANDIDATES))
    errors[np.arange(len(examples)), [answer for _, answer in examples]] -= 1
    by_term = (errors[:, :CANDIDATES].ravel()[owner] / len(examples)).astype(np.float32)
    by_unit = np.outer(by_term, network["output"]) * (hidden > 0)
    return {
        "hidden": rows.T @ by_unit,
        "hidden_bias": by_unit.sum(axis=0),
        "output": by_term @ hidden,
        "output_bias": by_term.sum(),
    }


def chances(scores: np.ndarray) -> np.ndarray:
    scores = np.pad(scores, ((0, 0), (0, 1)))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def trained(folds: list[Fold]) -> Network:
    """By Adam, with weight decay and a falling rate."""
    random, width = np.random.default_rng(0), next(iter(folds[0].rows.values())).shape[1]
    network = {
        "hidden": random.normal(0, width**-0.5, (width, HIDDEN)).astype(np.float32),
        "hidden_bias": np.zeros(HIDDEN, np.float32),
        "output": random.normal(0, 0.02, HIDDEN).astype(np.float32),
        "output_bias": np.zeros((), np.float32),
    }
    means, squares = dict.fromkeys(network, 0.0), dict.fromkeys(network, 0.0)
    for step in range(1, STEPS + 1):
        rate = 0.006 * (1 - step / STEPS)
        examples = [example(folds[n % len(folds)], random) for n in range(BATCH)]
        for name, gradient in gradients(network, examples).items():
            means[name] = 0.9 * means[name] + 0.1 * gradient
            squares[name] = 0.99 * squares[name] + 0.01 * gradient**2
            change = means[name] / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8)
            network[name] -= rate * (change + 0.05 * network[name])
    return network


def scores_in(fold: Fold, network: Network, age: str) -> np.ndarray:
    """A row for each text, and a column for each project."""
    text = np.repeat(np.arange(len(fold.owners)), np.diff(fold.starts))
    weights = (term_weights(fold.rows[each, age].astype(np.float32), network) for each in fold.repositories)
    return np.column_stack([np.bincount(text, each, len(fold.owners)) for each in weights])


def outcomes(fold: Fold, network: Network, age: str, count: int) -> np.ndarray:
    """Over random sets of projects, the shares that are placed: right, wrong, of others' work, and of talk."""
    random, scores = np.random.default_rng(0), scores_in(fold, network, age)
    wanted = "young" if age == "young" else "grown"
    owners = np.array([-1 if not o else fold.repositories.index(o[0]) if o[1] == wanted else -2 for o in fold.owners])
    shares = []
    for _ in range(50):
        chosen = random.permutation(len(fold.repositories))[:count]
        found = chances(scores[:, chosen])[:, :count]
        placed = np.where(found.max(axis=1) >= CERTAIN, chosen[found.argmax(axis=1)], -1)
        right = np.mean([(placed[owners == each] == each).mean() for each in chosen])
        anywhere = np.mean([(placed[owners == each] >= 0).mean() for each in chosen])
        is_others = (owners >= 0) & ~np.isin(owners, chosen)
        shares.append([right, anywhere - right, (placed[is_others] >= 0).mean(), (placed[owners == -1] >= 0).mean()])
    return np.mean(shares, axis=0)


def report(folds: list[Fold]) -> None:
    networks = [trained([other for other in folds if other is not fold]) for fold in folds]
    for age in AGES:
        for count in (CANDIDATES, 1):
            shares = np.mean([outcomes(*pair, age, count) for pair in zip(folds, networks, strict=True)], axis=0)
            figures = "{:.1%} right, {:.1%} wrong, {:.1%} of others' work, {:.1%} of talk".format(*shares)
            print(f"{count} {age}: {figures}")


def main(data: Path, clones: Path) -> None:
    groups = [[each for name in fold.split() for each in snapshots(clones, name)] for fold in FOLDS]
    sentences = everyday_sentences(data)
    np.random.default_rng(0).shuffle(sentences)
    talk, english = sentences[: len(FOLDS) * TALK_A_FOLD], TermCounts.of(sentences[len(FOLDS) * TALK_A_FOLD :])
    grown = [each for group in groups for each in group if each.age == "grown"]
    folds = []
    for n, group in enumerate(groups):
        unrelated = [each for each in grown if each.repository not in FOLDS[n].split()]
        folds.append(fold_of(group, background_of(unrelated, english), talk[n :: len(FOLDS)]))
    background = background_of(grown, english)
    key_steps = np.diff(background.keys, prepend=np.uint32(0))
    np.savez_compressed(PLACING / "background.npz", key_steps=key_steps, levels=background.levels.T.copy())
    np.save(PLACING / "dictionary.npy", dictionary())
    np.savez(PLACING / "network.npz", **trained(folds))
    report(folds)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
