"""A reading held against values known from elsewhere."""

from plotlift.output.check.compare import differences
from plotlift.output.check.expected import read_expected

__all__ = ["differences", "read_expected"]
