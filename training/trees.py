"""Boosted trees, written as ONNX."""

from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn.base import BaseEstimator, is_classifier


def save_trees(model: BaseEstimator, path: Path, **metadata: str) -> None:
    row, options = np.zeros((1, model.n_features_in_), np.float32), {"zipmap": False} if is_classifier(model) else None
    graph = to_onnx(model, row, path.stem, options=options, target_opset={"": 17, "ai.onnx.ml": 3})
    for key, value in metadata.items():
        graph.metadata_props.add(key=key, value=value)
    path.write_bytes(graph.SerializeToString())
