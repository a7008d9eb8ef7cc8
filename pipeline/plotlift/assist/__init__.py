"""The second reader: asks a vision model about doubtful figures, and turns its reply into hints."""
