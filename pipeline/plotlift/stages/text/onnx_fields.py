"""The few fields of an ONNX file that we change; protobuf carries all others through.

The onnx package would do, but it takes 0.7 s to load in every worker.
"""

from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool

INT8 = 3  # a tensor's `data_type`
FLOAT = 1

# Each field's number in onnx.proto, and its type; a list stands for a repeated field.
MESSAGES: dict[str, dict[str, tuple[int, Any]]] = {
    "Model": {"graph": (7, "Graph"), "opset_import": (8, ["Opset"])},
    "Opset": {"domain": (1, str), "version": (2, int)},
    "Graph": {
        "node": (1, ["Node"]),
        "initializer": (5, ["Tensor"]),
        "input": (11, ["Value"]),
        "value_info": (13, ["Value"]),
    },
    "Node": {"input": (1, [str]), "op_type": (4, str), "domain": (7, str)},
    "Tensor": {"dims": (1, [int]), "data_type": (2, int), "name": (8, str), "raw_data": (9, bytes)},
    "Value": {"type": (2, "Type")},
    "Type": {"tensor_type": (1, "TensorType")},
    "TensorType": {"shape": (2, "Shape")},
    "Shape": {"dim": (1, ["Dimension"])},
    "Dimension": {"dim_value": (1, int)},
}
SCALARS = {str: Field.TYPE_STRING, bytes: Field.TYPE_BYTES, int: Field.TYPE_INT64}


def parse_model(data: bytes) -> Any:
    schema = FileDescriptorProto(name="onnx_fields.proto")
    for message, fields in MESSAGES.items():
        schema.message_type.add(name=message, field=[_field(name, *field) for name, field in fields.items()])
    pool = DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model")).FromString(data)


def _field(name: str, number: int, kind: Any) -> Field:
    label, kind = (Field.LABEL_REPEATED, kind[0]) if isinstance(kind, list) else (Field.LABEL_OPTIONAL, kind)
    if kind in SCALARS:
        return Field(name=name, number=number, label=label, type=SCALARS[kind])
    return Field(name=name, number=number, label=label, type=Field.TYPE_MESSAGE, type_name=f".{kind}")
