"""Fine-tunes MiniLM with PyTorch, and writes it for onnxruntime."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
from fine_tuning import PRETRAINED, UNTAUGHT, fit, pretrained_encoder, write_onnx
from huggingface_hub import hf_hub_download
from sentences import Example
from tokenizers import Tokenizer
from torch import nn

from autoclawd.app.pipeline.meaning.encoder import encoded
from autoclawd.app.pipeline.meaning.labels import HEADS, WordRole

_BATCH, _RATE = 32, 1e-4
_WEIGHTS = {
    **{"act": 1, "work": 0.6, "job": 1.5, "lacks_object": 0.4},
    **{"priority": 0.3, "intent": 0.6, "relation": 1.5, "business": 1},
}
# Without it the model is sure of everything, and a threshold has nothing to hold on to.
_SMOOTHING = 0.01


def pretrained_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(PRETRAINED, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(128)
    return tokenizer


class Network(nn.Module):
    """The encoder, a role for each token, and answers from the mean of the last sentence's tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = pretrained_encoder()
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.answers, self.roles = nn.Linear(width, sum(map(len, HEADS.values()))), nn.Linear(width, len(WordRole))

    def forward(self, ids: torch.Tensor, segments: torch.Tensor) -> tuple[torch.Tensor, ...]:
        is_token = ids != 0
        states = self.encoder.embeddings(input_ids=ids, token_type_ids=segments)
        mask = (~is_token)[:, None, None, :] * -1e4
        for layer in self.encoder.encoder.layer:
            states = layer(states, mask)
        counted = (is_token & (segments == segments.amax(1, keepdim=True))).float()[..., None]
        return self.answers((states * counted).sum(1) / counted.sum(1)), self.roles(states)


def fitted(examples: list[Example], tokenizer: Tokenizer) -> Network:
    """One pass. Nearly every example is new, since they are made to order."""
    torch.manual_seed(0)
    network = Network()

    def loss_of(batch: list[Example], ids: torch.Tensor, segments: torch.Tensor, roles: torch.Tensor) -> torch.Tensor:
        return _loss(batch, roles, *network(ids, segments))

    fit(network, list(_batches(examples, tokenizer)), loss_of, _RATE)
    return network


def export(network: Network, file: Path) -> None:
    write_onnx(network, file, ["ids", "segments"], "roles")


def _batches(examples: list[Example], tokenizer: Tokenizer) -> Iterator[tuple]:
    """Of like lengths, since padding costs as much as words do."""
    chance, rows, role_numbers = random.Random(0), [], {role: number for number, role in enumerate(WordRole)}
    for example in examples:
        words = example.earlier + example.words
        tokens = encoded(tokenizer, *([word for word, _ in part] for part in (example.earlier, example.words)))
        roles = [UNTAUGHT] * len(tokens.ids)
        for (_, role), place in zip(words if example.has_roles else (), tokens.firsts, strict=False):
            roles[place] = role_numbers[role]
        rows.append((example, tokens.ids, tokens.segments, roles))
    rows.sort(key=lambda row: len(row[1]) * chance.uniform(0.88, 1.12))
    batches = [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
    for batch in chance.sample(batches, len(batches)):
        members, *columns = zip(*batch, strict=True)
        padded = (
            nn.utils.rnn.pad_sequence(list(map(torch.tensor, column)), batch_first=True, padding_value=padding)
            for column, padding in zip(columns, (0, 0, UNTAUGHT), strict=True)
        )
        yield members, *padded


def _loss(batch: list[Example], roles: torch.Tensor, answers: torch.Tensor, found: torch.Tensor) -> torch.Tensor:
    """An example may allow several answers, and then their chances count together."""
    by_token = nn.functional.cross_entropy(found.transpose(1, 2), roles, reduction="none")
    total = by_token.sum() / 5
    for (name, choices), scores in zip(HEADS.items(), answers.split(list(map(len, HEADS.values())), 1), strict=True):
        is_right = torch.tensor([[choice in each.labels.get(name, ()) for choice in choices] for each in batch])
        chances, is_right = scores.log_softmax(1)[is_right.any(1)], is_right[is_right.any(1)]
        missed = -chances.masked_fill(~is_right, -1e4).logsumexp(1).sum()
        total = total + _WEIGHTS[name] * (missed - _SMOOTHING * chances.mean(1).sum())
    return total / len(batch)
