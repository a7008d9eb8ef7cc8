"""Turn pictures of charts back into the numbers they were drawn from."""

from typing import TYPE_CHECKING, Any

from plotlift.errors import PlotliftError

if TYPE_CHECKING:
    from plotlift.api.functions import Figure, Figures, digitize, load

__version__ = "0.4.0"
__all__ = ["Figure", "Figures", "PlotliftError", "digitize", "load"]


def __getattr__(name: str) -> Any:
    """The slow imports wait until they are needed, so that `plotlift --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from plotlift.api import functions

    return getattr(functions, name)


def __dir__() -> list[str]:
    """For completion in a notebook."""
    return sorted({*globals(), *__all__})
