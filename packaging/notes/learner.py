"""Fine-tunes MiniLM to read a meeting's sentences, and writes it for onnxruntime."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
from examples import Example
from fine_tuning import UNTAUGHT, fit, pretrained_encoder, write_onnx
from tokenizers import Tokenizer
from torch import nn

from autoclawd.app.features.meetings.choosing.reading import KINDS, QUESTIONS, WordFate, first_tokens
from autoclawd.app.pipeline.meaning.encoder import FOLDER, TOKENIZER

_BATCH, _RATE = 32, 1.3e-4
_WEIGHTS = {"stands_alone": 0.7, "is_fluent": 0.8, "is_minuted_action": 1.2, "is_minuted_decision": 1.2}
_WORD_WEIGHT = 0.15


class Network(nn.Module):
    """The encoder, a fate for each token, and answers from the mean of the tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = pretrained_encoder()
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[0].requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.answers, self.fates = nn.Linear(width, len(KINDS) + 1 + len(QUESTIONS)), nn.Linear(width, len(WordFate))

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        is_token = ids != 0
        states = self.encoder.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids))
        for layer in self.encoder.encoder.layer:
            states = layer(states, (~is_token)[:, None, None, :] * -1e4)
        counted = is_token.float()[..., None]
        return self.answers((states * counted).sum(1) / counted.sum(1)), self.fates(states)


def fitted(passes: list[list[Example]]) -> Network:
    torch.manual_seed(0)
    network, tokenizer = Network(), Tokenizer.from_file(str(FOLDER / TOKENIZER))
    batches = [batch for examples in passes for batch in _batches(examples, tokenizer)]
    fit(network, batches, lambda batch, ids, fates: _loss(batch, fates, *network(ids)), _RATE)
    return network


def export(network: Network, file: Path) -> None:
    write_onnx(network, file, ["ids"], "fates")


def _batches(examples: list[Example], tokenizer: Tokenizer) -> Iterator[tuple]:
    """Of like lengths, since padding costs as much as words do."""
    chance, rows = random.Random(len(examples)), []
    for example in examples:
        tokens = tokenizer.encode(example.words, is_pretokenized=True)
        fates = [UNTAUGHT] * len(tokens.ids)
        for word, place in first_tokens(tokens.word_ids).items() if example.fates else ():
            fates[place] = example.fates[word]
        rows.append((example, tokens.ids, fates))
    rows.sort(key=lambda row: len(row[1]) * chance.uniform(0.96, 1.04))
    batches = [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
    for batch in chance.sample(batches, len(batches)):
        members, *columns = zip(*batch, strict=True)
        padded = (
            nn.utils.rnn.pad_sequence(list(map(torch.tensor, column)), batch_first=True, padding_value=padding)
            for column, padding in zip(columns, (0, UNTAUGHT), strict=True)
        )
        yield members, *padded


def _loss(batch: list[Example], fates: torch.Tensor, answers: torch.Tensor, found: torch.Tensor) -> torch.Tensor:
    kinds, questions = answers.split([len(KINDS) + 1, len(QUESTIONS)], 1)
    right_kinds = torch.tensor([UNTAUGHT if each.kind is None else each.kind for each in batch])
    total = _WORD_WEIGHT * nn.functional.cross_entropy(found.transpose(1, 2), fates, reduction="sum")
    total = total + nn.functional.cross_entropy(kinds, right_kinds, reduction="sum", label_smoothing=0.01)
    right = torch.tensor([[float(each.answers.get(name, False)) for name in QUESTIONS] for each in batch])
    weights = torch.tensor([[_WEIGHTS[name] * (name in each.answers) for name in QUESTIONS] for each in batch])
    total = total + nn.functional.binary_cross_entropy_with_logits(questions, right, weights, reduction="sum")
    return total / len(batch)
