"""The types that pass between stages.

Positions are (x, y) floats from the picture's top left corner; the first pixel's centre is (0.5, 0.5).
Colours are (red, green, blue), 0 to 255. Lengths are pixels unless a name says otherwise.
"""
