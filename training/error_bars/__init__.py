"""The error-bar network."""
