"""Reads a BERT-shaped encoder from the Hugging Face hub or a folder. Only training needs this."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
from torch import Tensor

from spacy_ddi.errors import InputError

_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Pretrained(NamedTuple):
    config: dict[str, Any]
    pieces: list[str]
    weights: dict[str, Tensor]

    @property
    def piece_vectors(self) -> Tensor:
        return self.weights["embeddings.word_embeddings.weight"][: len(self.pieces)]


def load_pretrained(name: str) -> Pretrained:
    config_file, tokenizer_file, weights_file = (_locate(name, file) for file in _FILES)
    config = json.loads(config_file.read_bytes())
    tokenizer = json.loads(tokenizer_file.read_bytes())
    if config.get("model_type") != "bert" or tokenizer["model"].get("type") != "WordPiece":
        raise InputError(f"{name} is no BERT model with word pieces; set `encoder` to one that is.")
    ids = tokenizer["model"]["vocab"]
    weights = safetensors.torch.load_file(weights_file)
    return Pretrained(
        config,
        sorted(ids, key=ids.get),
        {key.removeprefix("bert."): tensor.float() for key, tensor in weights.items()},
    )


def _locate(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        if Path(name).is_dir():
            return (Path(name) / file).resolve(strict=True)
        return Path(hf_hub_download(name, file))
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot get {file} of the encoder '{name}' ({type(error).__name__}). Set `encoder` to "
            f"a model on the Hugging Face hub, or to a folder that holds {', '.join(_FILES)}."
        ) from error
