"""What the layout network is shown and what it answers. Its training reads this too."""

SEEN_HEIGHT = 7.0  # pixels: the text height that it knows best
STRIDE = 32  # its input's sides are multiples of this
CELL = 2  # input pixels on the side of one answer
CORE = 0.62  # text heights: the thickness of the band that stands for a line of text, a sample, a link or a rim
LEGEND_MAPS = (
    "name",  # a band along each line of an entry's name
    "sample",  # a band across each sample
    "extent",  # each sample's whole box
    "link",  # a band from each sample into the start of its name
    "wrap",  # a bridge between two lines of one name, at the sample's end of them
)
AREA_MAPS = "area", "rim"  # the inside of each plot area, and a band along its four sides
TICK_MAPS = "x", "y"  # the box of each tick label of a horizontal axis, and of a vertical one
MAPS = *LEGEND_MAPS, *AREA_MAPS, *TICK_MAPS
