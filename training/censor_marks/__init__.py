"""The network that finds the censor marks of a survival curve."""
