"""Hints and edits: their files, and what they do to a picture before it is read and to the reading after."""

from plotlift.hints.apply import apply_edits
from plotlift.hints.form import HintsFile, schema
from plotlift.hints.gather import EDITS_FILE, hints_beside, hints_for
from plotlift.hints.parse import HintsError, check_hints, parse_hints, read_hints, read_shared_hints
from plotlift.hints.prepare import blank_ignored, straighten_hints

__all__ = [
    "EDITS_FILE",
    "HintsError",
    "HintsFile",
    "apply_edits",
    "blank_ignored",
    "check_hints",
    "hints_beside",
    "hints_for",
    "parse_hints",
    "read_hints",
    "read_shared_hints",
    "schema",
    "straighten_hints",
]
