"""Fits the recogniser's model to short crops."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

RUNTIME_OPERATORS = "com.microsoft"  # ONNX Runtime's own
LEVELS = 64  # each side of zero; with more, 8-bit sums overflow on processors without VNNI


def quickened(original: bytes) -> bytes:
    """The model taking any number of rows, with a cheaper output layer."""
    model = onnx.load_from_string(original)
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "rows"
    del model.graph.value_info[:]  # shapes that follow from 48 rows
    model.opset_import.append(helper.make_opsetid(RUNTIME_OPERATORS, 1))
    _quantise_last_product(model.graph)
    return bytes(model.SerializeToString())


def _quantise_last_product(graph: onnx.GraphProto) -> None:
    """It scores 18,710 characters at each step, which 8 bits do as well. In earlier layers they cause misreadings."""
    product = next(node for node in reversed(graph.node) if node.op_type == "MatMul")
    tensor = next(tensor for tensor in graph.initializer if tensor.name == product.input[1])
    weights = numpy_helper.to_array(tensor)
    scales = np.abs(weights).max(axis=0) / np.float32(LEVELS)
    tensor.CopyFrom(numpy_helper.from_array(np.round(weights / scales).astype(np.int8), tensor.name))
    graph.initializer.append(numpy_helper.from_array(scales, "character_scales"))
    product.op_type, product.domain = "DynamicQuantizeMatMul", RUNTIME_OPERATORS
    product.input.append("character_scales")
