import os
import subprocess
import sys

import pytest

START = """
import os, resource, sys
import numpy as np
from plotlift.stages.text.networks import detector
"""


def printed_by(code):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    command = [sys.executable, "-c", START + code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.split()


def test_telemetry_is_turned_off_before_the_runtime_loads():
    code = """
import plotlift.stages.run
assert "onnxruntime" not in sys.modules
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
detector()
"""
    assert printed_by(code) == ["1"]


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
def test_a_network_that_runs_out_of_memory_says_so():
    code = """
network, page = detector(), np.zeros((1, 3, 3200, 3200), np.float32)
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
try:
    network.run(page)
except MemoryError:
    print("MemoryError")
"""
    assert printed_by(code) == ["MemoryError"]
