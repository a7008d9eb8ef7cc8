"""Tells whether the readers' weights are those that the trust model was fitted to."""

from hashlib import sha256
from pathlib import Path

from plotlift import networks

NETWORKS = Path(networks.__file__).parent


def fingerprint(folder: Path = NETWORKS) -> str:
    paths = sorted(path for path in folder.glob("*.onnx") if not path.name.startswith("trust-"))
    return sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
