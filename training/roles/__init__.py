"""The recipe of the role model."""
