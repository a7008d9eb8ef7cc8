"""The looks of plotting programs, and the styles that authors give their series."""

from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import hsv_to_rgb, to_hex, to_rgb

from training.generator.dice import Dice
from training.generator.spec import BLACK, WHITE, Look, Style


def _colours(text: str) -> tuple[str, ...]:
    return tuple(f"#{colour}" for colour in text.split())


def _named(name: str) -> tuple[str, ...]:
    return tuple(to_hex(colour) for colour in colormaps[name].colors)


TAB10 = _named("tab10")
DEEP = _colours("4c72b0 dd8452 55a868 c44e52 8172b3 937860 da8bc3 8c8c8c ccb974 64b5cd")
HUES = _colours("f8766d 00bfc4 7cae00 c77cff 619cff cd9600 00ba38 ff61cc")
MATLAB = _colours("0072bd d95319 edb120 7e2f8e 77ac30 4dbeee a2142f")
OFFICE = _colours("4472c4 ed7d31 a5a5a5 ffc000 5b9bd5 70ad47 264478 9e480e")
OFFICE_2007 = _colours("4f81bd c0504d 9bbb59 8064a2 4bacc6 f79646 2c4d75 772c2a")
OFFICE_2003 = _colours("9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff")
PRIMARIES = _colours("000000 ff0000 0000ff 00b000 ff00ff 00c8c8 ff8000 800080 808000 000080")
STATA = _colours("1a476f 90353b 55752f e37e00 6e8e84 c10534 938dd2 cac27e")
SPSS = _colours("3e58ac 2eb848 d3ce97 7c287d fbf873 ef3338 48c2c5 cccccc")
OKABE_ITO = _colours("e69f00 56b4e9 009e73 0072b2 d55e00 cc79a7 000000 f0e442")
PALETTES = (TAB10, DEEP, HUES, PRIMARIES, OKABE_ITO, *map(_named, ("Set1", "Set2", "Dark2", "Paired", "tab20")))
RAMPS = ("viridis", "viridis", "plasma", "Blues", "Reds", "Greens", "Purples", "coolwarm", "jet", "magma", "YlOrRd")
FONTS = {
    "Liberation Sans": 8, "DejaVu Sans": 3, "Liberation Serif": 5, "Carlito": 2, "CMU Serif": 2, "Nimbus Sans": 3,
    "Open Sans": 1, "Lato": 0.5, "Roboto": 0.5, "DejaVu Serif": 0.7, "Liberation Sans Narrow": 0.5, "P052": 0.5,
}  # fmt: skip
DASHES = ((3.7, 1.6), (1, 1.65), (6.4, 1.6, 1, 1.6), (4, 4), (8, 3), (1, 3), (2, 2), (5, 2, 1, 2, 1, 2), (12, 5))
MARKERS = {"o": 9, "s": 6, "^": 5, "D": 3, "v": 3, "x": 1.5, "+": 1, "*": 1.2, "d": 0.6, "<": 0.6, ">": 0.6, "p": 0.4,
           "h": 0.3, "P": 0.4, "X": 0.4, "⊞": 0.7, "⊠": 0.7, "⊕": 0.7, "⊗": 0.5, "⊙": 0.5, "✳": 1.2,
           "✦": 0.5, "✶": 0.6, "1": 0.5, "2": 0.3, "|": 0.4}  # fmt: skip
STROKED = "⊞⊠⊕⊗⊙✳12|"  # symbols with no fill
HATCHES = ("", "///", "\\\\\\", "xxx", "...", "---", "|||", "++", "//", "oo", "/////", "xx")

_PALE, _WHITE_GRID = Style("#d9d9d9", 0.75), Style(WHITE, 1.0)
LOOKS = {
    look.name: look
    for look in (
        Look("matplotlib", "DejaVu Sans", palette=TAB10, legend_frame="#cccccc"),
        Look("seaborn", "DejaVu Sans", ink="#262626", ground="#eaeaf2", frame="", tick_length=0, grid="xy",
             grid_style=_WHITE_GRID, palette=DEEP, legend_frame="#cccccc"),
        Look("whitegrid", ink="#262626", frame_colour="#cccccc", tick_length=0, grid="xy",
             grid_style=Style("#cccccc"), palette=DEEP, legend_frame="#cccccc"),
        Look("ggplot", ink="#333333", ground="#ebebeb", frame="", tick_length=2.7, minor=True, grid="xy", label_size=12,
             grid_style=_WHITE_GRID, palette=HUES, marker_size=4.5, legend_side="right", sample_length=1.4,
             title_anchor=0),
        Look("ggplot-bw", ink="#333333", frame_colour="#333333", tick_length=2.7, minor=True, grid="xy", label_size=12,
             grid_style=Style("#ebebeb"), palette=HUES, marker_size=4.5, legend_side="right", sample_length=1.4),
        Look("matlab", "Nimbus Sans", ink="#262626", frame_width=0.5, tick_length=-3.5, mirrored=True, palette=MATLAB,
             grid_style=Style("#dfdfdf", 0.5), line_width=1.1, legend_frame=BLACK, sample_length=3, round_ends=True,
             outlined=True),
        Look("excel", "Carlito", ink="#595959", frame="b", frame_colour="#bfbfbf", tick_length=0, grid="y",
             grid_style=_PALE, palette=OFFICE, line_width=2.2, marker_size=5, legend_side="bottom", round_ends=True),
        Look("excel-2007", "Carlito", frame="lb", frame_colour="#868686", grid="y", grid_style=Style("#868686", 0.7),
             palette=OFFICE_2007, line_width=2.2, marker_size=7, legend_side="right", round_ends=True),
        Look("excel-2003", ground="#c0c0c0", grid="y", grid_style=Style(BLACK, 0.6), palette=OFFICE_2003, line_width=1,
             legend_frame=BLACK, legend_side="right", round_ends=True, outlined=True),
        Look("prism", bold=True, label_size=12, frame="lb", frame_width=1.4, tick_length=5, palette=PRIMARIES,
             line_width=1.3, marker_size=6.5, legend_side="right", round_ends=True, outlined=True),
        Look("origin", label_size=12.5, frame_width=1.2, tick_length=-4.5, minor=True, palette=PRIMARIES,
             line_width=1.1, legend_frame=BLACK, sample_length=2.8, round_ends=True, outlined=True),
        Look("stata", paper="#eaf2f3", frame="lb", frame_width=0.6, grid="y", grid_style=Style("#eaf2f3", 1.0),
             palette=STATA, line_width=1.1, marker_size=5, legend_frame=BLACK, legend_side="bottom", sample_length=3.5),
        Look("spss", ground="#f0f0f0", label_size=12, palette=SPSS, line_width=1, legend_side="right", outlined=True),
        Look("journal", "Liberation Serif", frame="lb", palette=PRIMARIES, line_width=1, round_ends=True,
             outlined=True),
        Look("r", frame_width=0.75, tick_length=5.5, label_size=10, line_width=0.9, legend_frame=BLACK, outlined=True,
             palette=_colours("000000 df536b 61d04f 2297e6 28e2e5 cd0bbc f5c710 9e9e9e")),
        Look("barplot", frame="l", frame_width=0.75, tick_length=5.5, label_size=10, legend_frame=BLACK, outlined=True,
             palette=_colours("4d4d4d e6e6e6 aeaeae 888888 cccccc 666666"), round_ends=True),
        Look("gnuplot", frame_width=0.6, tick_length=-4.5, mirrored=True, label_size=10, line_width=0.9,
             grid_style=Style("#a0a0a0", 0.4, (2, 4)), sample_length=3.5, round_ends=True, samples_last=True,
             palette=_colours("9400d3 009e73 56b4e9 e69f00 f0e442 0072b2 e51e10 000000")),
        Look("pgfplots", "CMU Serif", frame_width=0.4, tick_length=-4.2, mirrored=True, label_size=10, line_width=0.7,
             grid_style=Style("#bfbfbf", 0.4), marker_size=4.5, legend_frame=BLACK, outlined=True,
             palette=_colours("0000ff ff0000 734d26 000000 008080 ff8000 800080 00a000")),
        Look("vega", frame="lb", frame_colour="#888888", frame_width=1, tick_length=5, grid="xy", line_width=2,
             grid_style=Style("#dddddd"), legend_side="right", sample_length=1.2,
             palette=_colours("4c78a8 f58518 e45756 72b7b2 54a24b eeca3b b279a2 ff9da6 9d755d bab0ac")),
        Look("calc", frame="lb", frame_colour="#b3b3b3", grid="y", grid_style=Style("#b3b3b3", 0.5), line_width=2.2,
             marker_size=7, legend_side="right", round_ends=True,
             palette=_colours("004586 ff420e ffd320 579d1c 7e0021 83caff 314004 aecf00 4b1f6f ff950e")),
        Look("datasheet", grid="xy", grid_style=Style(BLACK, 0.8), minor=True, grey=True, line_width=1.7,
             round_ends=True, legend_frame=BLACK, palette=PRIMARIES),
        Look("slide", "DejaVu Sans", line_width=4, sample_length=4, legend_frame="#cccccc", palette=PRIMARIES),
        Look("tensorboard", "Roboto", ink="#616161", frame="lb", frame_colour="#999999", tick_length=0, grid="xy",
             grid_style=_PALE, title_anchor=0, legend_side="top",
             palette=_colours("ff7043 0077bb cc3311 33bbee ee3377 009988 bbbbbb")),
        Look("grafana", "Roboto", ink="#ccccdc", paper="#181b1f", ground="#181b1f", frame="", tick_length=0, grid="xy",
             grid_style=Style("#2c3035"), title_anchor=0, legend_side="bottom", line_width=1, sample_length=1.2,
             palette=_colours("73bf69 f2cc0c 8ab8ff ff780a f2495c 5794f2 b877d9")),
    )
}  # fmt: skip
FACETS = {
    name: replace(LOOKS[base], name=name, multipliers=False, **changes)
    for name, base, changes in (
        ("ggplot-facets", "ggplot", {"strip": Style(width=0, fill="#d9d9d9")}),
        ("ggplot-bw-facets", "ggplot-bw", {"strip": Style("#333333", 0.8, fill="#d9d9d9")}),
        ("ggplot-light-facets", "ggplot-bw", {"strip": Style(width=0, fill="#b3b3b3"), "frame_colour": "#b3b3b3"}),
        ("ggplot-classic-facets", "ggplot-bw", {"strip": Style(fill=WHITE), "frame": "lb", "grid": ""}),
        ("ggplot-minimal-facets", "ggplot-bw", {"strip": Style(width=0), "frame": "", "tick_length": 0}),
        ("lattice", "r", {"strip": Style(BLACK, 0.75, fill="#ffe5cc"), "facet_gap": 0, "legend_side": "top"}),
        ("seaborn-facets", "seaborn", {"strip": Style(width=0), "facet_gap": 12}),
    )
}
LOOKS |= FACETS


def varied(dice: Dice, look: Look) -> Look:
    """As an author might have changed it."""
    grid = dice.pick([_PALE, Style("#b0b0b0", 0.8), Style("#b0b0b0", 0.6, (3.7, 1.6)), Style(BLACK, 0.5, (1, 3)),
                      Style(BLACK, 0.5), Style("#808080", 0.6, (1, 1.65))])  # fmt: skip
    changes = [
        (0.3, {"font": dice.pick(FONTS)}),
        (0.1, {"bold": not look.bold}),
        (0.5, {"label_size": dice.uniform(10, 14), "legend_size": dice.uniform(7.5, 11.5)}),
        (0.7, {"line_width": max(look.line_width * dice.size(0.55, 1.9), 0.6)}),
        (0.06, {"line_width": dice.uniform(3, 5.5)}),
        (0.7, {"marker_size": look.marker_size * dice.size(0.5, 1.8)}),
        (0.04, {"marker_size": dice.uniform(10, 15)}),
        (0.3, {"sample_length": dice.uniform(1.2, 3.5)}),
        (0.2, {"legend_frame": dice.pick([None, None, look.ink])}),
        (
            0.3 if look.samples_last else 0.02 * (look.name in ("matplotlib", "origin")),
            {"samples_last": not look.samples_last},
        ),
        (0.3 * (look.name == "ggplot-bw"), {"frame": "lb", "grid": "", "ink": BLACK, "frame_colour": BLACK}),
        (0.55, {"spread_in_samples": not look.round_ends}),
        (0.1, {"sample_markers": dice.pick([(0.15, 0.85), (0, 1), (0.1, 0.5, 0.9)])}),
        (0.15, {"band_rim": (dice.uniform(0.25, 0.55) * look.line_width, dice.pick([(), (), *DASHES[:2]]))}),
        (0.15, {"outlined": not look.outlined}),
    ]
    if look.paper == look.ground == WHITE:
        changes += [
            (0.28, {"grid": dice.pick(["xy", "xy", "y"]), "grid_style": grid}),
            (0.1, {"grid": ""}),
            (0.18, {"frame": dice.pick(["lb", "lb", "lbrt"]), "mirrored": False}),
            (0.04, {"frame": "lb", "mirrored": False, "crossing": dice.pick([0.5, dice.uniform(0.15, 0.5)])}),
            (0.1, {"tick_length": -look.tick_length, "minor": dice.chance(0.5)}),
            (0.3, {"palette": dice.pick(PALETTES)}),
            (0.4 if look.outlined else 0.08, {"grey": True}),
            (0.04, {"grid": "xy", "grid_style": Style(BLACK, dice.uniform(0.6, 1.3)), "minor": True, "grey": True}),
        ]
    if look.strip:
        strip = replace(look.strip, fill=dice.pick([None, WHITE, "#f2f2f2", "#333333", dice.pick(DEEP), "#cce6ff"]))
        changes += [(1, {"crossing": 0}), (0.3, {"strip": strip}), (0.4, {"facet_gap": dice.size(2, 16)})]
    for share, change in changes:
        if dice.chance(share):
            look = replace(look, **change)
    return look


def blend(colour: str, other: str, share: float) -> str:
    return to_hex(np.multiply(to_rgb(colour), 1 - share) + np.multiply(to_rgb(other), share))


def brightness(colour: str) -> float:
    return float(np.dot(to_rgb(colour), (0.3, 0.59, 0.11)))


def shades(dice: Dice, count: int, palest: float = 0.25) -> list[str]:
    ramp = colormaps[dice.pick(RAMPS)]
    return [to_hex(ramp(at)) for at in np.linspace(dice.uniform(palest, 0.4), dice.uniform(0.8, 1), count)]


def colours(dice: Dice, look: Look, count: int) -> list[str]:
    """All different, and none lost against the plot area."""
    scheme = "greys" if look.grey else dice.pick({"palette": 7, "shuffled": 2, "ramp": 1.3 * (count > 2), "any": 1})
    if scheme == "greys":
        found = [to_hex([level] * 3) for level in np.linspace(0, dice.uniform(0.5, 0.75), count)]
    elif scheme == "ramp":
        found = shades(dice, count, palest=0.05)
    else:
        found = {"palette": list(look.palette), "shuffled": dice.some(look.palette, len(look.palette)), "any": []}[
            scheme
        ]
    while len(found) < count:
        found.append(to_hex(hsv_to_rgb([dice.random(), dice.uniform(0.4, 1), dice.uniform(0.45, 1)])))
    faint = [np.abs(np.subtract(to_rgb(colour), to_rgb(look.ground))).max() < 0.22 for colour in found]
    return [blend(colour, look.ink, 0.35) if lost else colour for colour, lost in zip(found, faint, strict=True)][
        :count
    ]


def pens(dice: Dice, look: Look, count: int, marked: bool, joined: bool) -> list[tuple[Style, Style]]:
    """For each series the style of its line and that of its markers. No two series are alike."""
    hues = colours(dice, look, count)
    scheme = dice.pick({"colour": 1 if look.grey else 8, "one": 3 if look.grey else 0.4, "pairs": 1.0 * (count > 3)})
    if look.plain or (scheme == "one" and count > min(7, len(look.markers))):
        scheme = "colour" if look.plain else "pairs"
    dashed = joined and not look.plain and dice.chance(0.25 if marked or scheme == "colour" else 1)
    shaped = scheme != "colour" or look.grey or dice.chance(0.6)
    dashes = [(), *(DASHES if dice.chance(0.5) else dice.some(DASHES, len(DASHES)))]
    if scheme == "colour" and dice.chance(0.5):
        dashes = [dice.pick(dashes[:3]) for _ in dashes]
    shapes = sorted(look.markers, key=lambda shape: dice.exponential() / MARKERS[shape] ** 2)
    filling = dice.pick({"solid": 6, "hollow": 1.3, "white": 1.2, "mixed": 3 if look.grey else 0.7, "edged": 1.2})
    filling = "solid" if look.plain else filling
    shapes = [shape for shape in shapes if filling != "mixed" or shape not in "x+*" + STROKED]
    rim = dice.pick({dice.size(0.4, 1.5): 3, min(look.line_width, look.marker_size / 3.5): 1})
    edge = dice.pick([look.ink, look.ink, look.ground])
    opacity, heavy = dice.pick({1.0: 9, dice.uniform(0.6, 0.9): 1}), dice.whole(0, 8 * count)
    found = []
    for i in range(count):
        hue, variant = {"colour": (hues[i], i), "one": (hues[0], i), "pairs": (hues[i // 2], i % 2)}[scheme]
        width = look.line_width * (1.8 if i == heavy else 1)
        line = Style(hue, width, dashes[variant % len(dashes)] if dashed else (), opacity=opacity)
        shape = shapes[(variant // 2 if filling == "mixed" else variant) % len(shapes) if shaped else 0]
        fill = {"hollow": None, "white": WHITE, "mixed": WHITE if variant % 2 else hue}.get(filling, hue)
        fill = None if shape in STROKED else fill
        outline = edge if filling == "edged" and shape not in "x+*" + STROKED else hue
        size = max(look.marker_size, 2.2 * width * joined) * (1.3 if shape in "*✦✶" else 1)
        found.append((line, Style(outline, rim * (0.7 if outline != hue else 1), (), fill, opacity, shape, size)))
    return found


def fills(dice: Dice, look: Look, count: int) -> list[Style]:
    """The styles of bars, boxes or layers."""
    hues, hatched = colours(dice, look, count), look.hatches and dice.chance(0.4 if look.grey else 0.1)
    if look.grey:
        levels = np.linspace(0, 1, count) if count > 1 else [dice.pick([0, 0.3, 0.5, 0.75, 1])]
        hues = [to_hex([level] * 3) for level in (dice.some(levels, count) if dice.chance(0.5) else levels)]
    hatches = dice.some(HATCHES, count) if hatched else [""] * count
    outline = "ink" if look.outlined or look.grey or hatched else dice.pick({"none": 7, "ground": 1, "own": 2})
    width, pale = dice.uniform(0.5, 1.3), min(dice.uniform(0.4, 1.5), 1)  # often hollow
    found = []
    for hue, hatch in zip(hues, hatches, strict=True):
        if outline == "own":
            found.append(Style(hue, 1.3 * width, fill=blend(hue, WHITE, pale)))
        else:
            fill = blend(hue, WHITE, 0.8) if hatch and brightness(hue) < 0.35 else hue
            edge = {"ink": BLACK, "ground": look.ground, "none": hue}[outline]
            found.append(Style(edge, width * (outline != "none"), fill=fill, hatch=hatch))
    return found
