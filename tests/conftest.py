import json
import os
from pathlib import Path

import pytest
import safetensors.torch
import spacy
import torch
from hypothesis import settings

from spacy_ddi.cli import main
from tests import toy_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    """The bundled model, as most users will add it. Tests must not change it."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("ddi_relation")
    return pipeline


@pytest.fixture(scope="session")
def bundled():
    return spacy.load("spacy_ddi")


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and gives (status, stdout, stderr)."""

    def run(*arguments):
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def toy_archive(tmp_path_factory):
    return toy_corpus.write_archive(tmp_path_factory.mktemp("toy") / "toy.zip")


@pytest.fixture(scope="session")
def toy_docbins(toy_archive):
    main(["convert", str(toy_archive), str(toy_archive.parent / "corpus")])
    return toy_archive.parent / "corpus"


@pytest.fixture(scope="session")
def asset():
    """Finds a public data set in $DDI_ASSETS or assets/, and skips the test if it is not there."""

    def find(name):
        path = Path(os.environ.get("DDI_ASSETS", ROOT / "assets")) / name
        return path if path.exists() else pytest.skip(f"needs {path}")

    return find


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A BERT of one narrow layer with random weights, as a Hugging Face folder."""
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "@", "#", "drug", "drugs"]
    pieces += sorted(toy_corpus.words().difference(pieces))
    width, inner = 32, 64
    layer = "encoder.layer.0"
    matrices = {
        **{f"{layer}.attention.self.{n}": (width, width) for n in ("query", "key", "value")},
        f"{layer}.attention.output.dense": (width, width),
        f"{layer}.intermediate.dense": (inner, width),
        f"{layer}.output.dense": (width, inner),
    }
    tables = {"word": len(pieces), "position": 128, "token_type": 2}
    random = torch.Generator().manual_seed(0)
    weights = {}
    for name, rows in tables.items():
        table = torch.randn(rows, width, generator=random) * 0.05
        weights[f"embeddings.{name}_embeddings.weight"] = table
    for name, shape in matrices.items():
        weights[f"{name}.weight"] = torch.randn(shape, generator=random) * 0.1
        weights[f"{name}.bias"] = torch.zeros(shape[0])
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = torch.ones(width)
        weights[f"{name}.LayerNorm.bias"] = torch.zeros(width)
    safetensors.torch.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    config = {
        "model_type": "bert",
        "vocab_size": len(pieces),
        "max_position_embeddings": 128,
        "hidden_size": width,
        "num_attention_heads": 2,
        "intermediate_size": inner,
        "num_hidden_layers": 1,
    }
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {"type": "WordPiece", "vocab": {piece: n for n, piece in enumerate(pieces)}}
    vocabulary |= {
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    }
    (folder / "vocab.txt").write_text("\n".join(pieces))
    (folder / "tokenizer.json").write_text(json.dumps({"model": vocabulary, "added_tokens": []}))
    return folder
