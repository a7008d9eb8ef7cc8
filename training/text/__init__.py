"""Draws lines of text, and trains the quick reader on them."""
