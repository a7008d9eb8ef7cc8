"""The stages, in order. Each is a function from frozen dataclasses to frozen dataclasses, and imports no later one.

    load      a file's bytes to pictures, with the words and paths of a vector file
    text      words with their boxes
    axes      plot areas and scales
    legend    names with their samples; colour bars
    series    the marks of each series, in pixels
    values    pixels to data values
    trust     a status, with reasons
    proposal  panels that another reader states whole, measured against the picture

`run.py` calls them. It is not imported here, since most programs need only `load` and `values`.
"""
