"""The layout network: its examples and its training."""
