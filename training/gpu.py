"""Training on a GPU: many processes draw the examples, and each step is one compiled CUDA graph."""

import logging
import mmap
import multiprocessing
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from training.recipe import Recipe
from training.shelves import Share

BLOCKS = 3  # of fresh examples, in shared memory for each process
KEPT_BYTES = 12 << 30  # of examples on the GPU, to be shown again
PATIENCE = 120  # seconds without a fresh block
MOST_FAULTS = 50  # examples of one process that cannot be drawn; of millions, some odd one is bound to fail

Step = Callable[[Sequence[Any]], None]


class Feed:
    """Each batch is a block of fresh examples, filled up with earlier ones. Make it before CUDA starts."""

    def __init__(self, recipe: Recipe, seed: list[int], workers: int, batch: int, fresh: int) -> None:
        first = recipe.drawer(Share())(np.random.default_rng(seed))
        self._shared = [_shared_array((BLOCKS * workers, fresh, *part.shape), part.dtype) for part in first]
        forks = multiprocessing.get_context("fork")
        self._free, self._full = forks.SimpleQueue(), forks.Queue()
        for block in range(BLOCKS * workers):
            self._free.put(block)
        for number in range(workers):
            forks.Process(target=self._work, args=(recipe, seed, Share(number, workers)), daemon=True).start()
        self._blocks = list(map(torch.from_numpy, self._shared))
        for part in self._blocks:
            torch.cuda.cudart().cudaHostRegister(part.data_ptr(), part.nbytes, 0)
        room = KEPT_BYTES // sum(part.nbytes for part in first) // fresh * fresh
        self._kept, self.batch = (
            [torch.empty(count, *part.shape[2:], dtype=part.dtype, device="cuda") for part in self._blocks]
            for count in (room, batch)
        )
        self._taken, self._fresh, self._copied = 0, fresh, torch.cuda.Event(blocking=True)
        self._copying: int | None = None

    def _work(self, recipe: Recipe, seed: list[int], share: Share) -> None:
        draw, rng, faults = recipe.drawer(share), np.random.default_rng([*seed, share.number + 1]), 0
        while faults < MOST_FAULTS:
            block, row = self._free.get(), 0
            while row < self._shared[0].shape[1] and faults < MOST_FAULTS:
                try:
                    for whole, part in zip(self._shared, draw(rng), strict=True):
                        whole[block, row] = part
                    row += 1
                except Exception:
                    logging.exception("an example could not be drawn")
                    faults += 1
            if faults < MOST_FAULTS:
                self._full.put(block)

    def __call__(self) -> list[Tensor]:
        """Always the same tensors, as a graph needs."""
        if self._copying is not None:
            self._copied.synchronize()
            self._free.put(self._copying)
        self._copying, room = self._full.get(timeout=PATIENCE), len(self._kept[0])
        start, self._taken = self._taken % room, self._taken + self._fresh
        for kept, blocks in zip(self._kept, self._blocks, strict=True):
            kept[start : start + self._fresh].copy_(blocks[self._copying], non_blocking=True)
        self._copied.record()
        earlier = torch.randint(min(self._taken, room), (len(self.batch[0]) - self._fresh,), device="cuda")
        rows = torch.cat([torch.arange(start, start + self._fresh, device="cuda"), earlier])
        for kept, part in zip(self._kept, self.batch, strict=True):
            torch.index_select(kept, 0, rows, out=part)
        return self.batch


def _shared_array(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    return np.ndarray(shape, dtype, mmap.mmap(-1, int(np.prod(shape)) * dtype.itemsize))


def graphed(step: Step, batch: list[Tensor]) -> Step:
    """A step of a small network is thousands of short kernels, which Python cannot launch fast enough."""
    torch.backends.cudnn.benchmark = True
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step(batch)
    with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
        step(batch)
    return lambda _: graph.replay()
