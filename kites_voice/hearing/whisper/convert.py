"""Turns OpenAI's safetensors into a CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    """Fill the empty folder `target` with an 8-bit model and its tokenizer."""
    config = json.loads((source / "config.json").read_bytes())
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", framework="numpy") as tensors:
        weights = _Weights(tensors)
        weights.fill_encoder(spec.encoder)
        weights.fill_decoder(spec.decoder)
    tokenizer = Tokenizer.from_buffer((source / "tokenizer.json").read_bytes())
    # The empty token must stay: by it CTranslate2 knows a multilingual model.
    tokens = map(tokenizer.id_to_token, range(config["vocab_size"]))
    spec.register_vocabulary([f"<{n}>" if token is None else token for n, token in enumerate(tokens)])
    ids = tokenizer.get_vocab()
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = list(range(ids["<|en|>"], ids["<|translate|>"]))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors

    def fill_encoder(self, spec: Any) -> None:
        self._linear(spec.conv1, "encoder.conv1")
        self._linear(spec.conv2, "encoder.conv2")
        self._stack(spec, "encoder")

    def fill_decoder(self, spec: Any) -> None:
        spec.embeddings.weight = spec.projection.weight = self._get("decoder.embed_tokens.weight")
        self._stack(spec, "decoder")
        for number, layer in enumerate(spec.layer):
            name = f"decoder.layers.{number}.encoder_attn"
            query, key_value, output = layer.attention.linear
            self._linear(query, f"{name}.q_proj")
            self._linear(key_value, f"{name}.k_proj", f"{name}.v_proj")
            self._linear(output, f"{name}.out_proj")
            self._norm(layer.attention.layer_norm, f"{name}_layer_norm")

    def _stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
        self._norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            inputs, output = layer.self_attention.linear
            self._linear(inputs, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
            self._linear(output, f"{name}.self_attn.out_proj")
            self._norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        weights = [self._get(f"{name}.weight") for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [no_bias if name.endswith("k_proj") else self._get(f"{name}.bias") for name in names]
        )

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma = self._get(f"{name}.weight")
        spec.beta = self._get(f"{name}.bias")

    def _get(self, name: str) -> Any:
        return self._tensors.get_tensor(f"model.{name}").astype(np.float32, copy=False)
