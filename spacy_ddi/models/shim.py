"""The one bridge between Thinc and our PyTorch modules."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import srsly
import torch
from thinc.api import Model, Optimizer, PyTorchShim, torch2xp, xp2torch
from thinc.util import get_torch_default_device
from torch import nn

from spacy_ddi.models.nn.precision import weights_changed
from spacy_ddi.models.storage import dump_weights, load_weights
from spacy_ddi.models.types import Floats, Ints


class TorchShim(PyTorchShim):
    """Holds a module that is built late, once the data or the saved weights give its sizes.

    It differs from Thinc's shim in that it stores weights without pickle, clips gradients by
    their global norm, applies the optimizer's averages, and leaves the module in eval mode, so
    that threads can share it. A module's `constrain` method, if any, runs after each update.

    module_class: Called with the keywords given to `build`, which are saved with the weights.
    rate_scales: Factors on the learning rate, by the start of a parameter's name.
    clip: The largest norm of all gradients together; 0 for no limit.
    """

    def __init__(
        self,
        module_class: Callable[..., nn.Module],
        rate_scales: dict[str, float] | None = None,
        clip: float = 1.0,
    ) -> None:
        super().__init__(None)
        self.module_class = module_class
        self.rate_scales = rate_scales or {}
        self.clip = clip
        _use_one_thread_after_fork()
        # torch's CPU library keeps a kernel for each shape it meets, by default 1,024 of them.
        # For long sentences that comes to gigabytes. It reads this setting at its first use.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")

    @property
    def module(self) -> Any:
        return self._model

    def build(self, **sizes: Any) -> Any:
        self.cfg = sizes
        self._model = self.module_class(**sizes).to(get_torch_default_device()).eval()
        return self._model

    def run(self, inputs: dict[str, Any], is_train: bool) -> tuple[Floats, Callable[[Any], None]]:
        """Call the module on NumPy arrays. Gives its output, and a callback for the gradient."""
        device = self.device
        tensors = {name: torch.from_numpy(array).to(device) for name, array in inputs.items()}
        if is_train:
            self._model.train()
        try:
            with torch.set_grad_enabled(is_train):
                output = self._model(**tensors)
        finally:
            if is_train:
                self._model.eval()

        def backprop(gradient: Floats) -> None:
            output.backward(torch.from_numpy(np.asarray(gradient, np.float32)).to(device))

        return output.detach().cpu().numpy(), backprop

    def run_batches(
        self, batches: Iterable[tuple[Ints, dict[str, Any]]], rows: int, is_train: bool
    ) -> tuple[Floats, Callable[[Floats], None]]:
        """Call the module on each batch of (its rows, inputs), and gather the rows of logits."""
        logits = np.empty((rows, self.cfg["classes"]), np.float32)
        callbacks = []
        for own_rows, inputs in batches:
            logits[own_rows], callback = self.run(inputs, is_train)
            callbacks.append((own_rows, callback))

        def backprop(gradient: Floats) -> None:
            for own_rows, callback in callbacks:
                callback(gradient[own_rows])

        return logits, backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        learning = {n: p for n, p in self._model.named_parameters() if p.grad is not None}
        if self.clip:
            nn.utils.clip_grad_norm_(learning.values(), self.clip)
        for name, parameter in learning.items():
            scale = next((s for start, s in self.rate_scales.items() if name.startswith(start)), 1)
            weights, gradient = torch2xp(parameter.data), torch2xp(parameter.grad)
            updated, _ = optimizer((self.id, name), weights, gradient, lr_scale=scale)  # type: ignore[arg-type]
            # Assigning would add to a chain of views at each step, which fragments the heap.
            parameter.data.copy_(xp2torch(updated, device=parameter.device))
            parameter.grad = None
        if hasattr(self._model, "constrain"):
            self._model.constrain()
        weights_changed(self._model)

    @contextmanager
    def use_params(self, params: dict[tuple[int, str], Any]) -> Iterator[None]:
        # Thinc's shim looks for other keys than its optimizer writes, and so changes nothing.
        module = self._model or nn.Module()
        named = module.named_parameters()
        swapped = [(p, p.data, params[self.id, n]) for n, p in named if (self.id, n) in params]
        for parameter, _, average in swapped:
            parameter.data = xp2torch(average, device=parameter.device)
        weights_changed(module)
        try:
            yield
        finally:
            for parameter, own, _ in swapped:
                parameter.data = own
            weights_changed(module)

    def to_bytes(self) -> bytes:
        return bytes(srsly.msgpack_dumps({"sizes": self.cfg, "weights": dump_weights(self._model)}))

    def from_bytes(self, bytes_data: bytes) -> "TorchShim":
        message: Any = srsly.msgpack_loads(bytes_data)
        module = self.build(**message["sizes"])
        load_weights(module, message["weights"])
        module.to(get_torch_default_device())
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        # Spawned workers get the pipeline by pickle. A thread pool each would stall them all.
        if multiprocessing.current_process().name != "MainProcess":
            _use_one_thread()


def get_shim(model: Model[Any, Any]) -> TorchShim:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    return shim


def _use_one_thread() -> None:
    torch.set_num_threads(1)


@cache
def _use_one_thread_after_fork() -> None:
    # A forked child inherits torch's thread pool without its threads, and would wait for them.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_use_one_thread)
