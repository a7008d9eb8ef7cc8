"""Paths as file URLs, which JSON can hold whatever bytes a name has."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def url_of(path: str | Path) -> str:
    return Path(path).absolute().as_uri()


def path_of(url: str) -> Path:
    path = os.fsdecode(unquote_to_bytes(urlsplit(url).path))
    return Path(path.lstrip("/") if os.name == "nt" else path)
