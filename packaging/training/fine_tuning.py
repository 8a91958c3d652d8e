"""Fine-tunes and writes MiniLM, for the detector and for notes. The Makefile puts this folder on their path."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn
from transformers import BertModel

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
UNTAUGHT = -100
_HEAD_RATE = 2e-3


def pretrained_encoder() -> BertModel:
    return BertModel.from_pretrained(
        PRETRAINED, add_pooling_layer=False, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
    )


def fit(network: nn.Module, batches: Sequence[tuple], loss_of: Callable[..., torch.Tensor], rate: float) -> None:
    """One step for each batch. `rate` is for the network's `encoder`, and the rest of it is its heads."""
    heads = [each for name, each in network.named_parameters() if not name.startswith("encoder.")]
    body = [each for each in network.encoder.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW([{"params": body, "lr": rate}, {"params": heads, "lr": _HEAD_RATE}], fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 60, 1 - n / len(batches)))
    recent = 0.0
    network.train()
    for number, batch in enumerate(batches, 1):
        loss = loss_of(*batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(body, 2)
        optimiser.step()
        schedule.step()
        recent += loss.item() / 100
        if number % 100 == 0:
            print(f"Step {number} of {len(batches)}: loss {recent:.3f}", flush=True)
            recent = 0.0
    network.eval()


def write_onnx(network: nn.Module, file: Path, inputs: list[str], by_token: str) -> None:
    """With weights of 8 bits. Seven are used, since on processors without VNNI a product of eight can overflow.

    The first of `inputs` is the tokens' ids. The outputs are "answers", and then `by_token`.
    """
    ids = torch.tensor([[101, 2054, 2003, 102]])
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "whole.onnx")
        torch.onnx.export(
            network,
            (ids, *(torch.zeros_like(ids) for _ in inputs[1:])),
            whole,
            input_names=inputs,
            output_names=["answers", by_token],
            dynamic_axes={name: {1: "tokens"} for name in (*inputs, by_token)},
            dynamo=False,
        )
        quantize_dynamic(whole, file, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
