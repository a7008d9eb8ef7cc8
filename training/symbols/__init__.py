"""The network that names a lone glyph."""
