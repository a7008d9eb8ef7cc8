"""Folds of figures, for scoring a model on papers that it has not seen."""

from zlib import crc32

FOLDS = 5


def is_generated(figure: str) -> bool:
    """Those end in a long number, and the corpus's in their place in a paper."""
    return len(figure.rpartition("-")[2]) > 3


def fold_of(figure: str) -> int:
    """The figures of one paper share a fold."""
    return crc32((figure if is_generated(figure) else figure.rpartition("-")[0]).encode()) % FOLDS
