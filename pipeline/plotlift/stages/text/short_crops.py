"""Fits the recogniser's model to short crops."""

from typing import Any

import numpy as np

from plotlift.stages.text.onnx_fields import FLOAT, INT8, parse_model

RUNTIME_OPERATORS = "com.microsoft"  # ONNX Runtime's own
LEVELS = 64  # each side of zero; with more, 8-bit sums overflow on processors without VNNI


def quickened(original: bytes) -> bytes:
    """The model taking any number of rows, with a cheaper output layer."""
    model = parse_model(original)
    model.graph.input[0].type.tensor_type.shape.dim[2].Clear()
    del model.graph.value_info[:]  # shapes that follow from 48 rows
    model.opset_import.add(domain=RUNTIME_OPERATORS, version=1)
    _quantise_last_product(model.graph)
    return bytes(model.SerializeToString())


def _quantise_last_product(graph: Any) -> None:
    """It scores 18,710 characters at each step, which 8 bits do as well. In earlier layers they cause misreadings."""
    product = next(node for node in reversed(graph.node) if node.op_type == "MatMul")
    tensor = next(tensor for tensor in graph.initializer if tensor.name == product.input[1])
    weights = np.frombuffer(tensor.raw_data, "<f4").reshape(tensor.dims)
    scales = np.abs(weights).max(axis=0) / np.float32(LEVELS)
    tensor.data_type, tensor.raw_data = INT8, np.round(weights / scales).astype(np.int8).tobytes()
    graph.initializer.add(name="character_scales", dims=scales.shape, data_type=FLOAT, raw_data=scales.tobytes())
    product.op_type, product.domain = "DynamicQuantizeMatMul", RUNTIME_OPERATORS
    product.input.append("character_scales")
