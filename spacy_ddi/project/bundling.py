"""Makes a trained pipeline the package's bundled one."""

import shutil
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.errors import InputError
from spacy_ddi.models.shim import get_shim
from spacy_ddi.models.storage import round_weights
from spacy_ddi.pipeline.bundled_pipe import BundledPipe

MAX_BUNDLE_BYTES = 40_000_000


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "bundle", bundle)
    parser.add_argument("pipeline", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--drugs", type=Path, required=True, help="the recogniser's pipeline")


def bundle(arguments: Namespace) -> None:
    """Save a pipeline with its weights in 8 bits, as the bundle."""
    nlp = spacy.load(arguments.pipeline)
    nlp.remove_pipe("ddi_drugs")
    nlp.add_pipe("ddi_drugs", source=spacy.load(arguments.drugs), first=True)
    for _, component in nlp.pipeline:
        assert isinstance(component, BundledPipe)
        round_weights(get_shim(component.model).module)
    nlp.meta |= {"name": "spacy_ddi", "performance": {}, "spacy_version": ">=3.8.0,<3.9.0"}
    with TemporaryDirectory() as scratch:
        draft = Path(scratch) / "weights"
        # The vocab holds only the words of the training texts, which the models do not need.
        nlp.to_disk(draft, exclude=["vocab"])
        # Sourced alone, the relation component must still find drugs. It then takes the bundle's
        # `ddi_drugs`, of which saving with this setting on would have made a second copy.
        config = nlp.config
        config["components"]["ddi_relation"]["detect_drugs"] = True
        config.to_disk(draft / "config.cfg", interpolate=False)
        size = sum(path.stat().st_size for path in draft.rglob("*") if path.is_file())
        if size > MAX_BUNDLE_BYTES:
            raise InputError(
                f"{arguments.pipeline}: {size:,} bytes, where the bundle may take "
                f"{MAX_BUNDLE_BYTES:,}. Train a smaller model."
            )
        shutil.rmtree(arguments.output, ignore_errors=True)
        shutil.move(draft, arguments.output)
    print(f"{arguments.output}: {size / 1e6:.1f} MB")
