"""What the series network is shown and what it answers. Training and reading both go by this.

The network works in cells of 2 x 2 pixels. A fine map has four channels, one for each pixel of a cell.
"""

STRIDE = 16  # the input's sides must be multiples of this
PROMPT_CELLS = 90  # a prompt is so many cells that show its series; a cell may be listed twice
SAMPLE_PATCH = 64, 24  # pixels across and down: a legend's sample with what lies around it
STROKE, LOOK = 14, 32  # of a look, the first channels tell of strokes and fills, and the rest of markers
LEVEL_SHARE = 0.6  # of a bar's far end or of a box's median that is drawn as a line; the gaps part touching bars

# For each prompt. `point` is a marker's centre.
FINE_MAPS = "line", "point", "end"  # `end`: of an error bar or a whisker
COARSE_MAPS = "stem_up", "stem_across", "band", "bar"  # the share of the cell that each covers

# For all series together, in cells. `rule` is a reference line or an arrow.
SHARED_MAPS = "line", "point", "bar", "rule"

KINDS = "line", "points", "bars", "boxes", "area"
SHAPES = (
    "circle", "square", "diamond", "triangle", "triangle down", "triangle left", "triangle right",
    "plus", "cross", "star", "",
)  # fmt: skip
DASHES = "solid", "dashed", "dotted", "dash-dot", ""

# A prompt's style, as logits and as logarithms of pixels.
KIND = slice(0, len(KINDS))
SHAPE = slice(KIND.stop, KIND.stop + len(SHAPES))
DASH = slice(SHAPE.stop, SHAPE.stop + len(DASHES))
HOLLOW, WIDTH, SIZE = DASH.stop, DASH.stop + 1, DASH.stop + 2
STYLE = SIZE + 1
