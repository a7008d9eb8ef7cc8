"""Running a neural network, by ONNX Runtime."""

import os

import numpy as np
from numpy.typing import NDArray

THREADS = "OMP_NUM_THREADS"  # the setting that bounds NumPy's threads bounds these too
FATAL_ONLY = 4  # a level of logging; errors are raised anyway
OUT_OF_MEMORY = "bad_alloc", "bad allocation"  # as the C++ libraries word it


class Network:
    """A network with one input."""

    def __init__(self, model: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reports to its maker unless this is set before it loads
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        threads = os.environ.get(THREADS, "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = FATAL_ONLY
        # Inputs come in every size, and the runtime would keep memory for each.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def run(self, batch: NDArray[np.generic]) -> list[NDArray[np.float32]]:
        """The outputs, in the model's order."""
        try:
            return list(self._session.run(None, {self._input: batch}))
        except Exception as error:  # the runtime's errors share no class, and none is for memory
            if any(sign in str(error) for sign in OUT_OF_MEMORY):
                raise MemoryError from error
            raise

    def metadata(self, key: str) -> str:
        return str(self._session.get_modelmeta().custom_metadata_map[key])
