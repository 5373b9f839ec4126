"""What both components share: labels, saving, and falling back on the bundled weights."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_ddi.bundle import BUNDLE
from spacy_ddi.errors import InputError
from spacy_ddi.provenance import name_record, provenance

_LOADING = threading.Lock()


class BundledPipe(TrainablePipe):
    """A component that starts empty and, if used before it is trained or loaded, loads the bundle.

    `cfg` holds only what training decides. spaCy overwrites it on loading, so that a run-time
    setting kept there would silently lose to the saved one.
    """

    factory: ClassVar[str]

    def __init__(self, vocab: Vocab, model: Model[Any, Any], name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {"labels": []}
        self._has_weights = False
        self._architecture = {"name": model.name, **model.attrs.get("settings", {})}

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy asks for the labels all the time, also of a component that is about to be trained.
        if self.cfg["labels"] or not (BUNDLE / self.factory).exists():
            return tuple(self.cfg["labels"])
        return tuple(self._bundled_cfg()["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        if label in self.cfg["labels"]:
            return 0
        if self._has_weights:
            raise InputError(f"'{self.name}' is trained; add the label '{label}' before training.")
        self.cfg["labels"].append(label)
        return 1

    def ensure_weights(self) -> None:
        if self._has_weights:
            return
        with _LOADING:
            if self._has_weights:
                return
            bundled = self._bundled_cfg()["architecture"]
            if self._architecture != bundled or self.cfg["labels"]:
                raise InputError(
                    f"'{self.name}' has a model or labels of its own but no weights. Train it with "
                    f"`spacy train` or nlp.initialize(), or keep the bundled model: {bundled}."
                )
            self.from_disk(BUNDLE / self.factory, exclude=["vocab"])

    def licenses(self) -> list[str]:
        """The licences of the data behind the weights."""
        return list(self.cfg.get("licenses", []))

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self.ensure_weights()
        return bytes(super().to_bytes(exclude=exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        self._has_weights = True
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        self.ensure_weights()
        super().to_disk(path, exclude=exclude)
        self._state_licenses(Path(path).parent / "meta.json")

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        super().from_disk(path, exclude=exclude)
        self._has_weights = True
        return self

    def _start_afresh(
        self,
        examples: list[Example],
        found: Iterable[str],
        given: Sequence[str] | None,
        inputs: Any = None,
    ) -> None:
        added = [] if self._has_weights else self.cfg["labels"]
        labels = list(dict.fromkeys([*(given or ()), *added, *sorted(set(found))]))
        if not labels:
            raise InputError(
                f"'{self.name}' was initialized without annotated examples, which would only erase "
                "its weights. Give training data (docs/data.md), or leave the component out with "
                f"`with nlp.select_pipes(disable='{self.name}'): nlp.initialize()`."
            )
        sources = (provenance(example.reference) for example in examples)
        licenses = sorted({source["license"] for source in sources if source.get("license")})
        self.cfg = {"labels": labels, "architecture": self._architecture, "licenses": licenses}
        self.model.set_dim("nO", len(labels) + 1, force=True)
        self.model.initialize(X=inputs)
        self._has_weights = True

    def _class_of(self, label: str, doc: Doc) -> int:
        if label not in self.labels:
            raise InputError(
                f"{name_record(doc)}: '{self.name}' does not know the label '{label}', only "
                f"{', '.join(self.labels)}. Use one of these, or train afresh without `source`."
            )
        return self.labels.index(label) + 1

    def _bundled_cfg(self) -> Any:
        return srsly.read_json(BUNDLE / self.factory / "cfg")

    def _state_licenses(self, meta_file: Path) -> None:
        # A sourced component never meets its new pipeline's meta. But spaCy writes meta.json
        # before the components, so it can be amended here.
        meta: Any = srsly.read_json(meta_file) if meta_file.exists() else {}
        stated = meta.get("license", "")
        missing = [f"{name} (weights)" for name in self.licenses() if name not in stated]
        if missing and "pipeline" in meta:
            meta["license"] = "; ".join(filter(None, [stated, *missing]))
            srsly.write_json(meta_file, meta)
