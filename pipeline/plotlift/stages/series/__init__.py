"""Finds what is drawn in each plot area, from a vector file's paths or from pixels."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.model.text import Text
from plotlift.stages.series.band_keys import with_band_words
from plotlift.stages.series.bars import read_bars
from plotlift.stages.series.boxes import read_boxes, shows_boxes
from plotlift.stages.series.boxes.beside import with_boxes
from plotlift.stages.series.boxes.glyphs import BoxMaps
from plotlift.stages.series.boxes.means import with_means
from plotlift.stages.series.boxes.snapping import snapped
from plotlift.stages.series.categories import join_categories, join_singles
from plotlift.stages.series.category_ticks import with_ticks_at_marks
from plotlift.stages.series.choice.closer import choose_closely
from plotlift.stages.series.crossbars import with_crossbars
from plotlift.stages.series.error_bars import with_error_bars
from plotlift.stages.series.hulls import without_hulls
from plotlift.stages.series.labels import apply_labels
from plotlift.stages.series.layers import in_place_of_bars, read_layers
from plotlift.stages.series.limits import with_limits
from plotlift.stages.series.number_groups import with_number_groups
from plotlift.stages.series.other_keys import censor_entries, size_entries, without_entries
from plotlift.stages.series.overlaps import with_overlaps
from plotlift.stages.series.printed import with_printed
from plotlift.stages.series.prompted.view import View
from plotlift.stages.series.scenes import scene_of, without_marker_words
from plotlift.stages.series.survival import are_all_arms, reaches_whole, with_survival
from plotlift.stages.series.twin import split_axes
from plotlift.stages.series.unframed import read_unframed, with_unframed
from plotlift.stages.series.unframed.forests import has_its_rows
from plotlift.stages.series.vector import read_vector
from plotlift.stages.series.vector.violins import BARE_VIOLINS
from plotlift.stages.text import Engine


def read_plots(
    picture: Picture,
    text: Text,
    panels: Sequence[Panel],
    keys: Keys,
    hints: Hints,
    engine: Engine | None = None,
    from_pixels: Container[Box] = (),
) -> tuple[Plot, ...]:
    """`from_pixels` are the plot areas whose paths are not to be read."""
    unframed = read_unframed(picture, text, panels, hints, engine)
    plots: list[Plot] = []
    for scene, twin in scenes_of(picture, text, panels, keys, hints):
        if other := unframed.get(scene.panel):
            if not (picture.paths and has_its_rows(read_vector(scene), other, text.height)):
                continue
            unframed = {panel: plot for panel, plot in unframed.items() if plot is not other}
        from_paths = scene.panel.box not in from_pixels
        plot = with_ticks_at_marks(_without_censor_entries(scene, _read_plot(scene, from_paths), text, from_paths))
        plot = plot if twin or scene.hints else join_categories(with_crossbars(with_limits(without_hulls(plot))))
        plot = with_band_words(scene, join_singles(apply_labels(without_marker_words(scene, plot), plot)))
        plots += split_axes(scene, plot, [panel for panel in panels if panel.second and panel.box == scene.panel.box])
    return tuple(with_printed(with_unframed(with_survival(plots, picture, text), unframed), text))


def scenes_of(
    picture: Picture, text: Text, panels: Sequence[Panel], keys: Keys, hints: Hints
) -> Iterator[tuple[Scene, Panel | None]]:
    """One for each plot area, with the panel of its second y axis."""
    for panel, following in zip(panels, [*panels[1:], None], strict=False):
        if not panel.second:
            yield (
                scene_of(panel, picture, text, panels, keys, hints),
                following if following and following.second else None,
            )


def _without_censor_entries(scene: Scene, plot: Plot, text: Text, from_paths: bool) -> Plot:
    """A survival plot whose legend has entries for its censor marks is read again without those."""
    if scene.hints or not reaches_whole(scene.panel) or not (entries := censor_entries(scene.entries)):
        return plot
    again = _read_plot(without_entries(scene, entries), from_paths)
    (read,) = with_survival([again], scene.picture, text)
    return again if are_all_arms(read, plot, text.height) else plot


def _read_plot(scene: Scene, from_paths: bool) -> Plot:
    if from_paths and scene.picture.paths and ((plot := read_vector(scene)).series or BARE_VIOLINS in plot.doubts):
        if (grouped := with_number_groups(plot)) is not plot:  # among categories, a short line is a mean
            plot = read_vector(scene := replace(scene, panel=grouped.panel))
        return _with_overlooked_boxes(scene, plot)
    if (stack := read_layers(scene)) and len(stack.series) > 1:
        return stack if all(series.name for series in stack.series) else with_overlaps(View.of(scene), stack)
    plot = read_from_pixels(scene)
    return in_place_of_bars(plot, stack.series[0], scene.text_height) if stack else plot


def _with_overlooked_boxes(scene: Scene, plot: Plot) -> Plot:
    """Boxes that are flat, or have a dot for a median, look like bars and markers among the paths."""
    maps_of = cache(partial(BoxMaps, scene))
    may_be_boxes = (s.kind != "points" or s.spread and not s.style.marker.endswith("circle") for s in plot.series)
    are_dots = not (plot.annotations or any(may_be_boxes))
    if scene.hints or are_dots or any(s.kind == "boxes" for s in plot.series) or not shows_boxes(scene.panel, maps_of):
        return plot
    view = View.of(scene)
    boxes = [snapped(series, scene.picture.paths) for series in read_boxes(view, maps_of)]
    return with_boxes(view, boxes, maps_of(boxes[0].sideways)) if boxes else plot


def read_from_pixels(scene: Scene) -> Plot:
    if sizes := [entry for legend in scene.legends for entry in size_entries(legend)]:
        scene = without_entries(scene, sizes)
    view, maps_of = View.of(scene), cache(partial(BoxMaps, scene))
    if boxes := read_boxes(view, maps_of):
        return with_number_groups(with_boxes(view, boxes, maps_of(boxes[0].sideways)))
    bars = read_bars(scene) or Plot(scene.panel)
    view, plot = choose_closely(view, bars)
    if scene.hints and bars.series:  # the bar reader has followed the hints that mean bars
        others = tuple(series for series in plot.series if series.kind != "bars")
        return with_error_bars(view, replace(bars, series=bars.series + others))
    return with_means(with_number_groups(with_error_bars(view, with_overlaps(view, plot))), view, maps_of)
