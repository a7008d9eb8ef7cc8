"""What the legend network is shown and what it answers. Its training reads this too."""

SEEN_HEIGHT = 7.0  # pixels: the text height that it knows best
STRIDE = 16  # its input's sides are multiples of this
CELL = 2  # input pixels on the side of one answer
CORE = 0.62  # text heights: the thickness of the band that stands for a line of text, a sample or a link

MAPS = (
    "text",  # a band along every level line of text
    "sample",  # a band across each sample
    "extent",  # each sample's whole box
    "link",  # a band from each sample into the start of its name
    "wrap",  # a bridge between two lines of one name, at the sample's end of them
    "title",  # the band of a legend's title or heading
)
