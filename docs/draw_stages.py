"""Renews the pictures of README.md and how-it-works.md, from a run with `--debug`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

DOCS = Path(__file__).parent
SOURCE = DOCS.parent / "figures" / "2-context-lengths.png"

with TemporaryDirectory() as out:
    subprocess.run([sys.executable, "-m", "plotlift", "digitize", SOURCE, "--out", out, "--debug"], check=True)
    for path in Path(out, SOURCE.stem).glob("*.png"):
        if path.name != "picture.png":
            Image.open(path).save(DOCS / "images" / path.name.replace("debug", "stage"), optimize=True)
