"""Turns a Whisper model in Transformers form into CTranslate2's, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file

TIMESTAMP_STEP_SECONDS = 0.02


class _Weights:
    def __init__(self, folder: Path) -> None:
        files = [*folder.glob("model.safetensors"), *folder.glob("model-*.safetensors")]
        self._tensors = {
            name.removeprefix("model."): tensor for file in files for name, tensor in load_file(file).items()
        }

    def __getitem__(self, name: str) -> Any:
        return self._tensors[name].astype(np.float32, copy=False)

    def linear(self, target: Any, *names: str) -> None:
        """Several layers are fused into one. The key projection has no bias, so it gets zeros."""
        matrices = [self[f"{name}.weight"] for name in names]
        target.weight = np.concatenate(matrices)
        target.bias = np.concatenate(
            [
                np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
                for name, matrix in zip(names, matrices, strict=True)
            ]
        )

    def norm(self, target: Any, name: str) -> None:
        target.gamma = self[f"{name}.weight"]
        target.beta = self[f"{name}.bias"]

    def attention(self, target: Any, name: str, *fused: tuple[str, ...]) -> None:
        for layer, parts in zip(target.linear, (*fused, ("out",)), strict=True):
            self.linear(layer, *(f"{name}.{part}_proj" for part in parts))
        self.norm(target.layer_norm, f"{name}_layer_norm")

    def stack(self, target: Any, side: str) -> None:
        target.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self.norm(target.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(target.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("q", "k", "v"))
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", ("q",), ("k", "v"))
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    timestamps = [f"<|{step * TIMESTAMP_STEP_SECONDS:.2f}|>" for step in range(size - len(ids))]
    return sorted(ids, key=ids.__getitem__) + timestamps


def convert(source: Path, out: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "generation_config", "tokenizer")
    )
    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(config[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads")))
    weights = _Weights(source)
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    layers = config["decoder_layers"]
    heads = config["decoder_attention_heads"]
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = generation.get("alignment_heads") or upper_half
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    out.mkdir(parents=True, exist_ok=True)
    spec.save(str(out))
    # Without its tokenizer faster-whisper would go online for one; the other file gives the number of mel bands.
    for file in (source / "tokenizer.json", *source.glob("preprocessor_config.json")):
        shutil.copyfile(file, out / file.name)
