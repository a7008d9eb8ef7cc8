"""Running a neural network, by ONNX Runtime."""

import os
from functools import cache
from threading import Lock
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

THREADS = "OMP_NUM_THREADS"  # the setting that bounds NumPy's threads bounds these too
FATAL_ONLY = 4  # a level of logging; errors are raised anyway
ARENA = 256 << 20  # bytes, which any tile fits in; only those that are used take up memory
OUT_OF_MEMORY = "Failed to allocate", "bad_alloc", "bad allocation"  # as the runtime and the C++ libraries word it
SETTINGS = {
    "session.use_env_allocators": "1",
    "session.use_device_allocator_for_initializers": "1",  # weights stay out of the arena, where they would split it
    "session.intra_op.allow_spinning": "0",
}

_starting = Lock()  # the arena can be registered only once


@cache
def _runtime() -> ModuleType:
    """With one arena for all networks: left to malloc, their large aligned blocks take twice the memory."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reports to its maker unless this is set before it loads
    import onnxruntime as runtime

    runtime.disable_telemetry_events()
    memory = runtime.OrtMemoryInfo("Cpu", runtime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, runtime.OrtMemType.DEFAULT)
    runtime.create_and_register_allocator(memory, runtime.OrtArenaCfg({"initial_chunk_size_bytes": ARENA}))
    return runtime


class Network:
    def __init__(self, model: bytes) -> None:
        with _starting:
            options = _runtime().SessionOptions()
        threads = os.environ.get(THREADS, "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.log_severity_level = FATAL_ONLY
        options.enable_mem_pattern = False  # a plan for each size of input, and they come in every size
        for key, value in SETTINGS.items():
            options.add_session_config_entry(key, value)
        self._session = _runtime().InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def run(self, *inputs: NDArray[np.generic]) -> list[NDArray[np.float32]]:
        """Inputs and outputs are in the model's order."""
        try:
            return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))
        except Exception as error:  # the runtime's errors share no class, and none is for memory
            if any(sign in str(error) for sign in OUT_OF_MEMORY):
                raise MemoryError from error
            raise

    def metadata(self, key: str) -> str:
        return str(self._session.get_modelmeta().custom_metadata_map[key])
