"""WebPlotDigitizer's project file, versions 3 to 5: the fields that plotlift reads and writes."""

from typing import Any

import msgspec
from msgspec import Struct

from plotlift.errors import InputError
from plotlift.model.edits import Coordinate

DATE_FORMAT = "%Y/%m/%d %H:%M:%S"  # its yyyy/mm/dd hh:ii:ss
OWN_KEY = "plotlift"  # in `metadata`: what its own fields cannot say, such as whether a dataset is a line


class _Object(Struct, rename="camel", kw_only=True):
    pass


class CalibrationPoint(_Object, kw_only=True):
    px: Coordinate
    py: Coordinate
    dx: str | float | None = None
    dy: str | float | None = None
    dz: Any = None


class Axes(_Object, kw_only=True):
    name: str = ""
    type: str
    is_log_x: bool = False
    is_log_y: bool = False
    no_rotation: bool = False
    is_log: bool = False  # this and the next: bar axes
    is_rotated: bool = False
    calibration_points: list[CalibrationPoint] = []
    metadata: dict[str, Any] = {}
    file: int | msgspec.UnsetType = msgspec.UNSET
    page: int | msgspec.UnsetType = msgspec.UNSET


class DataPoint(_Object, kw_only=True, omit_defaults=True):
    x: Coordinate
    y: Coordinate
    value: Any = None
    metadata: dict[str, Any] | list[Any] | None = None
    tuple: int | None = None
    group: int | None = None


class Dataset(_Object, kw_only=True):
    name: str = ""
    axes_name: str = ""
    colour: list[int] = msgspec.field(name="colorRGB", default_factory=lambda: [200, 0, 0, 255])
    metadata_keys: list[str] = []
    group_names: list[str] | msgspec.UnsetType = msgspec.UNSET
    data: list[DataPoint] = []
    metadata: dict[str, Any] = {}
    file: int | msgspec.UnsetType = msgspec.UNSET
    page: int | msgspec.UnsetType = msgspec.UNSET


class Project(_Object, kw_only=True):
    version: list[int]
    axes_coll: list[Axes]
    dataset_coll: list[Dataset] = []
    measurement_coll: list[Any] = []


class _Version3(_Object, kw_only=True):
    axes_type: str | None = None
    axes_parameters: dict[str, Any] | None = None
    calibration: list[Any] | None = None
    data_series: list[Dataset] = []


def text_of(data: bytes) -> str:
    """Until 2022 its archives held text as one byte a character."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def decode_project(data: bytes) -> Project:
    try:
        document = msgspec.json.decode(text_of(data), type=dict)
        if "wpd" in document:
            return _from_version_3(msgspec.convert(document["wpd"], _Version3))
        return msgspec.convert(document, Project, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the WebPlotDigitizer project is damaged or cut off ({error})") from error


def _from_version_3(old: _Version3) -> Project:
    fields = {"name": "axes", "type": old.axes_type, "calibrationPoints": old.calibration or []}
    axes = [msgspec.convert({**(old.axes_parameters or {}), **fields}, Axes)] if old.axes_type else []
    datasets = [msgspec.structs.replace(dataset, axes_name="axes") for dataset in old.data_series]
    return Project(version=[3], axes_coll=axes, dataset_coll=datasets)
