"""The largest inputs that are read. docs/inputs.md states the same figures."""

MAX_FILE_BYTES = 500_000_000  # a thesis full of photographs is about 200 MB
MAX_PIXELS = 100_000_000  # in one picture; an A3 page at 600 dpi has 70 million
MAX_PAGES = 2_000  # four times a long thesis
MAX_PATH_SEGMENTS = 6_000_000  # on one page; 100,000 round markers have 2.6 million, or twice that with their outlines
MAX_PAGE_OBJECTS = 300_000  # paths, strings and pictures on one page; a marker is one or two
MAX_NESTING = 64  # groups or forms inside one another; plotting programs stay under 15
