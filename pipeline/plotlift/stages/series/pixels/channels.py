"""What the ink network's outputs mean. Training and reading both go by this."""

SHAPES = (
    "circle", "square", "diamond", "triangle", "triangle down", "triangle left", "triangle right",
    "plus", "cross", "star", "asterisk", "dash",
)  # fmt: skip
DASHES = ("solid", "dashed", "dotted", "dash-dot")

# Probabilities, one for each pixel.
MAPS = ("line", "marker", "stem", "end", "band", "text", "bar")

# Traits, one for each block of 2 x 2 pixels; they mean something only on a line or at a marker's centre.
LINE_COLOUR = slice(0, 3)  # 0 to 1, before antialiasing and compression
LINE_WIDTH = 3  # logarithm, pixels
LINE_DASH = slice(4, 4 + len(DASHES))  # logits
MARKER_FACE = slice(8, 11)
MARKER_EDGE = slice(11, 14)
MARKER_SIZE = 14  # logarithm, pixels
MARKER_HOLLOW = 15  # logit
MARKER_SHAPE = slice(16, 16 + len(SHAPES))  # logits
TRAITS = 16 + len(SHAPES)

# Not from the network: a small picture of a marker, as shares of its own colour, follows its traits.
MARKER_STAMP = slice(TRAITS, None)

STRIDE = 16  # the input's sides must be multiples of this
