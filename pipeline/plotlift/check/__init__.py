"""A reading held against values known from elsewhere."""

from plotlift.check.compare import differences
from plotlift.check.expected import read_expected

__all__ = ["differences", "read_expected"]
