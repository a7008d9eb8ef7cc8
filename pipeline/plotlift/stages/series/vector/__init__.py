"""Series from the paths of a vector file."""

from plotlift.stages.series.vector.reader import read_vector

__all__ = ["read_vector"]
