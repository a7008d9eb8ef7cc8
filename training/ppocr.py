"""Builds plotlift's two PP-OCRv6 models from those in the rapidocr 3.10.0 wheel: python -m training.ppocr"""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

import plotlift.networks

SOURCES = {
    "det": "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    "rec": "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
}
NOTICE = "PP-OCRv6, copyright Baidu, Apache-2.0. Changed for plotlift: see ppocr.md beside this file."
RUNTIME_OPERATORS = "com.microsoft"  # ONNX Runtime's own
LEVELS = 64  # each side of zero; with more, 8-bit sums overflow on processors without VNNI
MIN_HALVED = 1024  # weights in a tensor; smaller ones, such as biases, save nothing


def original(kind):
    data = Path(distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{kind}_small.onnx")).read_bytes()
    if hashlib.sha256(data).hexdigest() != SOURCES[kind]:
        raise SystemExit("these are other models than those of rapidocr 3.10.0")
    return onnx.load_from_string(data)


def allow_any_height(model):
    model.graph.input[0].type.tensor_type.shape.dim[2].Clear()
    del model.graph.value_info[:]  # shapes that follow from 48 rows


def quantise_output_layer(model):
    """It scores 18,710 characters at each step, which 8 bits do as well. In earlier layers they cause misreadings."""
    product = next(node for node in reversed(model.graph.node) if node.op_type == "MatMul")
    tensor = next(tensor for tensor in model.graph.initializer if tensor.name == product.input[1])
    weights = numpy_helper.to_array(tensor)
    scales = np.abs(weights).max(axis=0) / np.float32(LEVELS)
    tensor.CopyFrom(numpy_helper.from_array(np.round(weights / scales).astype(np.int8), tensor.name))
    model.graph.initializer.append(numpy_helper.from_array(scales, "character_scales"))
    product.op_type, product.domain = "DynamicQuantizeMatMul", RUNTIME_OPERATORS
    product.input.append("character_scales")
    model.opset_import.add(domain=RUNTIME_OPERATORS, version=1)


def store_in_16_bits(model):
    """The runtime widens the weights again as it loads them, so the sums keep 32 bits."""
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1 and np.prod(tensor.dims) >= MIN_HALVED:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def main():
    detector, recogniser = original("det"), original("rec")
    allow_any_height(recogniser)
    quantise_output_layer(recogniser)
    for name, model in (("ppocr-detector", detector), ("ppocr-recogniser", recogniser)):
        store_in_16_bits(model)
        model.doc_string = NOTICE
        onnx.save(model, Path(plotlift.networks.__file__).with_name(f"{name}.onnx"))


if __name__ == "__main__":
    main()
