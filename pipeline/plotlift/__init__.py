"""Turn pictures of charts back into the numbers they were drawn from."""

from typing import TYPE_CHECKING, Any

from plotlift.errors import PlotliftError

if TYPE_CHECKING:
    from plotlift.api import Figure, digitize

__version__ = "0.3.0"
__all__ = ["Figure", "PlotliftError", "digitize"]


def __getattr__(name: str) -> Any:
    """The slow imports wait until they are needed, so that `plotlift --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from plotlift import api

    return getattr(api, name)
