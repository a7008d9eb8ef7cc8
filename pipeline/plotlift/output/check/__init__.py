"""A reading held against values known from elsewhere."""

from plotlift.output.check.compare import compare
from plotlift.output.check.expected import read_expected

__all__ = ["compare", "read_expected"]
