"""Paths as file URLs, which JSON can hold whatever bytes a name has."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def url_of(path: str | Path) -> str:
    return Path(path).absolute().as_uri()


def path_of(url: str) -> Path:
    return Path(path_text(url, on_windows=os.name == "nt"))


def path_text(url: str, on_windows: bool) -> str:
    server, path = (os.fsdecode(unquote_to_bytes(part)) for part in urlsplit(url)[1:3])
    if server:
        return f"//{server}{path}"
    return path[1:] if on_windows and path[2:3] == ":" else path
