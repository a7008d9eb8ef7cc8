"""The errors that plotlift raises on purpose. Each says its cause in words meant for a user."""


class PlotliftError(Exception):
    exit_status = 1


class UsageError(PlotliftError):
    """The call itself is wrong: a missing path, a bad option, an output folder that cannot be used."""

    exit_status = 2


class InputError(PlotliftError):
    """A file, or one page of it, cannot be read. In a batch it costs one `failed` row."""

    def __init__(self, reason: str, page: int | None = None) -> None:
        super().__init__(reason)
        self.page = page


class LimitError(InputError):
    """An input is past one of the limits in `plotlift.limits`."""
