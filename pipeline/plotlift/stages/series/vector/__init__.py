"""Series from the paths of a vector file."""

from plotlift.stages.series.vector.reader import read_vector
from plotlift.stages.series.vector.unframed import read_unframed, with_unframed

__all__ = ["read_unframed", "read_vector", "with_unframed"]
