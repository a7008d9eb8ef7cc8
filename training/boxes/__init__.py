"""The network that marks the levels of boxes and of means."""
