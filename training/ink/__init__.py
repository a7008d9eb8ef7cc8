"""Draws pieces of charts, and trains the ink network on them."""
