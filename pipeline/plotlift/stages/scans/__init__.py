"""Scans and photos: pages that hold several figures, and charts that lie on their side."""

from collections.abc import Iterable, Iterator

from plotlift.errors import InputError
from plotlift.model.picture import Picture
from plotlift.stages.text import Engine

MIN_PAGE_PIXELS = 1000  # along the longer side; below 90 dpi no caption can be read
PAGE_SHAPES = 1.2, 1.7  # the longer side over the shorter, from Letter to Legal


def split_scans(items: Iterable[Picture | InputError], engine: Engine) -> Iterator[Picture | InputError]:
    """Each scanned page gives way to its figures; all else passes through."""
    for item in items:
        if isinstance(item, Picture) and _may_be_page(item):
            from plotlift.stages.scans.pages import figures_on  # it loads PDFium, which a plain picture does without

            yield from figures_on(item, engine)
        else:
            yield item


def _may_be_page(picture: Picture) -> bool:
    shorter, longer = sorted(picture.pixels.shape[:2])
    is_shaped = PAGE_SHAPES[0] < longer / shorter < PAGE_SHAPES[1]
    is_paper = picture.page is not None or is_shaped and picture.pixels.shape[0] == longer
    return is_paper and longer >= MIN_PAGE_PIXELS and not (picture.words or picture.reading or picture.caption)
